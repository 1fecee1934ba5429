import { isDeepStrictEqual } from 'node:util';
import { MEASURES } from '../../deals/matching.js';
import { nameKey } from '../../platform/text.js';
import { namesAnExtra } from '../mapping/headings.js';
import { isWords, statusKey, statusMeaning } from '../row-kinds.js';
import { withoutFigures } from './figures.js';

/** @import { ColumnReport } from '../questions.js' */
/** @import { Line } from './rows.js' */

/** @typedef {{ label: string, amount: number, named: boolean }} Extra `named` if its label is a known kind of charge */

const LONGEST_LABEL = 100;
const CHARGE =
  /\b(?:usage|rights|whitelist|exclusiv|licen[cs]|boost|paid (?:ads|media)|extra|add.?on|travel|expenses|rush|discount)/i;

/**
 * A video's second row is a second charge, such as for usage rights, and becomes an extra of the
 * deal in its first. It is labelled with the words that set it apart. A row for another creator or
 * deal, or one that only repeats the first, is left to be refused.
 * @param {Line[]} lines are changed
 * @param {ColumnReport[]} columns
 */
export function joinSecondRows(lines, columns) {
  /** @type {Map<string, Line>} */
  const firsts = new Map();
  for (const line of lines) {
    const first = firsts.get(line.videos[0]);
    if (!first) {
      for (const video of line.videos) firsts.set(video, line);
      continue;
    }
    const { fee, creator = '', ...others } = withoutFigures(line.values);
    const own = String(creator);
    const fits =
      typeof fee === 'number' &&
      line.joins === undefined &&
      others.id === undefined &&
      line.videos.every((video) => firsts.get(video) === first) &&
      Object.entries(others).every(([role, value]) =>
        isDeepStrictEqual(value, first.values[role]),
      ) &&
      (!own || namesAnExtra(own) || nameKey(own) === nameKey(String(first.values.creator ?? '')));
    const label = labelOf(line, first, columns);
    if (!fits || (!label && fee === first.values.fee && !line.source.kept)) continue;
    line.joins = first.row;
    // The same video's figures are not counted twice.
    for (const role of MEASURES) if (role in first.values) delete line.values[role];
    line.extra = extraOf(label ?? 'Further fee', fee);

    // The extra may stand first.
    const earlier = extraOf(labelOf(first, line, columns) ?? '', Number(first.values.fee));
    if (earlier.named && !line.extra.named && earlier.amount >= 0) {
      if (own) first.values.creator = own;
      [line.extra, first.values.fee, line.values.fee] = [earlier, fee, earlier.amount];
    }
  }
}

/** @type {(label: string, amount: number) => Extra} */
const extraOf = (label, amount) => ({
  label: label.slice(0, LONGEST_LABEL).toWellFormed(),
  amount,
  named: CHARGE.test(label),
});

/**
 * The words that set a row apart from another.
 * @type {(line: Line, other: Line, columns: ColumnReport[]) => string | undefined}
 */
function labelOf({ values: { creator = '' }, source }, other, columns) {
  if (namesAnExtra(String(creator))) return String(creator);
  return source.cells.find(
    (cell, index) =>
      cell &&
      !columns[index].role &&
      isWords(cell) &&
      !statusMeaning(statusKey(cell)) &&
      cell.text !== other.source.cells[index]?.text,
  )?.text;
}
