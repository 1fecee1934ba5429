import { FORMAT } from '../store/migrate.js';
import { commands } from '../write-commands.js';

/** @import { Touched } from '../store/change-log.js' */
/** @import { StoreHealth } from '../stats/service.js' */
/** @import { Snapshot } from '../telemetry/metrics.js' */

/** Raise it when a message, a setting, or a command's arguments, result or meaning changes. */
const PROTOCOL = 1;

/** A reload keeps the running writer, so new workers must agree with it on all of this. */
export const VERSION = { format: FORMAT, protocol: `${PROTOCOL} ${Object.keys(commands).sort()}` };

/**
 * Calls and results are JSON that the primary passes on unread: `[id, name, args][]` one way,
 * `[id, result][]` the other.
 * @typedef {{ type: 'hello', version: typeof VERSION }
 *   | { type: 'caching' }
 *   | { type: 'listening' }
 *   | { type: 'failed', cause: string }
 *   | { type: 'calls', json: string }
 *   | { type: 'evicted', seq: number }
 *   | { type: 'scrape', id: number }
 *   | { type: 'snapshot', id: number, snapshot: Snapshot }} FromWorker
 */

/**
 * @typedef {{ type: 'start', config: import('../config.js').Config }
 *   | { type: 'drain', graceMs: number }
 *   | { type: 'results', json: string }
 *   | { type: 'evict', seq: number, touched: Touched }
 *   | { type: 'health', health: StoreHealth }
 *   | { type: 'collect', id: number }
 *   | { type: 'scraped', id: number, text: string }} ToWorker
 */

/**
 * @typedef {{ type: 'done', touched: Touched, results: [peer: number, json: string][] }
 *   | { type: 'health', health: StoreHealth, cause: string | null }} FromWriter
 */

/**
 * @typedef {object} Writer
 * @property {(peer: number, json: string) => void} submit
 * @property {() => Promise<void>} close finishes what was submitted
 */

/**
 * @typedef {(settings: { databaseUrl: string, webhooks: boolean }, post: (message: FromWriter) => void)
 *   => Promise<Writer>} StartWriter
 */
