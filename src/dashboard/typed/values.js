// What is typed into a form is read as it would be in a sheet.
import { minorDigits } from '../../platform/money.js';
import { Problem, badEntries } from '../../platform/problems.js';
import { numberReader } from '../../sheets/cells/numbers.js';
import { countReader } from '../../sheets/cells/term-cells.js';
import { HIDES_A_POST, idBesideLink, videoReader } from '../../sheets/cells/videos.js';
import { textCell, valued } from '../../sheets/formats/grid.js';
import { isProse, proseRows } from '../../sheets/prose.js';
import { quoted } from '../../sheets/questions.js';

const RATES = ['cpm', 'commissionPerOrder'];

/**
 * The numbers that a text can be: none if it means that nothing is set, and two if a sheet would
 * ask about its decimal mark.
 * @param {string} text
 * @param {{ kind: 'amount' | 'count' | 'percent', role?: string, currency?: string }} field
 * @returns {number[]}
 */
export function typedNumber(text, { kind, role = '', currency }) {
  const cell = valued(textCell(text));
  if (!cell) return [];
  let isUnclear = false;
  /** @param {string} [decimal] */
  const read = (decimal) => {
    const reading = {
      index: 0,
      entries: [{ row: 1, cell }],
      columns: [{ column: 'A', heading: null, role }],
      choices: { decimal },
      remembered: {},
      currency,
      ask: () => void (isUnclear = true),
    };
    const result = (kind === 'count' ? countReader(role, reading) : numberReader(reading, false))(
      cell,
    );
    if ('reason' in result) throw new Problem('invalid_body', `${result.reason}.`);
    if (kind === 'percent' && result.codes)
      throw new Problem('invalid_body', `${quoted(text)} is a sum of money. Give a percentage.`);
    if (currency && result.codes?.includes(currency) === false)
      throw new Problem(
        'invalid_body',
        `${quoted(text)} is not in ${currency}. Convert the amount.`,
      );
    return result.value === undefined ? [] : [Number(result.value)];
  };
  const numbers = read();
  // "1,500" is how the pages write it. Only a rate, a dinar or "1,500k" could have three decimals.
  const isUnscaled = numbers[0] === Number(text.replace(/\D/g, ''));
  const isWholeSum = isUnscaled && !RATES.includes(role) && currency && minorDigits(currency) < 3;
  const isAsWritten = text.includes(',') && isWholeSum;
  return isUnclear && !isAsWritten ? [...numbers, ...read('comma')].sort((a, b) => b - a) : numbers;
}

/**
 * The videos in a list of links and ids, or in a message, and why each other link is none.
 * @param {string} text
 */
export function typedVideos(text) {
  const lines = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const cell = textCell(line);
    return cell ? { number: index + 1, cells: [cell] } : [];
  });
  const message = isProse(lines) ? proseRows(text) : undefined;
  const rows = message?.filter(({ leftOut }) => !leftOut) ?? lines;
  const read = videoReader(rows, [0]);
  const found = rows.map((row) => ({ number: row.number, ...read(row) }));
  // As in a sheet, a list may have a heading.
  const headed = found.length > 1 && found[0].fault?.code === 'not_a_link';
  const errors = found.slice(Number(headed)).flatMap((line) => {
    const stray = idBesideLink(line);
    // A link that may hide a post is to be mended. Any other is only listed.
    const isListed =
      line.unused && ![...HIDES_A_POST, 'not_a_link'].includes(String(line.fault?.code));
    const reason =
      (isListed ? undefined : line.fault?.reason) ??
      (stray &&
        `${quoted(stray)} is beside a link; give it a line of its own if it is a video, or else remove it`);
    return reason ? { row: line.number, value: null, reason } : [];
  });
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  const unused = (message ?? found.slice(Number(headed))).flatMap((line) => line.unused ?? []);
  return {
    videos: [...new Set(found.flatMap(({ videos }) => videos))],
    unused: [...new Set(unused)],
  };
}
