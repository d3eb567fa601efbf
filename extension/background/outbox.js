// Searches wait here until the host has acknowledged them, so that a crash loses no click.

import { askHost } from "./host.js";
import { SessionMap } from "./session-map.js";
import { showWarning } from "./toolbar.js";

/** @import {FedpsError, Search} from "../shared/messages.js" */

const MAX_WAITING = 200;
/** A search that the host always refuses, or dies of, must not be offered for ever. */
const MAX_RETRIES = 3;

/** @type {SessionMap<Search>} */
const outbox = new SessionMap("outbox");
/** @type {WeakMap<Search, number>} */
const retries = new WeakMap();
/** @type {Set<Search>} */
const sending = new Set();

/** @param {Search} search */
export async function recordSearch(search) {
  const waiting = await outbox.values();
  if (waiting.length >= MAX_WAITING) remove(waiting[0]);
  outbox.update(search.id, () => search);
  if (await deliver(search)) await flushOutbox();
}

export async function flushOutbox() {
  for (const search of await outbox.values()) {
    // It may have been delivered, replaced or forgotten while the others were sent.
    if ((await outbox.get(search.id)) !== search || sending.has(search)) continue;
    const tried = retries.get(search) ?? 0;
    retries.set(search, tried + 1);
    if (tried >= MAX_RETRIES) await remove(search);
    else if (!(await deliver(search))) return;
  }
}

export function clearOutbox() {
  return outbox.clear();
}

/** @param {Search} search */
async function deliver(search) {
  sending.add(search);
  try {
    await askHost("search.record", { search });
    await Promise.all([remove(search), showWarning("recording", null)]);
    return true;
  } catch (error) {
    const { code, message } = /** @type {FedpsError} */ (error);
    // A host that is down has a warning of its own.
    if (code !== "host_unavailable") await showWarning("recording", message);
    return false;
  } finally {
    sending.delete(search);
  }
}

/** @param {Search} search A later state of it stays. */
function remove(search) {
  return outbox.update(search.id, (latest) => (latest === search ? undefined : latest));
}
