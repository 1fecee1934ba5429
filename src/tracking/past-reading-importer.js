import { Problem } from '../platform/problems.js';
import { readReadings } from './past-reading-input.js';

/** @import { SheetUpload } from '../collections/editor.js' */
/** @import { NewMapping } from '../collections/mapping-queries.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Uploads } from '../platform/http/uploads.js' */
/** @import { Correction, pastReadingCommands } from './past-reading-commands.js' */

/**
 * @typedef {object} ImporterParts
 * @property {Uploads} uploads
 * @property {Jobs<{ readReadings: typeof readReadings,
 *   readReadingsUpload(upload: SheetUpload): { input: string, mapping?: NewMapping, columns: object[], warnings: object[] } }>} jobs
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
  if (json) {
    const input = await uploads.json({ bytes: upload.bytes }, readReadings, jobs.run.readReadings);
    return { input, report: {}, ...(await write.importReadings({ input, ...how })) };
  }
  const { input, mapping, ...report } = await uploads.inThread(upload, jobs.run.readReadingsUpload);
  const result = await write.importReadings({ input, mapping, ...how }).catch((error) => {
    if (error instanceof Problem && error.code === 'ambiguous_sheet') {
      error.extra.columns = report.columns;
      if (upload.preview)
        error.extra.questions = [...report.warnings, ...Object(error.extra.questions)];
    }
    throw error;
  });
  return { input, report, ...result };
}
