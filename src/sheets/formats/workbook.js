import { isUtf8 } from 'node:buffer';
import { TextDecoder, getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decodeText } from '../../platform/decode.js';
import { Problem } from '../../platform/problems.js';
import { readDelimited } from './delimited.js';
import { openXlsx } from './xlsx.js';

/** @import { Worksheet } from './grid.js' */

export const ASSUMED_ENCODING = 'windows-1252';

/** @type {[RegExp, string][]} */
const OTHER_FORMATS = [
  [/^ÐÏ.à/, 'an old Excel file (.xls), or a workbook locked with a password'],
  [/^%PDF/, 'a PDF'],
  [/^(?:.PNG\r\n|ÿØÿ|GIF8[79]a)/, 'a picture'],
  [/^\{\\rtf/, 'a rich text document'],
  [/^(?:ï»¿)?\s*<(?:!doctype|html|\?xml|table)/i, 'a web page or XML'],
];

/** @param {string} what */
const unreadable = (what) =>
  new Problem('invalid_sheet', `This file is ${what}. Save it as XLSX or CSV and send that.`);

const STUDIO_ADVICE = 'In YouTube Studio’s export, "Chart data.csv" has the past readings.';

const PIECE_BYTES = 128 * 2 ** 10;

/** @param {Uint8Array} bytes */
const startOf = (bytes) => String.fromCharCode(...bytes.subarray(0, 100));

/** @param {Uint8Array} bytes whether they are a ZIP file, as a workbook is */
export function isZip(bytes) {
  return startOf(bytes).startsWith('PK\x03\x04');
}

/**
 * The worksheets of a file, whose format is told from its bytes.
 * @param {Uint8Array} bytes
 * @param {(string | undefined)[]} charsets the first that can be right reads text that is not UTF-8
 * @param {string} [zipAdvice] which file to take from a ZIP file of CSV files
 * @returns {Worksheet[]}
 */
export function openWorkbook(bytes, charsets, zipAdvice = STUDIO_ADVICE) {
  if (isZip(bytes)) {
    if (startOf(bytes).includes('opendocument')) throw unreadable('an OpenDocument file (.ods)');
    return openXlsx(bytes, zipAdvice);
  }
  const encoding = encodingOfText(bytes, charsets);
  const text = withoutNul(decodeText(bytes, encoding ?? ASSUMED_ENCODING));
  return [{ name: null, hidden: false, text, assumed: !encoding, read: () => readDelimited(text) }];
}

/**
 * A text file that may be too large to hold as one string.
 * @param {Uint8Array} bytes
 * @param {(string | undefined)[]} charsets
 */
export function openText(bytes, charsets) {
  const encoding = encodingOfText(bytes, charsets);
  function* pieces() {
    const decoder = new TextDecoder(encoding ?? ASSUMED_ENCODING);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const end = at + PIECE_BYTES;
      yield withoutNul(decoder.decode(bytes.subarray(at, end), { stream: end < bytes.length }));
    }
  }
  return { assumed: !encoding, pieces };
}

/** @type {(bytes: Uint8Array, charsets: (string | undefined)[]) => string | undefined} */
function encodingOfText(bytes, charsets) {
  const other = OTHER_FORMATS.find(([signature]) => signature.test(startOf(bytes)));
  if (other) throw unreadable(other[1]);
  return evidentEncoding(bytes) ?? charsets.map(legacyEncoding).find(Boolean);
}

/** @param {string} text */
function withoutNul(text) {
  if (!text.includes('\0')) return text;
  throw unreadable(
    'not text, or UTF-16 that does not say so (?charset=utf-16le): it holds NUL bytes',
  );
}

/**
 * The encoding that the bytes themselves show. Clients often name another out of habit.
 * @param {Uint8Array} bytes
 */
function evidentEncoding(bytes) {
  // A Buffer searches a large file far faster than a plain array of bytes does.
  const hasNul = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(0);
  return getBOMEncoding(bytes) ?? (isUtf8(bytes) && !hasNul ? 'utf-8' : undefined);
}

/**
 * Bytes that are not UTF-8 are not ASCII either, so those two labels say nothing of them.
 * @param {string} [label]
 */
function legacyEncoding(label = '') {
  const encoding = normalizeEncoding(label);
  return encoding && !/^(?:utf-8|replacement)$/.test(encoding) && !/ascii/i.test(label)
    ? encoding
    : undefined;
}
