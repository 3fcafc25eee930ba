// The secret is kept in this tab's memory only: not in a cookie, which other ports of the host
// would get, and not in the browser's storage, which ends up on disk. So that a link does not ask
// for it again, a new tab gets it from those that are open.

import { Client } from "../client/client.js";
import { Failure } from "../client/failure.js";
import { byId, fill } from "../dom.js";
import { problem } from "../parts/notes.js";

/** @typedef {{client: Client, user: string, hasLogin: boolean}} Session */
/** @typedef {{kind: "wanted" | "signed out"} | {kind: "offered", authorization: string}} Message */

const otherTabs = new BroadcastChannel("winnow.login");

/** @param {Message} message */
function tellOtherTabs(message) {
  otherTabs.postMessage(message);
}

/** @param {(message: Message) => void} listener It replaces the one before. */
function listenToOtherTabs(listener) {
  otherTabs.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => listener(data);
}

/**
 * @param {string} name Empty where the secret is a token.
 * @param {string} secret
 */
function authorizationFor(name, secret) {
  // A header holds bytes, each written as one character.
  const bytesOf = (/** @type {string} */ text) =>
    String.fromCharCode(...new TextEncoder().encode(text));
  return name ? `Basic ${btoa(bytesOf(`${name}:${secret}`))}` : `Bearer ${bytesOf(secret.trim())}`;
}

/**
 * Rejects if the server does not take the login. One that it refuses later starts the page afresh,
 * which asks for another.
 * @param {string} [authorization]
 * @returns {Promise<Session>}
 */
async function openSession(authorization) {
  const { rows } = await new Client(authorization).query("SELECT current_user", []);
  const client = new Client(authorization, () => location.reload());
  const hasLogin = authorization !== undefined;
  if (hasLogin) {
    listenToOtherTabs(({ kind }) => {
      if (kind === "wanted") {
        tellOtherTabs({ kind: "offered", authorization });
      } else if (kind === "signed out") {
        leave();
      }
    });
  }
  return { client, user: rows[0]?.[0] ?? "", hasLogin };
}

/** @returns {Promise<Session>} */
async function askForLogin() {
  const form = byId("sign-in", HTMLFormElement);
  const name = byId("sign-in-name", HTMLInputElement);
  const secret = byId("sign-in-secret", HTMLInputElement);
  const outcome = byId("sign-in-outcome", HTMLElement);
  form.hidden = false;
  name.focus();

  /** @type {Session} */
  const session = await new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      fill(outcome);
      openSession(authorizationFor(name.value.trim(), secret.value)).then(
        resolve,
        (/** @type {unknown} */ error) => {
          fill(outcome, problem(error));
          secret.select();
        },
      );
    });
    listenToOtherTabs((message) => {
      if (message.kind === "offered") {
        // If that login has gone stale, the form is still there.
        openSession(message.authorization).then(resolve, () => undefined);
      }
    });
    tellOtherTabs({ kind: "wanted" });
  });
  form.hidden = true;
  form.reset();
  return session;
}

/** A new page has neither the secret nor the rows that were on show. */
function leave() {
  history.replaceState(null, "", location.pathname);
  location.reload();
}

export function signOut() {
  tellOtherTabs({ kind: "signed out" });
  leave();
}

/** Resolves at once on a server without users. Rejects if no login would help. */
export async function signIn() {
  try {
    return await openSession();
  } catch (error) {
    // A server that insists on TLS must not be sent a password without it.
    if (error instanceof Failure && error.isAboutLogin && !error.message.includes("TLS")) {
      return askForLogin();
    }
    throw error;
  }
}
