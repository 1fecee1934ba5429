import { readReadings } from './past-reading-input.js';

/** @import { SheetUpload } from '../collections/editor.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Uploads } from '../platform/http/uploads.js' */
/** @import { Correction, pastReadingCommands } from './past-reading-commands.js' */

/**
 * @typedef {object} ImporterParts
 * @property {Uploads} uploads
 * @property {Jobs<{ readReadings: typeof readReadings,
 *   readReadingsUpload(upload: SheetUpload): { input: string, columns: object[], warnings: object[] } }>} jobs
 * @property {Writes<typeof pastReadingCommands>} write
 */

export const earlierParameter = /** @type {const} */ ({
  title: 'EarlierReadings',
  type: 'string',
  enum: ['replace', 'keep'],
  description:
    'What becomes of readings that were imported earlier for the same span, at other moments',
});

/**
 * Imports past readings, for the API and the dashboard alike.
 * @param {ImporterParts} parts
 * @param {SheetUpload} upload
 * @param {Correction & { json?: boolean, earlier?: 'replace' | 'keep' }} how
 */
export async function importPastReadings({ uploads, jobs, write }, upload, { json, ...how }) {
  const { input, ...report } = json
    ? { input: await uploads.json({ bytes: upload.bytes }, readReadings, jobs.run.readReadings) }
    : await uploads.inThread(upload, jobs.run.readReadingsUpload);
  return { input, report, ...(await write.importReadings({ input, ...how })) };
}
