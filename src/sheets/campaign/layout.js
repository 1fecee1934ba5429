// What each column of a campaign's sheet is, before any row is read.
import { TERM_FIELDS, holdsAmounts, isNumeric, rolesWhere } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { fitsTerm } from '../cells/term-cells.js';
import { holdsPosts, linksToVideo } from '../cells/videos.js';
import { SHEET_ROLES } from '../choices.js';
import { doubt, isMoney, isSettled, mayBeAmount, mostly, withRole } from '../mapping/columns.js';
import { isPerView } from '../mapping/headings.js';
import { proposeMapping } from '../mapping/mapping.js';
import { settleScales } from '../mapping/scales.js';
import { columnName, question, quoted, unreadable, warning } from '../questions.js';
import { studioFileOf, wrongStudioFile } from '../studio.js';
import { hasAccounts, profileIn } from './awaited.js';
import { doubtUnsignedExtras, fitsList, gatherLists } from './list-columns.js';
import { lostColumns } from './lost-columns.js';
import { applyCpmChoice, doubtPrices } from './price-doubts.js';
import { CAMPAIGN_SHEET } from './proposal.js';
import { applyRowAnswers } from './row-answers.js';
import { PATHS } from './row-groups.js';
import { doubtSales, preferClearCommission, rolesRead } from './sales-columns.js';
import { stageReader } from './stages.js';
import { doubtSecondStatus, readStatuses } from './statuses.js';

/** @import { Contents } from '../../collections/collection.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Table } from '../table.js' */

/** Agreed views are left out because their heading often names a time, as in "Views at 2 weeks". */
export const SCALABLE = rolesWhere(
  (term) => (isNumeric(term) || holdsAmounts(term)) && term.role !== 'agreedViews',
).concat('paid');

/** Between two columns for one of these, only the user can choose. */
const WEIGHTY = ['video', 'currency', ...rolesWhere(isNumeric)];
const NAMES = ['creator', 'channel', 'instagram', 'email'];
/** A list of videos may have these too. */
const COUNTS = ['estimatedViews', 'clicks'];

/**
 * @param {Table} table its rows are marked with the user's answers, and its lists are gathered
 * @param {Column[]} columns are given their roles
 * @param {Memory} memory
 * @param {{ stored: Contents, recall?: Recall }} known
 */
export async function layOut(table, columns, memory, { stored, recall }) {
  const confirm = await proposeMapping(table, columns, CAMPAIGN_SHEET, memory, recall);
  applyCpmChoice(columns, memory);
  if (!table.exported)
    for (const check of [preferClearCommission, doubtMisfits, doubtRivals, doubtUnsignedExtras])
      check(columns);
  const answers = applyRowAnswers(table.rows, columns, memory);
  const statuses = readStatuses(table.rows, columns, answers, stored.deals);
  if (!table.exported) {
    doubtPrices(table, columns);
    doubtSales(columns, memory.choices);
    doubtSecondStatus(table.rows, columns);
  }
  const stageOf = stageReader(columns, statuses);
  const hasStatus = withRole(columns, 'status').length > 0;
  // A shortlist has no prices yet, and is still the campaign's sheet once its last row is booked.
  const isShortlist =
    hasStatus &&
    withRole(columns, 'creator').length > 0 &&
    (memory.remembered.proposedDeals || table.rows.some((row) => stageOf(row) === 'proposed'));

  const { cleared, replaced, missing } = lostColumns(table, columns, stored, memory);
  const terms = columns.filter(
    ({ role }) => role && !['video', 'status', 'platform', 'currency'].includes(role),
  );
  /** Names alone make no deals, unless the user has chosen their column. @param {Column} column */
  const isName = ({ role, basis }) =>
    (NAMES.includes(String(role)) ||
      (['id', ...COUNTS].includes(String(role)) && basis === 'proposed')) &&
    basis !== 'remembered' &&
    !memory.choices[`${role}Column`];
  if (cleared.length === 0 && !isShortlist && terms.every(isName))
    for (const column of terms.splice(0)) column.role = null;
  const makesDeals = terms.length + cleared.length > 0;
  if (!makesDeals && withRole(columns, 'video').length === 0)
    throw studioFileOf(table) === 'Totals'
      ? wrongStudioFile('Totals')
      : unreadable('No column holds YouTube video links or ids.');
  settleScales(table, columns, SCALABLE, memory);
  const mapping = confirm(missing);
  const roles = terms.flatMap((column) => rolesRead(column, columns));
  if (makesDeals && hasStatus) roles.push('proposed');
  const fields = [
    ...new Set(roles.flatMap((role) => PATHS.get(role) ?? [])),
    ...cleared,
    ...replaced,
  ];
  return {
    mapping,
    makesDeals,
    fields,
    cleared,
    statuses,
    stageOf,
    gathered: gatherLists(table, columns),
  };
}

/**
 * Takes its role from each column whose cells are not what that needs. Numbers are not dropped unasked.
 * @param {Column[]} columns
 */
function doubtMisfits(columns) {
  const hasPosts = withRole(columns, 'video').some(holdsPosts);
  const canWatch = hasAccounts(columns);
  for (const column of columns.filter((one) => !isSettled(one))) {
    const { role, name, cells } = column;
    const term = TERM_FIELDS.find((field) => field.role === role);
    if (
      term?.section === 'watch' &&
      !canWatch &&
      /live|deadline|tracking|affiliate|utm|code/.test(name)
    )
      column.role = null;
    if (role === 'video' && hasPosts && !holdsPosts(column) && !cells.some(profileIn))
      column.role = null;
    if (
      term ? (fitsList(column, columns) ?? fitsTerm(term, cells)) : role || !mostly(column, isMoney)
    )
      continue;
    column.role = null;
    const figure = cells.find((cell) => mayBeAmount(cell) || linksToVideo(cell));
    if (!figure || column.basis === 'proposed') continue;
    const detail = `The values in ${columnName(column)}, such as ${quoted(figure.text)}, are not what its heading calls for, and are not read. Give it another role, or go on without them?`;
    const answers = [
      { label: 'Go on without them', parameter: 'ignoreColumns', value: column.column },
    ];
    doubt(
      column,
      'misfit',
      null,
      warning('unread_column', { detail, column: column.column, answers }),
    );
  }
}

/**
 * Leaves a role one column, where several documented headings claim it.
 * @param {Column[]} columns
 */
function doubtRivals(columns) {
  const claimants = columns.filter(
    ({ role, suggests, rank }) => rank < Infinity && (role ?? suggests),
  );
  for (const [role, all] of groupBy(claimants, ({ role, suggests }) => String(role ?? suggests))) {
    if (role !== 'video' && CAMPAIGN_SHEET.several.includes(role)) continue;
    // A price for each view beside a CPM is the same price again.
    const rivals = all.filter((one) =>
      role === 'video' ? holdsPosts(one) : one.cells.length > 0 && !isPerView(one.heading),
    );
    /** @param {Column} column */
    const standing = (column) =>
      (isSettled(column) ? 200 : rivals.includes(column) ? 100 : column.cells.length > 0 ? 50 : 0) -
      column.rank;
    const [first, ...rest] = withRole(all, role).sort((a, b) => standing(b) - standing(a));
    if (role !== 'video') for (const column of rest) column.role = null;
    if (
      !WEIGHTY.includes(role) ||
      new Set(rivals.map(({ cells }) => String(cells.map(({ text }) => text)))).size < 2
    )
      continue;
    const letters = rivals.map(({ column }) => column);
    const detail = `It is not clear whether ${rivals.map(columnName).join(' or ')} holds ${SHEET_ROLES[role]}`;
    const asked = question(detail, `${role}Column`, [
      ...letters,
      role === 'video' ? letters.join() : 'none',
    ]);
    if (first?.basis === 'answered') for (const column of rivals) column.basis = 'answered';
    for (const column of rivals)
      if (column !== first || rest.length > 0 || isSettled(column))
        doubt(column, `rival ${rivals.length}`, column.role, asked);
  }
}
