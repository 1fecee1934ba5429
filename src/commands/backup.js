import { parseArgs } from 'node:util';
import { loadConfig } from '../config.js';
import { OperatorError } from '../problems.js';
import { backUp, totalRows } from '../store/backup.js';
import { describeDatabase } from '../store/database.js';
import { showProgress } from './progress.js';

export const usage = `Usage: influencer-stats backup <file>

Copies the database (DATABASE_URL), as it is at one instant, to a new file that only
you can read. The service may be running. An existing file is never replaced.`;

/** @param {string[]} args */
export async function run(args) {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  const [file] = positionals;
  if (positionals.length !== 1 || file === '')
    throw new OperatorError('Name one file to write: influencer-stats backup <file>');
  const { databaseUrl: url } = loadConfig();

  const interrupted = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupted.abort());
  const progress = showProgress('Backing up');
  const header = await backUp(url, { file, now: Date.now(), progress, signal: interrupted.signal });
  console.log(
    `Backed up ${describeDatabase(url)} to ${file}: ${totalRows(header)} rows, format ${header.format}.`,
  );
}
