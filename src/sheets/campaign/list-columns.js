// A sheet often spreads a list over columns: a bonus beside its threshold, or a column for each extra.
import { currencyInHeading } from '../cells/currencies.js';
import { meansNothing, pairsIn } from '../cells/term-cells.js';
import { valued } from '../formats/grid.js';
import { doubt, isMoney, isNumber, mayBeAmount, withRole } from '../mapping/columns.js';
import { columnName, question, quoted } from '../questions.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Table } from '../table.js' */

/** @param {Column} column */
const isThreshold = ({ heading }) => /threshold|target|views|trigger/i.test(heading ?? '');

/** @param {Column} column */
const isAllIn = ({ heading }) =>
  /\b(?:incl|included|includes|including|inclusive|all.in|total)\b/i.test(heading ?? '');

/** @param {Column} column whether each of its cells is a whole list, rather than one amount */
const holdsLists = ({ cells }) => cells.some(pairsIn);

/** @param {Column} column */
export const extraLabelOf = ({ column, heading }) => heading ?? `Column ${column}`;

/** @param {Cell | undefined} cell */
const amountIn = (cell) =>
  valued(cell) && cell?.date === undefined && !meansNothing(cell?.text ?? '') ? cell : undefined;

/** @param {Cell} cell */
const isAmount = (cell) => isMoney(cell) || /^-?[\d.,' ]+k?$/i.test(cell.text);

/**
 * Whether a column can be part of a list that is spread over columns, or undefined if it is no such column.
 * @type {(column: Column, columns: Column[]) => boolean | undefined}
 */
export function fitsList(column, columns) {
  const { role, heading, cells } = column;
  if (holdsLists(column) || !cells.some(amountIn)) return undefined;
  if (role === 'bonuses') {
    const pair = withRole(columns, role).filter((one) => one.cells.some(isNumber));
    return pair.length === 2 && pair.filter(isThreshold).length === 1;
  }
  if (role !== 'extras') return undefined;
  // Under "Usage rights", a bare number may be months, and the fee may hold the amount already.
  const isInFee = [column, ...withRole(columns, 'fee')].some(isAllIn);
  return !isInFee && (cells.some(isMoney) || Boolean(currencyInHeading(heading ?? '')));
}

/**
 * Among extras, "6" may be months, and "Stories: 3" a count.
 * @param {Column[]} columns
 */
export function doubtUnsignedExtras(columns) {
  for (const column of withRole(columns, 'extras')) {
    const amounts = column.cells.flatMap(
      (cell) => pairsIn(cell)?.map(([, amount]) => amount) ?? amountIn(cell) ?? [],
    );
    const bare = amounts.find((cell) => isAmount(cell) && !isMoney(cell));
    if (
      !bare ||
      currencyInHeading(column.heading ?? '') ||
      (holdsLists(column) && amounts.some(isMoney))
    )
      continue;
    const detail = `${quoted(bare.text)} in ${columnName(column)} could be an amount, a count or a length of time. Write amounts with their currency, or say whether the column holds extras`;
    doubt(column, 'unsigned', 'extras', question(detail, 'extrasColumn', [column.column, 'none']));
  }
}

/**
 * Puts each row's bonuses and extras in the first of their columns.
 * @param {Table} table its cells are changed
 * @param {Column[]} columns
 * @returns {Set<number>} the other columns, which are not read by themselves
 */
export function gatherLists({ rows, exported }, columns) {
  const bonuses = withRole(columns, 'bonuses').sort(
    (a, b) => Number(isThreshold(a)) - Number(isThreshold(b)),
  );
  const extras = withRole(columns, 'extras');
  const lists = extras.filter(holdsLists);
  for (const row of exported ? [] : rows) {
    const { cells } = row;
    const [amount, views] = bonuses.map(({ index }) => amountIn(cells[index]));
    if (amount && views) cells[bonuses[0].index] = { ...amount, pairs: [[views, amount]] };
    for (const { index } of bonuses.slice(amount && isNumber(amount) ? 2 : 1))
      if (amountIn(cells[index]) && !isThreshold(columns[index]))
        (row.unread ??= []).push({ index, text: String(cells[index]?.text) });

    if (extras.length === 0 || (extras.length === 1 && lists.length === 1)) continue;
    const pairs = extras.flatMap((column) => {
      const cell = amountIn(cells[column.index]);
      if (!cell) return [];
      const own = isAmount(cell)
        ? [[{ text: JSON.stringify(extraLabelOf(column)) }, cell]]
        : lists.includes(column) && pairsIn(cell);
      // "6 months" is no amount, but "$500 for 6 months" holds one.
      if (!own && mayBeAmount(cell))
        (row.unread ??= []).push({ index: column.index, text: cell.text });
      return own || [];
    });
    cells[extras[0].index] = pairs.length > 0 ? { ...pairs[0][1], pairs } : undefined;
  }
  return new Set([...bonuses.slice(1), ...extras.slice(1)].map(({ index }) => index));
}
