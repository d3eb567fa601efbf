// The shapes in which the host describes the history, profile, rules and settings.

/** @import {Result} from "./messages.js" */

/**
 * @typedef {object} Settings
 * @property {boolean} paused
 * @property {string[]} engines_off
 * @property {number} strength
 * @property {boolean} compare
 * @property {number | null} retention_days
 * @property {string[]} never_words
 * @property {string[]} never_sites
 */

/** @typedef {"pin" | "raise" | "allow" | "lower" | "block"} Action */
/** @typedef {{pattern: string, action: Action}} Rule */

/** @typedef {{id: string, time: string, engine: string | null, query: string, opened: Result[]}} Entry */
/** @typedef {{entries: Entry[], total: number, next: number[] | null}} Listing */

/** @typedef {{all?: boolean, matching?: string, site?: string, since?: string, until?: string}} ToForget */
/** @typedef {{searches: number, trimmed: number}} Forgotten */
/** @typedef {{added: number, already_held: number, left_out: number}} Imported */

/**
 * @typedef {object} Reason
 * @property {"opened" | "skipped" | "site" | "topic" | "query"} kind
 * @property {number} effect
 * @property {number} [time]
 * @property {string[]} [words]
 */

/** @typedef {{site: string, rule: Rule | null, reasons: Reason[]}} Explained */
/** @typedef {{order: number[], results: Explained[], personal: boolean, interleaved: boolean}} Explanation */
/** @typedef {{words: string[], searches: number, examples: string[]}} Interest */

/**
 * @typedef {object} Helping
 * @property {"too_early" | "helping" | "hurting" | "no_difference"} verdict
 * @property {number} wins
 * @property {number} losses
 * @property {number} ties
 * @property {{time: number, share: number, low: number, high: number}[]} points
 */

/**
 * @typedef {object} Federation
 * @property {string | null} server
 * @property {number} model_version
 * @property {number} epsilon_spent
 * @property {number} epsilon_if_peers_faked
 * @property {number} epsilon_budget
 * @property {number} window_days
 * @property {string | null} last_sync
 * @property {boolean} failing
 * @property {string} note
 * @property {{time: string, server: string, bytes: number, cohort: number, outcome: string}[]} uploads
 */

/**
 * What a job can do.
 * @typedef {{
 *   import: {fields: {name: string}, result: Imported},
 *   restore: {fields: {name: string}, result: Imported & {rules: number}},
 *   import_rules: {fields: {name: string}, result: {
 *     added: number, already_held: number, more: number,
 *     unsupported: {line: number, text: string, reason: string}[],
 *   }},
 *   export: {fields: {}, result: {searches: number}},
 *   backup: {fields: {}, result: {searches: number}},
 *   export_rules: {fields: {}, result: {}},
 *   forget: {fields: {selection: ToForget, dry_run?: boolean}, result: Forgotten},
 *   set_retention: {fields: {days: number | null}, result: {searches: number}},
 *   remove_interest: {fields: {words: string[]}, result: {searches: number}},
 *   restore_interest: {fields: {words: string[]}, result: {}},
 * }} Tasks
 */

/** @typedef {{done: number, total: number, result?: any, error?: {code: string, message: string}}} Progress */

export {};
