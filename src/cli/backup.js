import { backUp, totalRows } from '../app/backup.js';
import { loadConfigOfService } from '../app/neighbours.js';
import { describeDatabase } from '../platform/db/database.js';
import { OperatorError } from '../platform/problems.js';
import { showProgress } from './progress.js';

/** @param {string} file */
export async function run(file) {
  if (file === '') throw new OperatorError('Name the file to write.');
  const { databaseUrl: url } = await loadConfigOfService();

  const interrupted = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupted.abort());
  const progress = showProgress('Backing up');
  const header = await backUp(url, { file, now: Date.now(), progress, signal: interrupted.signal });
  console.log(
    `Backed up ${describeDatabase(url)} to ${file}: ${totalRows(header)} rows, format ${header.format}.`,
  );
  if (header.source === 'mock')
    console.log('That is the mock’s database: its figures are simulated.');
}
