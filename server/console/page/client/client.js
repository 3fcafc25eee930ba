import { parseAnswer } from "./answer.js";
import { parseRoughly } from "./exact_json.js";
import { Failure, refusal } from "./failure.js";

/**
 * @typedef {object} LoadReport
 * @property {number} rows
 * @property {number} rejected
 * @property {string} [first_rejection]
 * @property {number} [extra_values]
 * @property {number} [replaced_characters]
 * @property {boolean} [repeated]
 * @property {string[]} [notices]
 */

/** A statement is stopped once it has sent so much, which bounds the memory of the tab. */
const MAX_ANSWER_BYTES = 24_000_000;

/**
 * What has come of a body by its end, by a break, or by the limit.
 * @param {Response} response
 */
async function readBody(response) {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  while (reader) {
    // A broken answer may end with its error, so it is for the parser to judge.
    const piece = await reader.read().catch(() => undefined);
    if (!piece?.value) {
      break;
    }
    text += decoder.decode(piece.value, { stream: true });
    bytes += piece.value.length;
    if (bytes > MAX_ANSWER_BYTES) {
      await reader.cancel().catch(() => undefined);
      return { text, wasStopped: true };
    }
  }
  return { text, wasStopped: false };
}

/** Asks the server as one user. Its methods reject with a Failure, or with their signal's reason. */
export class Client {
  /** @type {Record<string, string>} */
  #headers;
  #onLoginLost;

  /**
   * @param {string | undefined} authorization The header's value, on a server with users.
   * @param {(failure: Failure) => void} [onLoginLost]
   */
  constructor(authorization, onLoginLost) {
    this.#headers = authorization ? { Authorization: authorization } : {};
    this.#onLoginLost = onLoginLost;
  }

  /**
   * @param {string} sql
   * @param {string[]} params
   * @param {AbortSignal} [signal] Closes the connection, at which the server ends the statement.
   */
  async query(sql, params, signal) {
    const response = await fetch("query", {
      method: "POST",
      // A browser drops the end of an answer that is broken off, and the error with it.
      headers: { ...this.#headers, "Content-Type": "application/json", Prefer: "error-in-body" },
      body: JSON.stringify({ sql, params }),
      // The browser then neither opens its own dialog at a 401, nor sends a password that it knows.
      credentials: "omit",
      signal,
    }).catch(() => {
      signal?.throwIfAborted();
      throw new Failure({ message: "the server did not answer" });
    });

    const { text, wasStopped } = await readBody(response);
    signal?.throwIfAborted();
    if (!response.ok) {
      throw this.#refusal(response.status, text);
    }
    return parseAnswer(text, wasStopped);
  }

  /**
   * Only XMLHttpRequest tells an upload's progress. It cannot keep the browser's dialog away, so a
   * query should have tried the login just before.
   * @param {File} file
   * @param {string} table
   * @param {Record<string, string>} options Parameters of /ingest.
   * @param {(sentBytes: number) => void} onProgress
   * @param {AbortSignal} signal
   * @returns {Promise<LoadReport>}
   */
  async load(file, table, options, onProgress, signal) {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    const parameters = new URLSearchParams(options).toString();
    request.open("POST", `ingest/${encodeURIComponent(table)}?${parameters}`);
    // The server tells the format by the content, as it does for `winnow load`.
    const headers = { ...this.#headers, "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) {
      request.setRequestHeader(name, value);
    }
    request.upload.onprogress = (event) => onProgress(event.loaded);
    signal.addEventListener("abort", () => request.abort());
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });

    signal.throwIfAborted();
    if (request.status === 0) {
      throw new Failure({
        message: "the upload broke off",
        hint: "A file lands whole or not at all. Look at the table before you send it again.",
      });
    }
    if (request.status !== 200) {
      throw this.#refusal(request.status, request.responseText);
    }
    return /** @type {LoadReport} */ (parseRoughly(request.responseText));
  }

  /**
   * @param {number} status
   * @param {string} body
   */
  #refusal(status, body) {
    const failure = refusal(status, body);
    if (failure.isAboutLogin) {
      this.#onLoginLost?.(failure);
    }
    return failure;
  }
}
