import { textKey } from '../../platform/text.js';

/**
 * `own` marks a figure that this product works out. `text` sorts from A; a number, from the largest.
 * `left` aligns a number as text.
 * @template Row
 * @typedef {[key: string, heading: string, value: (row: Row) => string | number | null | undefined,
 *   traits?: { text?: boolean, left?: boolean, own?: boolean, cost?: boolean, sales?: boolean, billed?: boolean }]} TableColumn
 */

/**
 * Unknown comes last in both directions, and text is in the order that SQL gives it.
 * @type {<Row>(rows: Row[], valueOf: TableColumn<Row>[2], sign: number) => Row[]}
 */
export const sorted = (rows, valueOf, sign) =>
  rows
    .map((row) => {
      const value = valueOf(row);
      return { row, value: typeof value === 'string' ? textKey(value) : value };
    })
    .sort(({ value: a }, { value: b }) => {
      if (a == null || b == null) return Number(a == null) - Number(b == null);
      return sign * (Number(a > b) - Number(a < b));
    })
    .map(({ row }) => row);

/**
 * A table's order, and its headings with the links that change that.
 * @template Row
 * @param {TableColumn<Row>[]} columns
 * @param {unknown} wanted a column's key, after a dash for descending
 * @param {string} usual
 * @param {(order: string) => string} linkFor
 */
export function orderOf(columns, wanted, usual, linkFor) {
  /** @param {unknown} order */
  const columnOf = (order) => columns.find(([key]) => order === key || order === `-${key}`);
  const order = columnOf(wanted) ? String(wanted) : usual;
  const [by, , valueOf] = columnOf(order) ?? columns[0];
  const descending = order.startsWith('-');
  const headings = columns.map(([key, heading, , traits]) => ({
    key,
    heading: traits?.own ? `${heading}\u00a0*` : heading,
    text: traits?.text || traits?.left,
    sort: key !== by ? null : descending ? 'descending' : 'ascending',
    link: linkFor((key === by ? descending : traits?.text) ? key : `-${key}`),
  }));
  return { by, valueOf, sign: descending ? -1 : 1, headings };
}
