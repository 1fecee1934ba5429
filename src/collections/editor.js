import { holdsLongText } from '../platform/cluster/batches.js';
import { chunksOf } from '../platform/lists.js';
import { Problem, badParameter } from '../platform/problems.js';
import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { readCollection } from './collection-input.js';

/** @import { prepareParts } from '../deals/deal-parts.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Upload, Uploads } from '../platform/http/uploads.js' */
/** @import { editCollection, storePrepared } from './collection-commands.js' */
/** @import { CollectionEdit, Outcome, PackedEdit, planEdit } from './collection-plans.js' */
/** @import { Edit } from './preconditions.js' */
/** @import { replaceVideos } from './video-list-commands.js' */

/**
 * `charset` is that of the request's Content-Type. No question stops a `preview`, which must be a dry run.
 * @typedef {Upload & { choices?: Record<string, string | undefined>, skipInvalid?: boolean,
 *   strict?: boolean, preview?: boolean, charset?: string }} SheetUpload
 */

/**
 * A sheet as an ordinary edit. `report` says as JSON how it was read and what it changes, and
 * `rows` what its first rows were read as.
 * @typedef {{ planned: PackedEdit, report: string, rows: string }} PlannedSheet
 */

/** @typedef {ReturnType<typeof createEditor>} Editor */

/** A sheet is read again if the collection changes meanwhile, up to so many times in all. */
const MOST_READS = 5;
/** After so many tries, the writer works an edit out by itself, while nothing else can change. */
const MOST_PREPARATIONS = 2;
/** As many as may run at once. */
const PREPARING_JOBS = 2;

/**
 * Replaces a collection with what a user sends, for the API and the dashboard alike.
 * @param {object} parts
 * @param {Uploads} parts.uploads
 * @param {Jobs<{ readCollection: typeof readCollection, planEdit: typeof planEdit,
 *   prepareParts: typeof prepareParts, planSheet(upload: SheetUpload & Edit): PlannedSheet }>} parts.jobs
 * @param {Writes<{ replaceVideos: typeof replaceVideos, editCollection: typeof editCollection,
 *   storePrepared: typeof storePrepared }>} parts.write
 */
export function createEditor({ uploads, jobs, write }) {
  /**
   * Has a planned edit's rows made in job threads, and then stored in one write.
   * @param {Edit} edit
   * @param {PackedEdit} planned
   * @param {AbortSignal} [unwanted]
   * @returns null if the collection has changed since it was planned
   */
  async function store({ id, by, now, force, keepSettled, dryRun }, planned, unwanted) {
    const { outcome, basis, plan, collection } = planned;
    const shares = chunksOf(planned.parts, Math.ceil(planned.parts.length / PREPARING_JOBS));
    const common = { by, now, alone: planned.parts.length > 1 };
    const prepared = await Promise.all(
      collection
        ? shares.map((parts) => jobs.run.prepareParts({ ...common, collection, parts }, unwanted))
        : [],
    );
    const saved = await write.storePrepared({
      ...{ id, by, now, force, keepSettled, dryRun },
      ...{ basis, plan, parts: prepared.flat(), alone: true },
    });
    return saved && { ...outcome, ...saved };
  }

  /**
   * A small edit goes straight to the writer. Any other is worked out in a job thread first.
   * @param {CollectionEdit} request
   * @returns {Promise<Outcome>}
   */
  async function apply(request) {
    const small = holdsLongText(request) ? null : await write.editCollection(request);
    if (small) return small;
    for (let tries = 0; tries < MOST_PREPARATIONS; tries++) {
      const saved = await store(request, await jobs.run.planEdit(request));
      if (saved) return saved;
    }
    return /** @type {Outcome} */ (await write.editCollection({ ...request, alone: true }));
  }

  return {
    apply,

    /**
     * @param {Edit} edit
     * @param {Uint8Array} bytes JSON
     * @returns {Promise<Outcome>}
     */
    async put(edit, bytes) {
      const body = await uploads.json({ bytes }, readCollection, jobs.run.readCollection);
      const request = Object.assign(body, edit);
      const hasDeals = body.deals !== undefined && body.deals !== '[]';
      return (hasDeals ? null : await write.replaceVideos(request)) ?? apply(request);
    },

    /**
     * @param {Edit & { name?: string, client?: string }} edit
     * @param {SheetUpload} sheet
     * @param {AbortSignal} [unwanted] cancels a dry run. A real write goes on without its client
     */
    async putSheet(edit, sheet, unwanted) {
      const { id, name, client } = edit;
      for (const [detail, value] of Object.entries({ name, client }))
        if (value !== undefined && !isPlainText(value, MAX_TEXT))
          throw badParameter(`?${detail}`, value, textRule(detail, MAX_TEXT));
      const upload = { ...sheet, ...edit, client: client?.trim() || undefined };
      const cancel = edit.dryRun ? unwanted : undefined;
      for (let reads = 0; reads < MOST_READS; reads++) {
        const { planned, ...read } = await uploads.inThread(upload, () =>
          jobs.run.planSheet(upload, cancel),
        );
        const saved = await store(edit, planned, cancel).catch((error) => {
          // The way out of a refusal may be another role for a column.
          if (sheet.preview && error instanceof Problem)
            error.extra.columns = JSON.parse(read.report).columns;
          throw error;
        });
        if (saved) return { ...saved, ...read };
      }
      throw new Problem(
        'overloaded',
        `Collection "${id}" kept changing while the sheet was read. Nothing was stored. Send it again shortly.`,
        { retryAfter: 5 },
      );
    },
  };
}
