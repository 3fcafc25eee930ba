import { parseRoughly } from "./exact_json.js";

/** @typedef {{message: string, code?: string, hint?: string, position?: number}} Details */

/** A request that did not succeed. Only the server's own refusals have a code. */
export class Failure extends Error {
  /** @param {Details} details */
  constructor({ message, code, hint, position }) {
    super(message);
    this.code = code;
    this.hint = hint;
    /** In characters of the statement, from 1. */
    this.position = position;
  }

  get isAboutLogin() {
    return this.code?.startsWith("28") ?? false;
  }
}

/**
 * For an answer other than 200. It may be a proxy's, in any form.
 * @param {number} status
 * @param {string} body
 */
export function refusal(status, body) {
  if (body.startsWith('{"error":{"code":')) {
    return new Failure(/** @type {{error: Details}} */ (parseRoughly(body)).error);
  }
  return new Failure({ message: `the server answered with HTTP status ${status}` });
}
