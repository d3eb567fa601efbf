// The messages about decoys. messages.js joins them to its tables.

/** @typedef {{enabled: boolean, count: number, daily_cap: number}} DecoySettings */

/**
 * @typedef {object} DecoyStatus
 * @property {DecoySettings} settings
 * @property {number} used_today
 * @property {number} sent
 * @property {Record<string, number>} resting Until when, by engine.
 */

/**
 * Why a search gets no decoys. Each has its message, "decoys_none_" and the reason.
 * @typedef {"off" | "paused" | "never_recorded" | "resting" | "cap" | "language" | "too_long"
 *   | "no_words" | "paid" | "access" | "private" | "host"} Refusal
 */

/**
 * @typedef {object} DecoyPlan
 * @property {number} number
 * @property {number} real_after_ms
 * @property {{query: string, after_ms: number}[]} decoys
 * @property {Refusal | null} refusal
 */

/** @typedef {{time: number, engine: string, query: string}} SentDecoy */

/**
 * @typedef {{
 *   "searchbox.check": {request: {query: string}, reply: Refusal | null},
 *   "searchbox.search": {request: {query: string, started: number, disposable: boolean}, reply: boolean},
 *   "decoys.state": {request: {}, reply: DecoyStatus & {lastRefusal?: Refusal}},
 *   "decoys.change": {request: {changes: Partial<DecoySettings>}, reply: DecoyStatus},
 * }} DecoyBackgroundMessages
 */

/**
 * @typedef {{
 *   "decoys.status": {request: {}, reply: DecoyStatus},
 *   "decoys.change": DecoyBackgroundMessages["decoys.change"],
 *   "decoys.list": {request: {offset: number, limit: number}, reply: {decoys: SentDecoy[]}},
 *   "decoys.check": {request: {query: string, engine: string}, reply: {refusal: Refusal | null}},
 *   "decoys.plan": {request: {query: string, engine: string, together: boolean}, reply: DecoyPlan},
 *   "decoys.release": {request: {number: number, index: number}, reply: {allowed: boolean}},
 *   "decoys.rest": {request: {engine: string}, reply: DecoyStatus},
 * }} DecoyHostMessages
 */

export {};
