import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decodeText } from '../platform/decode.js';
import { badItem } from './answers.js';
import { filledCells } from './formats/grid.js';
import { ASSUMED_ENCODING } from './formats/workbook.js';
import { warning } from './questions.js';

/** @import { Table } from './table.js' */

/** What Excel saves CSV in, by the language of Windows. */
const USUAL = {
  [ASSUMED_ENCODING]: 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-874': 'Thai',
  shift_jis: 'Japanese',
  gbk: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
};

/** @param {string | undefined} charset */
export function checkCharset(charset) {
  if (charset === undefined || (normalizeEncoding(charset) ?? 'replacement') !== 'replacement')
    return;
  throw badItem(
    'charset',
    charset,
    'is not a known character set, such as windows-1251 or shift_jis',
  );
}

/**
 * Each answer shows some of the sheet's words as that character set gives them.
 * @param {Table} table
 * @param {Uint8Array} bytes
 */
export function encodingWarnings({ assumed, header, rows }, bytes) {
  if (!assumed) return [];
  /** @param {Table['header']} row */
  const affected = (row) => row && filledCells(row).some(({ text }) => /[^\0-\x7f]/.test(text));
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = bytes.subarray(0, first).findLastIndex((byte) => byte < 0x41) + 1;
  const sample = bytes.subarray(Math.max(start, first - 12), first + 16);
  return [
    warning('assumed_encoding', {
      detail:
        'The file does not say how its letters are encoded, so they were read as Western European. Which of these is spelt right?',
      flag: 'its letters were read in a character set that was only assumed',
      rows: rows.filter((row) => affected(header) || affected(row)).map(({ number }) => number),
      answers: Object.entries(USUAL).map(([charset, name]) => ({
        label: `${name}: ${decodeText(sample, charset).split(/[,;|\t\r\n"]|\ufffd$/)[0]}`,
        parameter: 'charset',
        value: charset,
      })),
    }),
  ];
}
