import { decodeText } from '../decode.js';
import { overloaded } from '../problems.js';
import { MAX_BODY } from './body.js';
import { checkShape } from './json-shape.js';

/** JSON up to this size takes about a millisecond, which is less than handing it to a thread. */
const INLINE_BYTES = 32 * 2 ** 10;

/** So much of a larger body is looked at first, to refuse a hopeless one without waiting for a thread. */
const OPENING_BYTES = 2 ** 20;
const MAX_QUEUED_BYTES = 64 * 2 ** 20;

/** @typedef {{ bytes: Uint8Array }} Upload */
/** @typedef {ReturnType<typeof createUploads>} Uploads */

/** Reads bodies without holding up the event loop, and bounds the bytes that wait for a thread. */
export function createUploads() {
  const usual = { bytes: 0 };
  /** Bodies over the usual limit are counted apart, so that one of them turns no other away. */
  const large = { bytes: 0 };

  /** @type {<Args extends Upload, Result>(upload: Args, job: (upload: Args) => Promise<Result>) => Promise<Result>} */
  async function inThread(upload, job) {
    const size = upload.bytes.length;
    const isLarge = size > MAX_BODY;
    const queued = isLarge ? large : usual;
    if (queued.bytes > MAX_QUEUED_BYTES) throw overloaded('uploads');
    queued.bytes += size;
    const args = isLarge ? { ...upload, handedOver: [upload.bytes.buffer] } : upload;
    return job(args).finally(() => (queued.bytes -= size));
  }

  /**
   * What `read` makes of a JSON body. `job` is the same reader in a thread.
   * @type {<Args extends Upload, Result>(upload: Args, read: (upload: Args) => Result, job: (upload: Args) => Promise<Result>) => Promise<Result>}
   */
  async function json(upload, read, job) {
    if (upload.bytes.length <= INLINE_BYTES) return read(upload);
    checkShape(decodeText(upload.bytes.subarray(0, OPENING_BYTES)));
    return inThread(upload, job);
  }

  return { inThread, json };
}
