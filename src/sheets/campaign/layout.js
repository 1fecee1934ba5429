// What each column of a campaign's sheet is, before any row is read.
import { TERM_FIELDS, holdsAmounts, isNumeric, rolesWhere } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { Problem } from '../../platform/problems.js';
import { columnName, quoted } from '../cells/naming.js';
import { isWordedFigure } from '../cells/numbers.js';
import { fitsTerm } from '../cells/term-cells.js';
import { holdsPosts } from '../cells/videos.js';
import { SHEET_ROLES } from '../choices.js';
import { isMoney, isNumber, isSettled, mostly, withRole } from '../mapping/columns.js';
import { isPerView } from '../mapping/headings.js';
import { proposeMapping } from '../mapping/mapping.js';
import { settleScales } from '../mapping/scales.js';
import { question, warning } from '../questions.js';
import { studioFileOf, wrongStudioFile } from '../studio.js';
import { profileIn } from './awaited.js';
import { fitsList, gatherLists, unsignedDoubts } from './list-columns.js';
import { lostColumns } from './lost-columns.js';
import { applyCpmChoice, priceDoubts } from './price-doubts.js';
import { CAMPAIGN_SHEET } from './proposal.js';
import { applyRowAnswers, settleStatuses } from './row-answers.js';
import { PATHS } from './row-groups.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Doubt } from '../mapping/mapping.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Table } from '../table.js' */

/** Agreed views are left out because their heading often names a time, as in "Views at 2 weeks". */
const SCALABLE = [
  'paid',
  ...rolesWhere((term) => (isNumeric(term) || holdsAmounts(term)) && term.role !== 'agreedViews'),
];

/** Between two columns for one of these, only the user can choose. */
const WEIGHTY = ['video', 'currency', ...rolesWhere(isNumeric)];

/**
 * @param {Table} table its rows are marked with the user's answers, and its lists are gathered
 * @param {Column[]} columns are given their roles
 * @param {Memory} memory
 * @param {{ stored: Contents, recall?: Recall }} known
 */
export async function layOut(table, columns, memory, { stored, recall }) {
  const confirm = await proposeMapping(table, columns, CAMPAIGN_SHEET, memory, recall);
  applyCpmChoice(columns, memory);
  const doubts = table.exported
    ? []
    : [...misfitDoubts(columns), ...rivalDoubts(table, columns), ...unsignedDoubts(columns)];
  const statuses = settleStatuses(memory);
  applyRowAnswers(table.rows, columns, statuses, memory);
  if (!table.exported) doubts.push(...priceDoubts(table, columns));

  const lost = lostColumns(table, columns, stored, memory);
  const terms = columns.filter(
    ({ role }) => role && role !== 'video' && (PATHS.has(role) || role.startsWith('paid')),
  );
  // Names alone do not make deals.
  if (
    lost.cleared.length === 0 &&
    terms.every((column) => isName(column) && !isChosenName(column, memory))
  )
    for (const column of terms.splice(0)) column.role = null;
  const makesDeals = terms.length + lost.cleared.length > 0;
  if (!makesDeals && withRole(columns, 'video').length === 0) throw noVideoColumn(table);
  doubts.push(
    ...lost.doubts,
    ...settleScales(table, columns, ({ role }) => SCALABLE.includes(String(role)), memory),
  );
  return {
    mapping: confirm(doubts),
    makesDeals,
    fields: [
      ...new Set(terms.flatMap(({ role }) => PATHS.get(String(role)) ?? [])),
      ...lost.cleared,
    ],
    cleared: lost.cleared,
    statuses,
    ...gatherLists(table, columns),
  };
}

/** @param {Column} column */
const isName = ({ role, basis }) =>
  ['creator', 'channel', 'instagram'].includes(String(role)) ||
  (role === 'id' && basis === 'proposed');

/** @type {(column: Column, memory: Memory) => boolean} */
const isChosenName = (column, { choices }) =>
  isSettled(column) && (column.basis === 'remembered' || `${column.role}Column` in choices);

/**
 * Takes its role from each column whose cells are not what that needs. Numbers are not dropped unasked.
 * @param {Column[]} columns
 * @returns {Doubt[]}
 */
function misfitDoubts(columns) {
  const hasAccounts =
    columns.some(({ role }) => role === 'channel' || role === 'instagram') ||
    columns.some(
      (column) =>
        ['video', 'creator'].includes(String(column.role)) && column.cells.some(profileIn),
    );
  const hasPosts = withRole(columns, 'video').some(holdsPosts);
  /** @param {Column} column */
  function isOutOfPlace(column) {
    const { role, heading, cells } = column;
    if (role === 'video') return hasPosts && !holdsPosts(column) && !cells.some(profileIn);
    return (
      !hasAccounts &&
      /^(?:publishBy|mustContain)$/.test(String(role)) &&
      /live|deadline|tracking|affiliate|utm|code/i.test(heading ?? '')
    );
  }
  return columns.flatMap((column) => {
    const { role, cells, name } = column;
    const term = TERM_FIELDS.find((field) => field.role === role);
    if (isSettled(column)) return [];
    if (isOutOfPlace(column)) column.role = null;
    const isMisfit = term
      ? !(fitsList(column, columns) ?? fitsTerm(term, cells))
      : !role && mostly(column, isMoney);
    if (!isMisfit) return [];
    column.role = null;
    const figure = cells.find(
      (cell) => isNumber(cell) || isWordedFigure(cell) || /^net ?\d/i.test(cell.text),
    );
    if (!figure || column.basis === 'proposed') return [];
    const detail = `The numbers in ${columnName(column)}, such as ${quoted(figure.text)}, are not what its heading calls for, and are not read. Give it another role, or go on without them?`;
    const answers = [
      { label: 'Go on without them', parameter: 'ignoreColumns', value: column.column },
    ];
    return {
      columns: [column],
      key: `misfit ${name}`,
      question: warning('unread_column', { detail, column: column.column, answers }),
    };
  });
}

/**
 * Leaves each role one column, where it can have only one.
 * @param {Table} table
 * @param {Column[]} columns
 * @returns {Doubt[]}
 */
function rivalDoubts({ rows }, columns) {
  const claimants = columns.filter(
    ({ role, suggests, rank }) => role ?? (rank < Infinity && suggests),
  );
  return [...groupBy(claimants, ({ role, suggests }) => String(role ?? suggests))].flatMap(
    ([role, all]) => {
      if (all.length < 2 || (CAMPAIGN_SHEET.several.includes(role) && role !== 'video')) return [];
      // A price for each view beside a CPM is the same price again.
      const filled = all.filter(
        ({ cells, heading }) =>
          cells.length > 0 && (!isPerView(heading) || all.every((one) => isPerView(one.heading))),
      );
      const rivals =
        role === 'video' ? filled.filter((one) => one.rank < Infinity && holdsPosts(one)) : filled;
      const [first] = withRole(all, role).sort(
        (a, b) =>
          Number(isSettled(b)) - Number(isSettled(a)) ||
          Number(rivals.includes(b)) - Number(rivals.includes(a)) ||
          a.rank - b.rank,
      );
      if (role !== 'video') for (const column of all) if (column !== first) column.role = null;
      const differ = rows.some(({ cells }) =>
        rivals.some(
          ({ index }) => cells[index] && cells[index]?.text !== cells[rivals[0].index]?.text,
        ),
      );
      if (!WEIGHTY.includes(role) || !differ) return [];
      const letters = rivals.map(({ column }) => column);
      const detail = `It is not clear whether ${rivals.map(columnName).join(' or ')} holds ${SHEET_ROLES[role]}`;
      const options = [...letters, role === 'video' ? letters.join() : 'none'];
      return {
        columns: rivals,
        key: `rivals ${rivals.map(({ name }) => name).sort()}`,
        question: question(detail, `${role}Column`, options),
      };
    },
  );
}

/** @param {Table} table */
function noVideoColumn(table) {
  if (studioFileOf(table) === 'Totals') return wrongStudioFile('Totals');
  const reason = 'No column holds YouTube video links or ids.';
  return new Problem('invalid_sheet', `${reason} Nothing was stored.`, { reason });
}
