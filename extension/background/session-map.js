/**
 * A map that outlives the background script but never reaches the disk.
 * Changes apply in the order they were asked for.
 * @template V
 */
export class SessionMap {
  #prefix;
  /** @type {Promise<Map<string, V>>} */
  #entries;

  /** @param {string} name */
  constructor(name) {
    const prefix = (this.#prefix = `${name}:`);
    this.#entries = chrome.storage.session.get(null).then((stored) => {
      const own = Object.entries(stored).filter(([key]) => key.startsWith(prefix));
      return new Map(/** @type {[string, V][]} */ (own));
    });
  }

  /** @param {string | number} key */
  async get(key) {
    return (await this.#entries).get(this.#prefix + key);
  }

  async values() {
    return [...(await this.#entries).values()];
  }

  /**
   * @param {string | number} key
   * @param {(value: V | undefined) => V | undefined} change Returns undefined to delete.
   */
  async update(key, change) {
    const entries = await this.#entries;
    const name = this.#prefix + key;
    const value = change(entries.get(name));
    if (value === undefined) {
      if (entries.delete(name)) await chrome.storage.session.remove(name);
    } else {
      entries.set(name, value);
      // Past the browser's quota, the copy in memory still serves.
      await chrome.storage.session.set({ [name]: value }).catch(() => {});
    }
  }

  async clear() {
    const entries = await this.#entries;
    const names = [...entries.keys()];
    entries.clear();
    await chrome.storage.session.remove(names);
  }
}
