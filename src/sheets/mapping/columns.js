import { currenciesOf } from '../cells/currencies.js';
import { isWordedFigure, parseWritten } from '../cells/numbers.js';
import { columnIndex, columnLetter, repeatsHeader, shownText, valued } from '../formats/grid.js';
import { shortened } from '../../platform/text.js';
import { headingKey } from './headings.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReport, Question } from '../questions.js' */
/** @import { Table } from '../table.js' */
/** @import { SheetKind } from './mapping.js' */

/**
 * @typedef {object} ColumnFacts
 * @property {number} index
 * @property {string} name what it is remembered by: its heading's key, or else its letter
 * @property {Cell[]} cells the first that have a value
 * @property {'documented' | 'proposed' | 'answered' | 'remembered'} basis of its role
 * @property {string | null | undefined} suggests the role that its heading is likely to mean
 * @property {number} rank among the documented headings of its role, if it has one of them
 * @property {string[]} doubts the keys of those that have been raised about it
 * @property {Question[]} questions those among them that are open
 * @property {Scale} [scale]
 * @property {boolean} [kept] whether it has no role and is kept in its deals' `fields`
 */

/** @typedef {{ factor: number, hint: string, largest: number }} Scale `hint` is the text that suggested it, if any */
/** @typedef {ColumnReport & ColumnFacts} Column */
/** @typedef {ReturnType<typeof showColumns>[number]} ShownColumn */

export const SAMPLED_CELLS = 200;

/** @param {string} heading */
export const nameOf = (heading) => headingKey(heading) || heading;

/**
 * A table's columns, with the roles that documented headings give.
 * @param {Table} table
 * @param {SheetKind} kind
 * @returns {Column[]}
 */
export function columnsOf(table, kind) {
  /** @type {Cell[][]} */
  const cells = table.headings.map(() => []);
  for (const row of table.rows) {
    if (repeatsHeader(row, table.header)) continue;
    row.cells.forEach((cell, index) => {
      if (cell && cells[index].length < SAMPLED_CELLS && valued(cell)) cells[index].push(cell);
    });
  }
  const keys = table.headings.map((heading, index) =>
    heading ? nameOf(heading) : columnLetter(index),
  );
  // Only their signs tell "Fee ($)" from "Fee (€)".
  const names = keys.map((key, index) =>
    keys.indexOf(key) === keys.lastIndexOf(key)
      ? key
      : [key, ...(table.headings[index]?.match(/\p{S}/gu) ?? [])].join(' '),
  );
  return table.headings.map((heading, index) => {
    const listed = heading ? kind.listed(heading, table.exported) : undefined;
    const namesakes = names.slice(0, index).filter((name) => name === names[index]).length;
    return {
      index,
      column: columnLetter(index),
      heading,
      name: namesakes > 0 ? `${names[index]} #${namesakes + 1}` : names[index],
      cells: cells[index],
      role: listed?.role ?? null,
      basis: listed || (!heading && cells[index].length === 0) ? 'documented' : 'proposed',
      suggests: listed ? listed.role : kind.synonyms(heading ?? ''),
      rank: listed?.rank ?? Infinity,
      doubts: [],
      questions: [],
    };
  });
}

/**
 * The columns as a reply lists them.
 * @param {Column[]} columns
 */
export function showColumns(columns) {
  return columns.map(({ column, heading, role, basis, cells, scale, kept }) => {
    const texts = cells.map((cell) => shortened(shownText(cell)));
    const samples = [...new Set(texts)].slice(0, 3);
    return { column, heading, role, basis, samples, scale: scale?.factor, kept };
  });
}

/** @type {<One extends ColumnReport>(columns: One[], role: string | null) => One[]} */
export const withRole = (columns, role) => columns.filter((column) => column.role === role);

/** @type {(columns: ColumnReport[], role: string | null) => number[]} */
export const indexesOf = (columns, role) =>
  columns.flatMap((column, index) => (column.role === role ? [index] : []));

/** @param {Column} column whether a person has said what it is */
export const isSettled = ({ basis }) => basis === 'answered' || basis === 'remembered';

/**
 * Puts a column in question for something in its cells, and proposes a role. An answer that is
 * remembered holds only for the doubts that it was given to.
 * @type {(column: Column, key: string, role: string | null, question: Question) => void}
 */
export function doubt(column, key, role, question) {
  if (column.doubts.includes(key)) return;
  column.doubts.push(key);
  if (column.basis === 'answered') return;
  if (column.basis !== 'remembered') column.role = role;
  column.basis = 'proposed';
  column.questions.push(question);
}

/** @type {(column: Column, test: (cell: Cell) => unknown) => boolean} */
export const mostly = ({ cells }, test) =>
  cells.length > 0 && cells.filter(test).length * 2 >= cells.length;

/** @param {Cell} cell */
export function isNumber(cell) {
  return cell.number !== undefined || parseWritten(cell.text) !== null;
}

/** @param {Cell} cell */
export function isMoney(cell) {
  if (!cell.symbol) return Boolean(parseWritten(cell.text)?.codes);
  return Boolean(currenciesOf(cell.symbol)) || /\p{Sc}/u.test(cell.symbol);
}

/** @param {Cell} cell */
export const mayBeAmount = (cell) =>
  Boolean(cell.uncomputed) || isNumber(cell) || isWordedFigure(cell);

/** @param {Column} column whether it only numbers the rows */
export const countsRows = ({ cells, role, index, name }) =>
  !role &&
  (index === 0 || name === '#') &&
  cells.length > 0 &&
  cells.every(({ text }, place) => /^\d+[.)]?$/.test(text) && parseInt(text) === place + 1);

/**
 * The columns that a user means by a heading, or by letters such as `C` or `C,D`.
 * @param {string} value
 * @param {Column[]} columns
 * @returns {Column[] | undefined}
 */
export function columnsNamed(value, columns) {
  const lettered = /^[A-Z]{1,2}(?:,[A-Z]{1,2})*$/i.test(value)
    ? value
        .toUpperCase()
        .split(',')
        .map((letters) => columns[columnIndex(letters)])
    : [];
  const byLetter = lettered.length > 0 && lettered.every(Boolean) ? lettered : undefined;
  const headed = columns.filter(({ heading }) => heading && nameOf(heading) === nameOf(value));
  return headed.length === 1 && !(byLetter && value === value.toUpperCase()) ? headed : byLetter;
}
