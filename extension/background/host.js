// The connection to the native host: started on demand, and again whenever it has gone.

import { FedpsError } from "../shared/messages.js";

/** @import {HostMessages, HostStatus, Reply} from "../shared/messages.js" */

const HOST_NAME = "org.fedps.host";
const PROTOCOL = 1;
const RETRY_MS = 1000;
const HELLO_TIMEOUT_MS = 30_000;

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {HostStatus} */
let status = { state: "starting" };
let greeting = Promise.resolve();
let failedAt = -Infinity;
let lastId = 0;
/** @type {Map<number, (reply: Reply<any>) => void>} */
const waiting = new Map();
/** @type {((status: HostStatus) => unknown)[]} */
const listeners = [];

/** @param {(status: HostStatus) => unknown} listener */
export function onHostStatus(listener) {
  listeners.push(listener);
}

/** Starts the host unless it is running, or failed a moment ago. */
export function startHost() {
  if (!port && performance.now() - failedAt >= RETRY_MS) connect();
}

/** The host's status, after a fresh attempt to start it if it was down. */
export async function checkHost() {
  if (!port) connect();
  await greeting;
  return status;
}

/**
 * Rejects with a FedpsError, whose code is "host_unavailable" if the host could not answer.
 * @template {keyof HostMessages} T
 * @param {T} type
 * @param {HostMessages[T]["request"]} request
 * @returns {Promise<HostMessages[T]["reply"]>}
 */
export async function askHost(type, request) {
  startHost();
  await greeting;
  return post(type, request);
}

function connect() {
  const opened = (port = chrome.runtime.connectNative(HOST_NAME));
  opened.onMessage.addListener((reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  opened.onDisconnect.addListener(() => {
    // Firefox puts the reason on the port. Neither browser gives more than a sentence.
    const { error = chrome.runtime.lastError } = /** @type {{error?: Error}} */ (opened);
    const reason = error?.message ?? "";
    if (/not found|no such native/i.test(reason)) fail(opened, "missing");
    else
      fail(
        opened,
        /forbidden|permission/i.test(reason) ? "forbidden" : "crashed",
        chrome.runtime.id,
      );
  });
  greeting = greet(opened);
}

/** @param {chrome.runtime.Port} opened */
async function greet(opened) {
  const timer = setTimeout(() => fail(opened, "crashed"), HELLO_TIMEOUT_MS);
  try {
    const hello = await post("host.hello", {});
    if (hello.protocol === PROTOCOL) announce({ state: "ready", hello });
    else fail(opened, hello.protocol > PROTOCOL ? "extensionOutdated" : "hostOutdated");
  } catch (error) {
    fail(opened, "failed", /** @type {Error} */ (error).message);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @template {keyof HostMessages} T
 * @param {T} type
 * @param {HostMessages[T]["request"]} request
 * @returns {Promise<HostMessages[T]["reply"]>}
 */
async function post(type, request) {
  const id = ++lastId;
  /** @type {Reply<HostMessages[T]["reply"]>} */
  const reply = await new Promise((resolve) => {
    if (!port) return resolve(unavailable());
    waiting.set(id, resolve);
    try {
      port.postMessage({ ...request, id, type });
    } catch {
      // The port has just closed. Its disconnect event follows, and answers for it.
    }
  });
  if ("error" in reply) throw new FedpsError(reply.error);
  return reply.ok;
}

/**
 * Drops the connection, so that the next attempt starts whatever is installed by then.
 * @param {chrome.runtime.Port} opened
 * @param {Exclude<HostStatus["state"], "starting" | "ready">} state
 * @param {string} [detail]
 */
function fail(opened, state, detail = "") {
  if (opened !== port) return;
  port = null;
  failedAt = performance.now();
  opened.disconnect();
  announce({ state, problem: chrome.i18n.getMessage(`host_${state}`, [detail]) });
  for (const resolve of waiting.values()) resolve(unavailable());
  waiting.clear();
}

function unavailable() {
  return { error: { code: "host_unavailable", message: status.problem ?? "" } };
}

/** @param {HostStatus} next */
function announce(next) {
  status = next;
  for (const listener of listeners) listener(status);
}
