import { Problem, badParameter } from '../platform/problems.js';
import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { readCollection } from './collection-input.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Upload, Uploads } from '../platform/http/uploads.js' */
/** @import { Replacement, replaceCollection } from './collection-commands.js' */
/** @import { Details } from './collection.js' */
/** @import { Edit, Target } from './preconditions.js' */
/** @import { Saved, replaceVideos } from './video-list-commands.js' */

/**
 * `charset` is that of the request's Content-Type.
 * @typedef {Upload & { choices?: Record<string, string | undefined>, skipInvalid?: boolean,
 *   strict?: boolean, charset?: string }} SheetUpload
 */

/**
 * A sheet as an ordinary edit. `report` says as JSON how it was read and what it changes, and
 * `rows` what its first rows were read as.
 * @typedef {{ edit: Replacement & Partial<Details>, report: string, rows: string }} PlannedSheet
 */

/** @typedef {ReturnType<typeof createEditor>} Editor */

/** A sheet is read again if the collection changes meanwhile, up to so many times in all. */
const MOST_READS = 5;

/**
 * Replaces a collection with what a user sends, for the API and the dashboard alike.
 * @param {object} parts
 * @param {Uploads} parts.uploads
 * @param {Jobs<{ readCollection: typeof readCollection, planSheet(upload: SheetUpload & Target): PlannedSheet }>} parts.jobs
 * @param {Writes<{ replaceVideos: typeof replaceVideos, replaceCollection: typeof replaceCollection }>} parts.write
 */
export function createEditor({ uploads, jobs, write }) {
  return {
    /**
     * @param {Edit} edit
     * @param {Uint8Array} bytes JSON
     * @returns {Promise<Saved>}
     */
    async put(edit, bytes) {
      const body = await uploads.json({ bytes }, readCollection, jobs.run.readCollection);
      const request = Object.assign(body, edit);
      const hasDeals = body.deals !== undefined && body.deals !== '[]';
      const saved = hasDeals ? null : await write.replaceVideos(request);
      return saved ?? /** @type {Saved} */ (await write.replaceCollection(request));
    },

    /**
     * @param {Edit & { name?: string }} edit
     * @param {SheetUpload} sheet
     * @param {AbortSignal} [unwanted] cancels a dry run. A real write goes on without its client
     */
    async putSheet(edit, sheet, unwanted) {
      const { id, ifMatch, ifNoneMatch, name } = edit;
      if (name !== undefined && !isPlainText(name, MAX_TEXT))
        throw badParameter('?name', name, textRule('name', MAX_TEXT));
      const upload = { ...sheet, id, ifMatch, ifNoneMatch };
      for (let reads = 0; reads < MOST_READS; reads++) {
        const planned = await uploads.inThread(upload, () =>
          jobs.run.planSheet(upload, edit.dryRun ? unwanted : undefined),
        );
        const saved = await write.replaceCollection({ ...planned.edit, ...edit });
        if (saved) return { ...saved, report: planned.report, rows: planned.rows };
      }
      throw new Problem(
        'overloaded',
        `Collection "${id}" kept changing while the sheet was read. Nothing was stored. Send it again shortly.`,
        { retryAfter: 5 },
      );
    },
  };
}
