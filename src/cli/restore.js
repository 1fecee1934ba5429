import { restore, totalRows } from '../app/backup.js';
import { loadConfig } from '../app/config.js';
import { describeDatabase } from '../platform/db/database.js';

import { showProgress } from './progress.js';

/** @param {string} file */
export async function run(file) {
  const { databaseUrl: url, source } = loadConfig();

  const header = await restore(url, { file, progress: showProgress('Restoring') });
  console.log(
    `Restored the backup of ${header.createdAt} into ${describeDatabase(url)}: ${totalRows(header)} rows.`,
  );
  if (header.source !== source) {
    console.log(
      `Its figures are from the source "${header.source}", and these settings use "${source}". Start the service with DATABASE_URL set to this database, and YOUTUBE_API_KEY and YOUTUBE_URI as they were.`,
    );
  }
}
