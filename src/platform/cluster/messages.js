/** @import { Touched } from '../db/change-log.js' */
/** @import { StoreHealth } from '../db/database.js' */
/** @import { Snapshot } from '../telemetry/metrics.js' */
/** @import { Batch } from './batches.js' */

/**
 * A batch holds `[id, name, args]` for each call, or `[id, result]` for each result.
 * @typedef {{ type: 'hello', version: string }
 *   | { type: 'caching' }
 *   | { type: 'listening' }
 *   | { type: 'failed', cause: string }
 *   | { type: 'calls', batch: Batch }
 *   | { type: 'evicted', seq: number }
 *   | { type: 'scrape', id: number }
 *   | { type: 'snapshot', id: number, snapshot: Snapshot }} FromWorker
 */

/**
 * @typedef {{ type: 'start', config: object }
 *   | { type: 'drain', graceMs: number }
 *   | { type: 'results', batch: Batch }
 *   | { type: 'busy' }
 *   | { type: 'evict', seq: number, touched: Touched }
 *   | { type: 'health', health: StoreHealth }
 *   | { type: 'collect', id: number }
 *   | { type: 'scraped', id: number, text: string }} ToWorker
 */

/**
 * @typedef {{ type: 'done', touched: Touched, results: [peer: number, batch: Batch][] }
 *   | { type: 'busy' }
 *   | { type: 'health', health: StoreHealth, cause: string | null }} FromWriter
 */

/** @typedef {[peer: number, batch: Batch]} Submission */

/**
 * How far the writer is with a large call. `waiting` are the other calls that it holds, of the first
 * `received` submissions. Once the call is `committing`, it may be stored.
 * @typedef {{ type: 'large', stage: 'running', waiting: Submission[], received: number }
 *   | { type: 'large', stage: 'committing' | 'answered' }} LargeStage
 */

/**
 * @typedef {object} Writer
 * @property {(peer: number, batch: Batch) => void} submit
 * @property {() => Promise<void>} close finishes what was submitted
 */
