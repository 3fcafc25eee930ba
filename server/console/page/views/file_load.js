import { Failure } from "../client/failure.js";
import { button, element, fill } from "../dom.js";
import { problem } from "../parts/notes.js";
import { linkTo } from "../places.js";
import { countOf, formatBytes } from "../text/amounts.js";
import { tableForFile } from "../text/names.js";

/** @import { Client, LoadReport } from "../client/client.js" */
/** @import { Child } from "../dom.js" */

/** Not system.tables, which a user who may only ingest cannot read. */
const FIND_TABLE = `SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = 'public' AND tablename = $1`;
/** How the server begins the message for one bad row, as against a file that it cannot read. */
const BAD_ROW = /^line \d/;

/** @param {LoadReport} report */
function remarksOn(report) {
  const {
    rejected,
    first_rejection: reason = "",
    extra_values: extra,
    replaced_characters: replaced,
  } = report;
  return [
    report.repeated && "This file had landed before, so nothing was stored now.",
    rejected > 0 && `${countOf(rejected, "bad row")} went to ingest_rejects. The first: ${reason}`,
    extra && `${countOf(extra, "value")} fitted no column, and went to _extra.`,
    replaced && `${countOf(replaced, "character")} could not be read, and became U+FFFD.`,
    ...(report.notices ?? []),
  ].flatMap((remark) => (remark ? element("p", { class: "remark" }, remark) : []));
}

/**
 * A folder is dropped as a file, often of no size, which fails only when it is read.
 * @param {File} file
 */
async function requireReadable(file) {
  try {
    await (file.size > 0 ? file.slice(0, 1) : file).arrayBuffer();
  } catch {
    throw new Failure({ message: "it is a folder, or a file that cannot be read" });
  }
}

/** One file on its way into a table, and the item that tells how it goes. */
export class FileLoad {
  #client;
  #file;
  #table;
  #state = element("div", { class: "state", role: "status" });
  #close = button("Cancel", () => this.#cancelOrDismiss(), "quiet");
  #stop = new AbortController();
  #hasEnded = false;

  /**
   * @param {Client} client
   * @param {File} file
   */
  constructor(client, file) {
    this.#client = client;
    this.#file = file;
    this.#table = tableForFile(file.name);
    this.item = element("li", {}, element("strong", {}, file.name), this.#state, this.#close);
    fill(this.#state, "Waiting for its turn");
  }

  /** Resolves to whether it has stored anything. Never rejects. */
  async run() {
    try {
      const report = await this.#load();
      const table = element("a", { href: linkTo("tables", this.#table) }, this.#table);
      const outcome = element("p", {}, `Loaded ${countOf(report.rows, "row")} into `, table);
      this.#end(outcome, ...remarksOn(report));
      return true;
    } catch (error) {
      if (!this.#stop.signal.aborted) {
        this.#end(problem(error));
      }
      return false;
    }
  }

  async #load() {
    await requireReadable(this.#file);
    const options = await this.#askIfTableExists();
    try {
      return await this.#upload(options);
    } catch (error) {
      if (!(error instanceof Failure && BAD_ROW.test(error.message))) {
        throw error;
      }
      const keep = await this.#choose(problem(error), {
        "Load the good rows": { on_error: "keep" },
      });
      return await this.#upload({ ...options, ...keep });
    }
  }

  /** Resolves to the parameters of the load. */
  async #askIfTableExists() {
    const { rows } = await this.#client.query(FIND_TABLE, [this.#table], this.#stop.signal);
    if (rows.length === 0) {
      return {};
    }
    return this.#choose(element("p", {}, `The table ${this.#table} exists already.`), {
      "Add to its rows": {},
      "Replace its rows": { replace: "true" },
    });
  }

  /**
   * Resolves to the parameters of the button that is pressed.
   * @param {Child} question
   * @param {Record<string, Record<string, string>>} choices By their labels.
   * @returns {Promise<Record<string, string>>}
   */
  #choose(question, choices) {
    return new Promise((resolve, reject) => {
      const buttons = Object.entries(choices).map(([label, options]) =>
        button(label, () => resolve(options)),
      );
      fill(this.#state, question, ...buttons);
      // Not on a button, which a key that was meant for something else would press.
      this.#state.tabIndex = -1;
      this.#state.focus();
      this.#stop.signal.addEventListener("abort", () => reject(new Error("cancelled")));
    });
  }

  /** @param {Record<string, string>} options */
  #upload(options) {
    const { size } = this.#file;
    const bar = element("progress", { max: String(size), "aria-label": "Sent" });
    const amount = element("span", { "aria-live": "off" });
    /** @param {number} sent */
    const showProgress = (sent) => {
      if (sent < size) {
        bar.value = sent;
        fill(amount, `${formatBytes(sent)} of ${formatBytes(size)}`);
      } else {
        bar.removeAttribute("value");
        fill(amount, `Storing it in ${this.#table}`);
        // The server commits what has arrived whole, whether or not the client stays.
        this.#close.disabled = true;
      }
    };
    showProgress(0);
    fill(this.#state, bar, amount);
    return this.#client
      .load(this.#file, this.#table, options, showProgress, this.#stop.signal)
      .finally(() => (this.#close.disabled = false));
  }

  /** @param {Child[]} outcome */
  #end(...outcome) {
    this.#hasEnded = true;
    fill(this.#state, ...outcome);
    fill(this.#close, "Dismiss");
  }

  #cancelOrDismiss() {
    if (this.#hasEnded) {
      this.item.remove();
    } else {
      this.#stop.abort();
      this.#end("Cancelled");
    }
  }
}
