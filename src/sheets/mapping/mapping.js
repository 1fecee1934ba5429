// One mapping of columns to roles is proposed, confirmed once, and remembered for its set of headings.
import { accepts } from '../answers.js';
import { columnName } from '../cells/naming.js';
import { holdsIds } from '../cells/videos.js';
import { accepting, warning } from '../questions.js';
import { chosenRoles, rolesOfFormat2 } from './chosen-roles.js';
import { countsRows, isSettled, withRole } from './columns.js';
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

/**
 * Something in the cells that a heading does not settle. An answer about one of its columns does, and
 * is remembered by its `key`. One with no key is open until it is no longer raised.
 * @typedef {{ question: Question, columns: Column[], key?: string }} Doubt
 */

const FIGURE = /\p{Sc}|^\P{L}{0,3}\p{Nd}|(?<!\d)(?!20\d\d\b)\p{Nd}{3}|\d[.,]\d|\d ?k\b/u;

/** @param {Cell} cell */
export const mayBeFigure = (cell) =>
  FIGURE.test(cell.text) && !/@|[a-z]\.[a-z]+\//i.test(cell.text) && !holdsIds(cell);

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
  const { overruled, settled, hintFor, keep } = await recallMapping(
    columns,
    kind.name,
    memory,
    recall,
  );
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
   * @param {Doubt[]} doubts
   * @returns the mapping to remember for every campaign, if that is new
   */
  return function confirm(doubts) {
    const unseen = overruled.filter(({ basis }) => basis !== 'answered');
    const isAccepted = accepts(choices, 'columns');
    const open = [...overruledDoubts(unseen), ...doubts].filter(({ key, columns: about }) => {
      const isAnswered =
        key && (settled.has(key) || about.some(({ basis }) => basis === 'answered'));
      if (!isAnswered && !isAccepted) return true;
      if (key) settled.add(key);
      for (const column of about) if (!isSettled(column)) column.basis = 'answered';
      return false;
    });
    const unknown = isPlainList(columns) ? [] : columns.filter(({ basis }) => basis === 'proposed');
    if (isAccepted) for (const column of unknown.splice(0)) column.basis = 'answered';
    if (unknown.length + open.length > 0) ask(questionAbout(unknown, open, kind));

    /** @param {Doubt[]} some */
    const columnsIn = (some) => [...new Set(some.flatMap((doubt) => doubt.columns))];
    return keep(columnsIn(doubts.filter(({ key }) => key)), [...unknown, ...columnsIn(open)]);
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

/** @type {(columns: Column[]) => Doubt[]} */
function overruledDoubts(columns) {
  if (columns.length === 0) return [];
  const names = columns.slice(0, 5).map(columnName).join(' and ');
  const detail = `Another campaign has since confirmed these headings otherwise, which changes how ${names} is read.`;
  return [{ columns, question: warning('columns', { detail, answers: [CONFIRMING] }) }];
}

/** @type {(unknown: Column[], doubts: Doubt[], kind: SheetKind) => Question} */
function questionAbout(unknown, doubts, { roles }) {
  const flag = 'its columns were read as proposed, and nobody has confirmed that';
  const own = doubts.map(({ question }) => question);
  if (unknown.length === 0 && own.length === 1) return { flag, deals: 'all', ...own[0] };
  const proposed = unknown.flatMap((column) =>
    column.role ? `${columnName(column)} as ${roles[column.role]}` : [],
  );
  const rest =
    proposed.length < unknown.length
      ? [`no role for ${proposed.length > 0 ? 'the others' : 'them'}`]
      : [];
  const opening =
    unknown.length > 0 &&
    `Some headings are not documented ones. The proposal has ${[...proposed.slice(0, 12), ...rest].join(', ')}.`;
  return warning('columns', {
    detail: [opening, ...own.map(({ detail }) => detail), 'Are the columns read rightly?']
      .filter(Boolean)
      .join(' '),
    flag,
    deals: 'all',
    required: own.some(({ required }) => required) || undefined,
    answers: [
      CONFIRMING,
      ...own.flatMap(({ answers }) => answers).filter((one) => one !== CONFIRMING),
    ],
  });
}
