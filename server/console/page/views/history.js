import { parseRoughly } from "../client/exact_json.js";
import { button, byId, element, fill } from "../dom.js";
import { walkByArrows } from "../parts/arrow_keys.js";
import { preview } from "../parts/cells.js";
import { recall, remember } from "../storage.js";

const MAX_STATEMENTS = 100;
/** So that all of them fit the browser's storage. A longer one is not kept. */
const MAX_STATEMENT_LENGTH = 20_000;

/** The statements that one user has run in this browser, latest first. */
export class StatementHistory {
  #list = byId("history", HTMLElement);
  #key;
  #onChosen;

  /**
   * @param {string} user
   * @param {(sql: string) => void} onChosen
   */
  constructor(user, onChosen) {
    this.#key = `history.${user}`;
    this.#onChosen = onChosen;
    this.draw();
  }

  /** @param {string} sql */
  add(sql) {
    if (sql.length <= MAX_STATEMENT_LENGTH) {
      const statements = [...new Set([sql, ...this.#read()])].slice(0, MAX_STATEMENTS);
      remember(this.#key, JSON.stringify(statements));
      this.draw();
    }
  }

  clear() {
    remember(this.#key, null);
    this.draw();
  }

  draw() {
    const choices = this.#read().map((sql) => {
      const choice = button("", () => this.#onChosen(sql), "quiet");
      fill(choice, preview(sql.trim().replace(/\s+/g, " ")));
      return choice;
    });
    fill(this.#list, ...choices.map((choice) => element("li", {}, choice)));
    walkByArrows(this.#list, choices);
  }

  /** From the storage each time, or this tab would bring back what another has cleared. */
  #read() {
    try {
      return /** @type {unknown[]} */ (parseRoughly(recall(this.#key) ?? "[]")).map(String);
    } catch {
      return [];
    }
  }
}
