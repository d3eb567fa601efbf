// Searches wait here until the host has acknowledged them, so that a crash loses no click.

import { askHost } from "./host.js";
import { SessionMap } from "./session-map.js";

/** @import {FedpsError, Search} from "../shared/messages.js" */

const MAX_WAITING = 200;

/** @type {SessionMap<Search>} */
const outbox = new SessionMap("outbox");

/** @param {Search} search */
export async function recordSearch(search) {
  const waiting = await outbox.values();
  if (waiting.length >= MAX_WAITING) outbox.update(waiting[0].id, () => undefined);
  outbox.update(search.id, () => search);
  await deliver(search);
}

export async function flushOutbox() {
  for (const search of await outbox.values()) await deliver(search);
}

export function clearOutbox() {
  return outbox.clear();
}

/** @param {Search} search */
async function deliver(search) {
  try {
    await askHost("search.record", { search });
  } catch (error) {
    const { code } = /** @type {FedpsError} */ (error);
    if (code === "host_unavailable") return;
    console.warn(`The host did not record a search: ${code}`);
  }
  await outbox.update(search.id, (latest) => (latest === search ? undefined : latest));
}
