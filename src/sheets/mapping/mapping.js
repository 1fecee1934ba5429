// One mapping of columns to roles is proposed, confirmed once, and remembered for its set of headings.
import { firstFew } from '../../platform/text.js';
import { accepts } from '../answers.js';
import { holdsIds } from '../cells/videos.js';
import { accepting, columnName, warning } from '../questions.js';
import { chosenRoles, rolesOfFormat2 } from './chosen-roles.js';
import { countsRows, isNumber, withRole } from './columns.js';
import { recallMapping } from './remembered.js';

/** @import { Memory } from '../answers.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Question } from '../questions.js' */
/** @import { Table } from '../table.js' */
/** @import { Column } from './columns.js' */
/** @import { Listed } from './headings.js' */
/** @import { Recall } from './remembered.js' */
/** @import { Synonyms } from './synonyms.js' */

/**
 * @typedef {object} SheetKind
 * @property {string} name
 * @property {Record<string, string>} roles what the column of each holds
 * @property {string[]} several the roles that more than one column can have
 * @property {(heading: string, exported?: boolean) => Listed | undefined} listed
 * @property {Synonyms} synonyms
 * @property {(table: Table, open: Column[], give: Give, columns: Column[]) => void} guess proposes roles for the `open` columns
 */

/** @typedef {(column: Column, role: string | null | undefined) => boolean} Give proposes a role, unless it is taken */

const FIGURE = /\p{Sc}|^\P{L}{0,3}\p{Nd}|\p{Nd}{3}|\d[.,]\d|\d ?k\b|\b(?:flat|fee|net|cpm) \d/iu;
const ADDRESS = /^[\w.+-]*@[a-z_][\w.-]*$|[a-z]\.[a-z]+\//i;

/** A title may have a small number, or a year after two words. @param {Cell} cell */
const mayBeFigure = (cell) =>
  isNumber(cell) ||
  (FIGURE.test(cell.text.replace(/(?<=\p{L} \S{1,30} )20\d\d\b/gu, '')) &&
    !ADDRESS.test(cell.text) &&
    !holdsIds(cell));

/** Naming a column for one of these adds it to those that have the role. */
const GATHERED = ['extras', 'bonuses'];

const CONFIRMING = accepting('The columns are right', 'columns');

/**
 * Gives each column the role that is chosen, remembered, documented or proposed, in that order.
 * @param {Table} table
 * @param {Column[]} columns are changed
 * @param {SheetKind} kind
 * @param {Memory} memory
 * @param {Recall} [recall]
 */
export async function proposeMapping(table, columns, kind, memory, recall) {
  const { choices, remembered, ask } = memory;
  const { overruled, hintFor, keep } = await recallMapping(columns, kind.name, memory, recall);
  /** @param {string | null | undefined} role */
  const isDeclined = (role) => choices[`${role}Column`]?.toLowerCase() === 'none';

  for (const roles of [rolesOfFormat2(columns, remembered), chosenRoles(columns, kind, choices)]) {
    const taken = [...roles.values()].filter((role) => role && !GATHERED.includes(role));
    for (const column of columns) {
      if (roles.has(column) || taken.includes(column.role) || isDeclined(column.role))
        Object.assign(column, { role: roles.get(column) ?? null, basis: 'answered' });
    }
  }

  /** @type {Give} */
  function give(column, role) {
    if (isDeclined(role)) column.basis = 'answered';
    const isTaken = kind.several.includes(String(role))
      ? choices[`${role}Column`]
      : withRole(columns, role ?? null)[0];
    if (role && !isTaken && column.basis === 'proposed') column.role = role;
    return column.role !== null;
  }
  const proposed = columns.filter(({ basis }) => basis === 'proposed');
  for (const column of proposed) give(column, hintFor(column)?.role);
  kind.guess(
    table,
    proposed.filter((column) => !hintFor(column)),
    give,
    columns,
  );

  /**
   * Asks the one question about columns, if there is one.
   * @param {Question[]} [more] about the columns that the sheet lacks
   * @returns the mapping to remember for every campaign, if that is new
   */
  return function confirm(more = []) {
    for (const [column, other] of overruled())
      column.questions.push(questionOfOverruled(column, other, kind));
    const isPlain = isPlainList(columns);
    // Whether a CPM is paid is a matter of the contract, which confirming the columns does not settle.
    const apart = columns.flatMap(({ questions }) =>
      questions.filter(({ code }) => code === 'cpm'),
    );
    const doubts = columns
      .flatMap(({ questions }) => questions)
      .filter((one) => !apart.includes(one));
    const unknown = columns.filter(
      ({ basis, rank }) => basis === 'proposed' && rank === Infinity && !isPlain,
    );
    if (accepts(choices, 'columns')) {
      for (const column of columns.filter(
        (one) => unknown.includes(one) || one.questions.length > 0,
      )) {
        column.questions = column.questions.filter((one) => apart.includes(one));
        if (column.questions.length === 0) column.basis = 'answered';
      }
    } else if (unknown.length + doubts.length + more.length > 0)
      ask(questionAbout(unknown, [...new Set(doubts), ...more], kind));
    apart.forEach(ask);
    return keep();
  };
}

/**
 * Whether no amount can rest on a proposal: there are no numbers, and only the links were guessed at.
 * @param {Column[]} columns
 */
function isPlainList(columns) {
  if (columns.some((column) => column.cells.some(mayBeFigure) && !countsRows(column))) return false;
  const guessed = columns.some(({ basis, role }) => basis === 'proposed' && role);
  const read = columns.filter(({ role, heading }) => role && (heading || role !== 'video'));
  return !guessed || read.length === 0 || (read.length === 1 && read[0].role === 'video');
}

/** @type {(column: Column, other: Pick<Column, 'role' | 'scale'>, kind: SheetKind) => Question} */
function questionOfOverruled(column, other, { roles }) {
  const [now, otherwise] = [column, other].map(
    ({ role, scale: { factor = 1 } = {} }) =>
      `${roles[String(role)] ?? 'having no role'}${factor === 1 ? '' : `, times ${factor}`}`,
  );
  const [parameter, value] =
    column.role === other.role
      ? ['scale', `${column.column}:${other.scale?.factor ?? 1}`]
      : [other.role ? `${other.role}Column` : 'ignoreColumns', column.column];
  return warning('columns', {
    detail: `By an answer that was given for another sheet, ${columnName(column)} is read as ${now}, and not as ${otherwise}.`,
    answers: [CONFIRMING, { label: `Read ${column.column} as ${otherwise}`, parameter, value }],
  });
}

/** @type {(unknown: Column[], doubts: Question[], kind: SheetKind) => Question} */
function questionAbout(unknown, doubts, { roles }) {
  const flag = 'its columns were read as proposed, and nobody has confirmed that';
  if (unknown.length === 0 && doubts.length === 1) return { flag, deals: 'all', ...doubts[0] };
  const proposals = unknown
    .toSorted((a, b) => Number(!a.role) - Number(!b.role))
    .map((column) => `${columnName(column)} as ${roles[String(column.role)] ?? 'having no role'}`);
  const opening = unknown.length > 0 ? [`The proposal reads ${firstFew(proposals, 8)}.`] : [];
  const isMissing = unknown.length === 0 && doubts.every(({ code }) => code === 'missing_column');
  return warning(isMissing ? 'missing_column' : 'columns', {
    detail: [...opening, ...doubts.map(({ detail }) => detail), 'Are the columns right?'].join(' '),
    flag,
    deals: 'all',
    required: doubts.some(({ required }) => required) || undefined,
    answers: [...new Set([CONFIRMING, ...doubts.flatMap(({ answers }) => answers)])],
  });
}
