import { workerData } from 'node:worker_threads';
import { toPlain } from './problems.js';
import { collectionHistory, videoHistory } from './stats/history.js';
import { creatorsPage, dealsPage, videosPage } from './stats/lists.js';
import { reportOf } from './stats/report.js';
import { summaryOf } from './stats/summary.js';
import { loadCollection } from './store/collections.js';
import { openDatabase } from './store/database.js';
import { statusOf } from './tracking/status.js';

/** @import { Database, Queries } from './store/database.js' */
/** @import { Upload } from './http/uploads.js' */

/** @type {Promise<Database> | undefined} */
let database;

/** @type {<Args, Result>(view: (db: Queries, args: Args) => Promise<Result>) => (args: Args) => Promise<Result>} */
const reading = (view) => async (args) => {
  database ??= openDatabase(workerData.databaseUrl, { readOnly: true, patienceMs: 30_000 });
  database.catch(() => (database = undefined));
  return (await database).snapshot((db) => view(db, args));
};

/** A string reaches the worker far faster than the objects in it. @type {<Args>(view: (db: Queries, args: Args) => Promise<unknown>) => (args: Args) => Promise<string>} */
const asJson = (view) => async (args) => JSON.stringify(await reading(view)(args));

/** Parsers are loaded on first use, to keep a thread's start quick. */
const uploads = () => import('./http/uploads.js');

/** The work that is too long for an event loop. It runs in a worker's job threads. */
const jobs = {
  summary: reading(summaryOf),
  status: reading(statusOf),
  videosPage: asJson(videosPage),
  creatorsPage: asJson(creatorsPage),
  dealsPage: asJson(dealsPage),
  collectionHistory: asJson(collectionHistory),
  videoHistory: asJson(videoHistory),
  collection: asJson(
    async (db, /** @type {{ id: string }} */ { id }) => (await loadCollection(db, id)).collection,
  ),

  /** @param {{ id: string, format: 'csv' | 'xlsx', costs: boolean, now: number }} args */
  async export({ format, costs, ...args }) {
    const { reportCsv, reportXlsx } = await import('./sheets/export.js');
    return (format === 'csv' ? reportCsv : reportXlsx)(await reading(reportOf)(args), { costs });
  },

  /** @param {{ name: keyof import('./web/views/views.js').Views, args: any }} view @returns {Promise<any>} */
  async view({ name, args }) {
    const { views } = await import('./web/views/views.js');
    return reading(/** @type {(db: Queries, args: any) => Promise<unknown>} */ (views[name]))(args);
  },

  /** @param {Upload} upload */
  upload: async (upload) => (await uploads()).readUpload(upload),
};

/** @typedef {typeof jobs} Jobs */

/** @param {{ name: keyof Jobs, args: any }} job */
export default async function run({ name, args }) {
  try {
    return { value: await jobs[name](args) };
  } catch (error) {
    return { problem: toPlain(error) };
  }
}
