import { serveJobs } from '../platform/cluster/job-thread.js';
import { openDatabase } from '../platform/db/database.js';
import { jobNamed } from './jobs.js';

/** @import { Database } from '../platform/db/database.js' */

/**
 * Runs the jobs of jobs.js on this thread, with a connection of its own.
 * @param {string} databaseUrl
 */
export function createJobRunner(databaseUrl) {
  /** @type {Promise<Database> | undefined} */
  let database;

  return {
    run: serveJobs(async ({ name, args }, cancellable) => {
      const { kind, load } = jobNamed(name);
      const work = Object(await load())[name];
      if (kind === 'reads a body') return work(args);
      database ??= openDatabase(databaseUrl, { readOnly: true, patienceMs: 30_000 });
      database.catch(() => (database = undefined));
      return (await database).snapshot((db) => work(cancellable(db), args));
    }),
    close: async () => (await database)?.close(),
  };
}
