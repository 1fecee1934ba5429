import { MAX_TEXT, isPlainText, textRule } from '../campaign/terms.js';
import { badEntries, overloaded } from '../problems.js';
import { findOutline } from '../store/collections.js';
import { isJson, readUpload } from './uploads.js';

/** @import { Edit } from '../campaign/edits.js' */
/** @import { Choices } from '../sheets/choices.js' */
/** @import { EditRequest } from '../store/edit-collections.js' */
/** @import { Upload } from './uploads.js' */

/** JSON up to this size takes about a millisecond, which is less than handing it to a thread. */
const INLINE_BYTES = 32 * 2 ** 10;
const MAX_QUEUED_BYTES = 64 * 2 ** 20;

/** @typedef {Pick<EditRequest, 'id' | 'ifMatch' | 'ifNoneMatch' | 'force' | 'dryRun'>} Target */
/** @typedef {{ bytes: Uint8Array, contentType?: string, choices?: Choices }} Body */

/**
 * Turns what users send into writes, for the API and the dashboard alike.
 * @param {Pick<import('./app.js').Services, 'db' | 'runJob' | 'write' | 'now'>} services
 */
export function createEditor({ db, runJob, write, now }) {
  let queuedBytes = 0;

  /** @param {Upload} upload */
  async function readOffLoop(upload) {
    if (queuedBytes > MAX_QUEUED_BYTES) throw overloaded('uploads');
    queuedBytes += upload.bytes.length;
    return runJob('upload', upload).finally(() => (queuedBytes -= upload.bytes.length));
  }

  /** @param {Upload} upload */
  const read = (upload) =>
    'options' in upload || upload.bytes.length > INLINE_BYTES
      ? readOffLoop(upload)
      : readUpload(upload);

  /** @type {(target: Target, edit: string) => Promise<import('../store/edit-collections.js').EditResult>} */
  const store = (target, edit) => write('editCollection', { ...target, edit, now: now() });

  return {
    /** JSON or a sheet. @param {Target} target @param {Body & { skipInvalid?: boolean, name?: string }} body */
    async put(target, { bytes, contentType, choices = {}, skipInvalid, name }) {
      if (isJson(bytes, contentType)) {
        if (name === undefined) return store(target, await read({ kind: 'collection', bytes }));
        throw badEntries('invalid_request', [
          { pointer: '?name', value: name, reason: 'with JSON, the name goes in the body' },
        ]);
      }
      if (name !== undefined && !isPlainText(name, MAX_TEXT)) {
        throw badEntries('invalid_request', [
          { pointer: '?name', value: name, reason: textRule('name', MAX_TEXT) },
        ]);
      }
      const stored = await findOutline(db, target.id);
      const options = {
        choices,
        skipInvalid,
        name,
        remembered: stored?.choices,
        currency: stored?.currency,
      };
      return store(target, await read({ kind: 'campaignSheet', bytes, options }));
    },

    /** @param {Target} target @param {Uint8Array} bytes */
    addVideos: async (target, bytes) => store(target, await read({ kind: 'videos', bytes })),

    /** @param {Target} target @param {string} id @param {Uint8Array} bytes */
    putDeal: async (target, id, bytes) => store(target, await read({ kind: 'deal', id, bytes })),

    /** @param {Target} target @param {Extract<Edit, { kind: `remove${string}` }>} edit */
    remove: (target, edit) => store(target, JSON.stringify(edit)),

    /** JSON or a sheet. @param {Body & { dryRun?: boolean }} body */
    async importReadings({ bytes, contentType, choices = {}, dryRun }) {
      const input = await read(
        isJson(bytes, contentType)
          ? { kind: 'readings', bytes }
          : { kind: 'readingsSheet', bytes, options: { choices } },
      );
      return write('importReadings', { input, dryRun, now: now() });
    },
  };
}
