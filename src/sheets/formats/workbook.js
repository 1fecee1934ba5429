import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding.js';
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

/**
 * The worksheets of a file, whose format is told from its bytes.
 * @param {Uint8Array} bytes
 * @param {(string | undefined)[]} charsets the first that can be right reads text that is not UTF-8
 * @returns {Worksheet[]}
 */
export function openWorkbook(bytes, charsets) {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  if (start.startsWith('PK\x03\x04')) {
    if (start.includes('opendocument')) throw unreadable('an OpenDocument file (.ods)');
    return openXlsx(bytes);
  }
  const other = OTHER_FORMATS.find(([signature]) => signature.test(start));
  if (other) throw unreadable(other[1]);

  const encoding = evidentEncoding(bytes) ?? charsets.map(legacyEncoding).find(Boolean);
  const text = decodeText(bytes, encoding ?? ASSUMED_ENCODING);
  if (text.includes('\0'))
    throw unreadable(
      'not text, or UTF-16 that does not say so (?charset=utf-16le): it holds NUL bytes',
    );
  return [{ name: null, hidden: false, text, assumed: !encoding, read: () => readDelimited(text) }];
}

/**
 * The encoding that the bytes themselves show. Clients often name another out of habit.
 * @param {Uint8Array} bytes
 */
function evidentEncoding(bytes) {
  return getBOMEncoding(bytes) ?? (isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : undefined);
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
