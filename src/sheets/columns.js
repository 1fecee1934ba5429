import { TERM_FIELDS, isNumeric, rolesWhere } from '../deals/term-fields.js';
import { Problem } from '../platform/problems.js';
import { currenciesOf } from './cells/currencies.js';
import { parseWritten } from './cells/numbers.js';
import { columnName, question, quoted } from './cells/question.js';
import { fitOfColumn } from './cells/term-cells.js';
import { columnIndex, columnLetter, valued } from './formats/grid.js';
import { POSSIBLE, SURE, headingKey, isPerView } from './headings.js';
import { findVideoColumns } from './video-column.js';

/** @import { ColumnReport } from './cells/question.js' */
/** @import { Choices } from './choices.js' */
/** @import { Cell } from './formats/grid.js' */
/** @import { Vocabulary } from './headings.js' */
/** @import { Table } from './table.js' */

/**
 * @typedef {object} Layout
 * @property {ColumnReport[]} columns
 * @property {Choices} remember the choices about columns, in a form that survives moving them
 */

/** Stands between the headings of several remembered columns; a heading may hold a comma. */
const BETWEEN_NAMES = '\u001f';

/** Roles that can have more than one column. */
export const ROLES_WITH_SEVERAL = ['video', 'extras', 'mustContain'];

/** Roles whose column decides money or views. Between two candidates the user chooses. */
const WEIGHTY = new Set([
  ...rolesWhere((term) => isNumeric(term) && !term.minor),
  ...['extras', 'currency', 'at', 'views', 'likes', 'comments'],
]);

/**
 * @param {ColumnReport[]} columns
 * @param {string | null} role
 * @returns {number[]}
 */
export function indexesOf(columns, role) {
  return columns.flatMap((column, index) => (column.role === role ? [index] : []));
}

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
const isCurrencyName = ({ text }) =>
  /^(?:[A-Z]{3}|\p{Sc})$/u.test(text) && Boolean(currenciesOf(text));

/** @param {string | null} heading */
export const keyOfHeading = (heading) => headingKey(heading ?? '') || (heading ?? '');

/**
 * The columns that a user means by a heading, or by letters such as `C` or `C,D`.
 * @param {string} value
 * @param {string[]} keys of the headings
 */
export function columnsNamed(value, keys) {
  const letters = /^[A-Z]{1,2}(?:,[A-Z]{1,2})*$/i.test(value)
    ? value.toUpperCase().split(',').map(columnIndex)
    : [Infinity];
  const byLetter = letters.every((index) => index < keys.length) ? letters : undefined;
  const headed = [...keys.keys()].filter((index) => keys[index] === keyOfHeading(value));
  return headed.length === 1 && !(byLetter && value === value.toUpperCase()) ? headed : byLetter;
}

/**
 * What a column is remembered by: its heading, or its letter where that would not tell it apart.
 * @param {ColumnReport[]} columns
 */
export function lastingNames(columns) {
  const keys = columns.map(({ heading }) => keyOfHeading(heading));
  return keys.map((key, index) =>
    key !== '' && keys.indexOf(key) === keys.lastIndexOf(key) ? key : columns[index].column,
  );
}

/**
 * Gives each role its column: the one chosen, else the one remembered, else the one that fits.
 * @param {Table} table
 * @param {{ roles: Record<string, string>, vocabulary: Vocabulary, choices: Choices, remembered: Choices, ignored?: number[] }} options
 *   `ignored` are the columns that get no role unless one is chosen
 * @returns {Layout}
 */
export function assignColumns(table, { roles, vocabulary, choices, remembered, ignored = [] }) {
  const { headings, rows } = table;
  const keys = headings.map(keyOfHeading);
  const meanings = headings.map((heading, index) => {
    if (ignored.includes(index)) return undefined;
    const meaning = heading ? vocabulary(heading) : undefined;
    const term = TERM_FIELDS.find((field) => field.role === meaning?.role);
    if (!term || table.exported) return meaning;
    const cells = rows.flatMap((row) => valued(row.cells[index]) ?? []);
    const fit = fitOfColumn(term, heading ?? '', cells);
    return fit === 'no' ? undefined : fit === 'sure' ? meaning : { role: term.role, fit: POSSIBLE };
  });
  /** @type {ColumnReport[]} */
  const columns = headings.map((heading, index) => ({
    column: columnLetter(index),
    heading,
    role: null,
  }));
  const all = columns.map((_, index) => index);
  const free = () => all.filter((index) => columns[index].role === null);
  const open = () => free().filter((index) => !ignored.includes(index));
  /** @type {Choices} */
  const remember = {};

  /** @type {(index: number, test: (cell: Cell) => boolean) => boolean} */
  const holds = (index, test) =>
    rows.some((row) => {
      const cell = valued(row.cells[index]);
      return cell !== undefined && test(cell);
    });
  /** @param {number} index */
  const uniquelyHeaded = (index) =>
    keys[index] !== '' && keys.indexOf(keys[index]) === keys.lastIndexOf(keys[index]);

  /** @param {string} role */
  function applyChoice(role) {
    const parameter = `${role}Column`;
    const value = choices[parameter];
    if (value === undefined) return false;
    if (value.toLowerCase() === 'none') return decline(role);
    const indexes = columnsNamed(value, keys);
    if (!indexes || (indexes.length > 1 && !ROLES_WITH_SEVERAL.includes(role))) {
      const options = free().slice(0, 26).map(columnLetter);
      throw question(`${quoted(value)} does not name one column`, parameter, options, { columns });
    }
    const taken = indexes.find((index) => columns[index].role !== null);
    if (taken !== undefined) {
      const detail = `${columnName(columns[taken])} is chosen for both ${columns[taken].role} and ${role}`;
      throw new Problem('invalid_sheet', `A column has one role, but ${detail}.`, { columns });
    }
    return take(role, indexes);
  }

  /**
   * A remembered "none" holds only while the columns that it turned down are the same.
   * @param {string} role
   */
  const declined = (role) =>
    JSON.stringify(keys.filter((_, index) => meanings[index]?.role === role).sort());

  /** @param {string} role */
  function decline(role) {
    remember[`${role}Column`] = 'none';
    remember[`${role}Declined`] = declined(role);
    return true;
  }

  /**
   * @param {string} role
   * @param {number[]} indexes
   */
  function take(role, indexes) {
    for (const index of indexes) columns[index].role = role;
    remember[`${role}Column`] = indexes
      .map((index) => (uniquelyHeaded(index) ? headings[index] : columnLetter(index)))
      .join(BETWEEN_NAMES);
    return true;
  }

  /** @param {string} role */
  function applyMemory(role) {
    const value = remembered[`${role}Column`];
    if (value === undefined) return false;
    if (value === 'none') {
      return (remembered[`${role}Declined`] ?? declined(role)) === declined(role) && decline(role);
    }
    const indexes = value
      .split(BETWEEN_NAMES)
      .map((name) =>
        open().find((index) =>
          uniquelyHeaded(index) ? keys[index] === keyOfHeading(name) : columnLetter(index) === name,
        ),
      );
    return indexes.every((index) => index !== undefined) && take(role, indexes);
  }

  /** @param {string} role */
  function candidatesFor(role) {
    let fitting = free().filter((index) => meanings[index]?.role === role);
    const fit = (/** @type {number} */ index) => meanings[index]?.fit ?? 0;
    // An export has columns such as "Paid", which in another sheet might be the fee.
    if (table.exported) fitting = fitting.filter((index) => fit(index) > POSSIBLE);

    // A price for each view beside a CPM is the same price again.
    if (role === 'cpm' && fitting.some((index) => !isPerView(headings[index] ?? '')))
      fitting = fitting.filter((index) => !isPerView(headings[index] ?? ''));
    if (role === 'mustContain') return fitting;
    if (!WEIGHTY.has(role)) return fitting.sort((a, b) => fit(b) - fit(a)).slice(0, 1);

    // A "Payment" column with no amount in it says whether or when the fee is paid.
    const headed = (/** @type {number} */ index) =>
      fit(index) > POSSIBLE && keys[index] !== 'payment';
    fitting = fitting.filter(
      (index) => headed(index) || role === 'extras' || holds(index, isNumber),
    );
    if (
      role === 'currency' &&
      fitting.length === 0 &&
      ['fee', 'feePerVideo'].some((priced) => indexesOf(columns, priced).length > 0)
    ) {
      return open().filter(
        (index) => holds(index, isCurrencyName) && !holds(index, (cell) => !isCurrencyName(cell)),
      );
    }
    const filled = fitting.filter((index) => holds(index, () => true));
    const sure = fitting.filter((index) => fit(index) === SURE);
    if (filled.length === 0) return fitting.slice(0, 1);
    return ['at', 'views'].includes(role) && sure.length === 1 ? sure : filled;
  }

  const unsettled = Object.keys(roles)
    .filter((role) => !applyChoice(role))
    .filter((role) => !applyMemory(role));

  /** @type {{ role: string, indexes: number[] }[]} */
  const doubts = [];
  for (const role of unsettled) {
    const found = role === 'video' ? findVideoColumns(table, open(), meanings) : undefined;
    const indexes = found?.indexes ?? candidatesFor(role);
    const certain =
      found?.certain ??
      (!WEIGHTY.has(role) || (indexes.length === 1 && (meanings[indexes[0]]?.fit ?? 0) > POSSIBLE));
    if (certain) for (const index of indexes) columns[index].role = role;
    else if (indexes.length > 0) doubts.push({ role, indexes });
  }
  if (doubts.length > 0) {
    const { role, indexes } = doubts[0];
    const letters = indexes.map(columnLetter);
    const names = indexes.map((index) => columnName(columns[index])).join(' or ');
    throw question(
      `It is not clear whether ${names} holds ${roles[role]}`,
      `${role}Column`,
      [...letters, role === 'video' ? letters.join(',') : 'none'],
      { columns },
    );
  }
  return { columns, remember };
}
