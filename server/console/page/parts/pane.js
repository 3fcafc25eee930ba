import { button, element, fill } from "../dom.js";
import { problem, warning } from "./notes.js";

/** @import { Child } from "../dom.js" */

/** A part of the page that shows the outcome of the latest request, and never of an earlier one. */
export class Pane {
  #host;
  #whenCancelled;
  /** @type {AbortController | undefined} */
  #running;

  /**
   * @param {HTMLElement} host
   * @param {string} [whenCancelled]
   */
  constructor(host, whenCancelled = "Cancelled.") {
    this.#host = host;
    this.#whenCancelled = whenCancelled;
  }

  get isBusy() {
    return this.#running !== undefined;
  }

  /**
   * Stops what was running, and shows what `work` makes or throws.
   * @param {(signal: AbortSignal) => Promise<Child>} work
   */
  run(work) {
    const cancel = button("Cancel", () => this.cancel());
    this.show(element("p", { class: "busy" }, "Running", cancel, element("kbd", {}, "Esc")));
    this.#running = new AbortController();
    this.#host.setAttribute("aria-busy", "true");

    const { signal } = this.#running;
    work(signal).then(
      (content) => signal.aborted || this.show(content),
      (/** @type {unknown} */ error) => signal.aborted || this.show(problem(error)),
    );
  }

  cancel() {
    this.show(warning(this.#whenCancelled));
  }

  /** @param {Child} content */
  show(content) {
    this.#running?.abort();
    this.#running = undefined;
    this.#host.removeAttribute("aria-busy");
    fill(this.#host, content);
  }
}
