import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from '../decode.js';
import { MAX_ERRORS, Problem, badEntries, messageOf } from '../problems.js';
import { MAX_TEXT, isPlainText, textRule } from '../text.js';
import { TIME_RULE, parseTime } from '../time.js';
import { checkShape } from './json-shape.js';
import { violationsOf } from './validation.js';

/** @import { BadEntry } from '../problems.js' */
/** @import { Schema } from './schemas.js' */

/** Blank space and byte order marks, in UTF-8 or UTF-16. */
const BEFORE_TEXT = new Set([0x00, 0x09, 0x0a, 0x0d, 0x20, 0xef, 0xbb, 0xbf, 0xfe, 0xff]);
const BRACE = 0x7b;

/**
 * Clients often name no content type, or curl's default, so a body that opens with a brace is JSON too.
 * @param {Uint8Array} bytes
 * @param {string} [contentType]
 */
export function isJson(bytes, contentType = '') {
  if (/json/i.test(contentType)) return true;
  return bytes.find((byte) => !BEFORE_TEXT.has(byte)) === BRACE;
}

/** @type {(bytes: Uint8Array) => unknown} */
function parseJson(bytes) {
  const text = decodeText(bytes);
  checkShape(text);
  try {
    // Read anyway, a name would be stored with its accents lost.
    if ((getBOMEncoding(bytes) ?? 'utf-8') === 'utf-8' && !isUtf8(bytes))
      throw new Error('The encoded data was not valid for encoding utf-8');
    return JSON.parse(text);
  } catch (error) {
    const cause = bytes.length === 0 ? 'it is empty' : messageOf(error);
    throw new Problem(
      'invalid_json',
      `The body is not valid JSON in UTF-8: ${cause}. Nothing was stored.`,
    );
  }
}

/** Collects the bad entries of one body, so that the reply names them all. */
export class Faults {
  /** @type {BadEntry[]} */
  entries = [];

  isFull = () => this.entries.length >= MAX_ERRORS;

  /** @type {(pointer: string, value: unknown, reason: string) => void} */
  add(pointer, value, reason) {
    if (!this.isFull()) this.entries.push({ pointer, value, reason });
  }
}

/**
 * Parses a body, checks it against its schema and interprets it, or throws all that is wrong.
 * @template Body, Result
 * @param {Uint8Array} bytes
 * @param {Schema} schema
 * @param {(body: Body, faults: Faults) => Result} interpret gets a body of the schema's shape
 * @param {(body: Record<string, unknown>, faults: Faults) => unknown} [checkAnyway] finds further
 *   faults in a body of another shape
 */
export function readJson(bytes, schema, interpret, checkAnyway) {
  const body = parseJson(bytes);
  const faults = new Faults();
  for (const violation of violationsOf(schema, body)) {
    if (faults.entries.push(violation) === MAX_ERRORS) break;
  }
  if (faults.entries.length > 0) checkAnyway?.(Object(body), faults);
  else {
    const result = interpret(/** @type {Body} */ (body), faults);
    if (faults.entries.length === 0) return result;
  }
  throw badEntries('invalid_body', faults.entries);
}

/**
 * @param {string} pointer
 * @param {string} text
 * @param {Faults} faults
 */
export function readTime(pointer, text, faults) {
  const time = parseTime(text);
  if (time === null) faults.add(pointer, text, `the time ${TIME_RULE}`);
  return time ?? 0;
}

const MAX_SMALL_BODY = 16 * 2 ** 10;

/**
 * Makes the schema of a route's body one that Fastify reads on the event loop, and gives to the
 * handler as `request.body`. An empty body stands for `{}`.
 * @template Body, Result
 * @param {Schema} schema
 * @param {string} what such as "A payment is", for the refusal of a large one
 * @param {(body: Body, faults: Faults) => Result} interpret
 * @param {{ most?: number, checkAnyway?: Parameters<typeof readJson>[3] }} [options] `most` is in bytes
 * @returns {{ readBody(bytes: Uint8Array): Result }}
 */
export function smallJson(schema, what, interpret, { most = MAX_SMALL_BODY, checkAnyway } = {}) {
  return {
    ...schema,
    readBody(bytes) {
      if (bytes.length > most) throw new Problem('too_large', `${what} at most ${most} bytes.`);
      const body = decodeText(bytes).trim() ? bytes : Buffer.from('{}');
      return readJson(body, schema, interpret, checkAnyway);
    },
  };
}

/**
 * A field of text, without space around it. Blank is null.
 * @param {string} name
 * @param {unknown} value
 * @param {Faults} faults
 * @param {number} [most] characters
 */
export function readText(name, value, faults, most = MAX_TEXT) {
  const text = typeof value === 'string' ? value : '';
  if (!isPlainText(text, most)) faults.add(`/${name}`, value, textRule(name, most));
  return text.trim() || null;
}
