import { badParameter } from '../platform/problems.js';
import { MAX_TEXT, isPlainText, textRule } from '../platform/text.js';
import { readCollection, readDeal, readVideos } from './collection-input.js';
import { findOutline } from './collection-queries.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Upload, Uploads } from '../platform/http/uploads.js' */
/** @import { EditRequest, createEditCommand } from './collection-commands.js' */
/** @import { Outline } from './collection-queries.js' */
/** @import { Edit } from './edits.js' */

/** @typedef {Omit<EditRequest, 'edit' | 'now'>} Target the collection, who writes to it, and on what conditions */
/**
 * `charset` is that of the request's Content-Type.
 * @typedef {Upload & { choices?: Record<string, string | undefined>, skipInvalid?: boolean,
 *   strict?: boolean, name?: string, charset?: string }} SheetUpload
 */
/** @typedef {SheetUpload & { remembered?: Outline['choices'], currency?: string | null }} CampaignUpload */
/** @typedef {ReturnType<typeof createEditor>} Editor */

/**
 * Turns what users send into edits, for the API and the dashboard alike.
 * @param {object} parts
 * @param {Queries} parts.db
 * @param {Uploads} parts.uploads
 * @param {Jobs<typeof import('./collection-input.js') & {
 *   readCampaignUpload(upload: CampaignUpload): { edit: string, report: string } }>} parts.jobs
 * @param {Writes<{ editCollection: ReturnType<typeof createEditCommand> }>} parts.write
 * @param {() => number} parts.now
 */
export function createEditor({ db, uploads, jobs, write, now }) {
  /**
   * @param {Target} target
   * @param {string} edit
   */
  const save = (target, edit) => write.editCollection(Object.assign({ edit, now: now() }, target));

  return {
    /**
     * @param {Target} target
     * @param {Uint8Array} bytes
     */
    put: async (target, bytes) =>
      save(target, await uploads.json({ bytes }, readCollection, jobs.json.readCollection)),

    /**
     * `report` says how the sheet was read, as JSON.
     * @param {Target} target
     * @param {SheetUpload} sheet
     * @param {AbortSignal} [unwanted] cancels a dry run. A real write goes on without its client
     */
    async putSheet(target, sheet, unwanted) {
      const { name } = sheet;
      if (name !== undefined && !isPlainText(name, MAX_TEXT))
        throw badParameter('?name', name, textRule('name', MAX_TEXT));
      const stored = await findOutline(db, target.id);
      const upload = { ...sheet, remembered: stored?.choices, currency: stored?.currency };
      const { edit, report } = await uploads.inThread(upload, () =>
        jobs.run.readCampaignUpload(upload, target.dryRun ? unwanted : undefined),
      );
      return { ...(await save(target, edit)), report };
    },

    /**
     * @param {Target} target
     * @param {Uint8Array} bytes
     */
    addVideos: async (target, bytes) =>
      save(target, await uploads.json({ bytes }, readVideos, jobs.json.readVideos)),

    /**
     * @param {Target} target
     * @param {string} id
     * @param {Uint8Array} bytes
     */
    putDeal: async (target, id, bytes) =>
      save(target, await uploads.json({ id, bytes }, readDeal, jobs.json.readDeal)),

    /** @type {(target: Target, deal: string, video: string) => ReturnType<typeof save>} */
    attach: (target, deal, video) => save(target, JSON.stringify({ kind: 'attach', deal, video })),

    /**
     * @param {Target} target
     * @param {Extract<Edit, { kind: `remove${string}` }>} edit
     */
    remove: (target, edit) => save(target, JSON.stringify(edit)),
  };
}
