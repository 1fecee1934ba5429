import { parseArgs } from 'node:util';
import { loadConfig } from '../config.js';
import { OperatorError } from '../problems.js';
import { restore, totalRows } from '../store/backup.js';
import { describeDatabase } from '../store/database.js';
import { showProgress } from './progress.js';

export const usage = `Usage: influencer-stats restore <file>

Loads a backup into the empty database at DATABASE_URL, SQLite or PostgreSQL, whichever
kind it was taken from. All of it is loaded, or nothing. Start the service afterwards.`;

/** @param {string[]} args */
export async function run(args) {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  if (positionals.length !== 1)
    throw new OperatorError('Name one backup: influencer-stats restore <file>');
  const { databaseUrl: url, source } = loadConfig();

  const header = await restore(url, { file: positionals[0], progress: showProgress('Restoring') });
  console.log(
    `Restored the backup of ${header.createdAt} into ${describeDatabase(url)}: ${totalRows(header)} rows.`,
  );
  if (header.source !== source) {
    console.log(
      `Its figures are from the source "${header.source}", and these settings use "${source}". Start the service with DATABASE_URL set to this database, and YOUTUBE_API_KEY and YOUTUBE_URI as they were.`,
    );
  }
}
