import { faultsOf } from '../../deals/term-faults.js';
import { PRICE_FIELDS, TERM_FIELDS, setTerm } from '../../deals/term-fields.js';
import { MAX_DEAL_VIDEOS, MAX_PAIRS } from '../../deals/terms.js';
import { MAIN_NETWORK, networkOf } from '../../networks/networks.js';
import { sumAmounts } from '../../platform/money.js';
import { nameKey } from '../../platform/text.js';
import { COMMISSIONS } from '../cells/commission-cells.js';
import { indexesOf } from '../mapping/columns.js';
import { columnName, question } from '../questions.js';
import { awaitedTerms } from './awaited.js';
import { figuresOf, withoutFigures } from './figures.js';
import { paidIn } from './payments.js';
import { OPTIONAL, POOLED } from './rows.js';
import { columnGiving } from './sales-columns.js';
import { stageOfDeal } from './stages.js';

/** @import { DraftTerms } from '../../deals/terms.js' */
/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { SheetEntry } from './merge.js' */
/** @import { Line, TermValue } from './rows.js' */

/** Where in a deal each role's value goes. */
export const PATHS = new Map(TERM_FIELDS.map(({ role, path }) => [role, path]));

/** The term that a role gives, or gives a part of. @param {string} role */
const termOf = (role) => PATHS.get(role)?.split('/')[0] ?? role;

/** @param {TermValue} value */
const comparable = (value) =>
  nameKey(typeof value === 'object' ? JSON.stringify(value) : String(value));

/**
 * Rows are one deal when they share an id or a merged cell of its price. Any other row is its own.
 * @param {Line[]} lines
 */
export function groupLines(lines) {
  /** @type {Map<unknown, Line[]>} by deal id and by row number */
  const known = new Map();
  /** @type {Line[][]} */
  const groups = [];
  for (const line of lines) {
    const { id } = line.values;
    const group = known.get(line.joins) ?? known.get(id) ?? [];
    if (group.length === 0) groups.push(group);
    group.push(line);
    known.set(line.row, group);
    if (id !== undefined) known.set(id, group);
    if (line.joins !== undefined && !known.has(line.joins)) {
      line.errors.push({
        row: line.row,
        value: null,
        reason: `its price is merged with row ${line.joins}, which is left out; give it its own`,
      });
    }
  }
  return groups;
}

/**
 * Whether each row has a fee of its own, for a post on one of several networks. Those add up.
 * @param {Line[]} group
 */
function isBundle(group) {
  if (group.length > MAX_PAIRS) return false;
  const fees = group.flatMap(({ values }) => (values.fee === undefined ? [] : Number(values.fee)));
  const kinds = group.map(({ videos: [video], awaits }) =>
    video ? networkOf(video).name : (awaits?.[0]?.format ?? MAIN_NETWORK.name),
  );
  const isOneTheTotal = sumAmounts(fees).eq(2 * Math.max(...fees));
  return new Set(kinds).size > 1 && new Set(fees).size === fees.length && !isOneTheTotal;
}

/**
 * Whether a client's price looks like the whole deal's, though each row has a fee of its own.
 * @param {Line[]} group
 */
function isRepeatedBesideOwnFees(group) {
  /** @param {string} role */
  const countDistinct = (role) =>
    new Set(group.map(({ values }) => values[role]).filter((value) => value !== undefined)).size;
  return countDistinct('clientPrice') === 1 && countDistinct('fee') > 1;
}

/**
 * The deal that some rows make, and what is wrong with them.
 * @param {Line[]} group
 * @param {Column[]} columns
 * @param {{ repeated: string | undefined, ask: Memory['ask'] }} answers
 * @returns {{ entry: SheetEntry, errors: BadEntry[] }}
 */
export function toEntry(group, columns, { repeated, ask }) {
  const errors = group.flatMap((line) => line.errors);
  /** @type {Map<string, { value: TermValue, row: number }>} */
  const values = new Map(figuresOf(group, columns, { repeated, ask }));
  /** @param {string} role one that a row has a value for */
  const columnOf = (role) => /** @type {Column} */ (columnGiving(columns, role));
  /** @type {Map<string, string>} */
  const starts = new Map();
  /** @type {string[]} */
  const free = [];

  /**
   * The fault of an optional term only leaves it out.
   * @type {(role: string | null | undefined, fault: BadEntry) => void}
   */
  const refuse = (role, fault) => {
    if (!role || !OPTIONAL.includes(role)) return void errors.push(fault);
    const line = group.find(({ row }) => row === fault.row) ?? group[0];
    (line.unwatched ??= []).push({
      role,
      index: columnOf(role).index,
      reason: fault.reason,
    });
    unwatched.add(role);
  };
  /** @type {Set<string>} */
  const unwatched = new Set();

  for (const {
    row,
    videos,
    values: { startsAt, makeGoods, ...own },
  } of group.filter(({ extra }) => !extra)) {
    if (makeGoods) free.push(...videos);
    if (startsAt !== undefined) {
      for (const video of videos) starts.set(video, new Date(Number(startsAt)).toISOString());
    }
    for (const [role, value] of Object.entries(withoutFigures(own))) {
      const earlier = values.get(role);
      if (!earlier) {
        values.set(role, { value, row });
        continue;
      }
      const column = columnOf(role);
      // One answer is for all columns, and the one that adds up the fees would double this.
      const wouldDouble = role === 'clientPrice' && isRepeatedBesideOwnFees(group);
      const needsNoAnswer = wouldDouble || (role === 'fee' && isBundle(group));
      if (POOLED.includes(role) && !repeated && !needsNoAnswer) {
        const detail = `Rows ${earlier.row} and ${row} are one deal, and both have a value in ${columnName(column)}, which could count once or add up`;
        ask(question(detail, 'repeated', ['once', 'sum']));
      }
      if (wouldDouble && repeated !== 'once') {
        const reason = `the rows of this deal have different fees and the same value in ${columnName(column)}; give the client’s price for the whole deal on its first row alone`;
        refuse(role, { row, column: column.column, value, reason });
      } else if (POOLED.includes(role) && repeated !== 'once') {
        earlier.value = Array.isArray(earlier.value)
          ? [...earlier.value, .../** @type {object[]} */ (value)]
          : sumAmounts([Number(earlier.value), Number(value)]).toNumber();
      } else if (comparable(value) !== comparable(earlier.value)) {
        const reason = `row ${earlier.row} is the same deal and has another value in ${columnName(column)}`;
        refuse(role, { row, column: column.column, value, reason });
      }
    }
  }

  /** @type {DraftTerms} */
  const terms = { videos: [...new Set(group.flatMap((line) => line.videos))] };
  for (const [role, { value }] of values) setTerm(terms, String(PATHS.get(role)), value);
  const charged = group.flatMap(({ extra }) =>
    extra ? { label: extra.label, amount: extra.amount } : [],
  );
  if (charged.length > 0) terms.extras = [...(terms.extras ?? []), ...charged];
  // Too many videos is a fault already, and checking each start against them all would be slow.
  if (starts.size > 0 && terms.videos.length <= MAX_DEAL_VIDEOS)
    terms.startsAt = Object.fromEntries(starts);
  if (free.length > 0) terms.makeGoods = terms.videos.filter((video) => free.includes(video));

  for (const { path, value, reason } of faultsOf(terms)) {
    // A note alone may go with an agreed amount that is stored; the merge checks that.
    if (
      path === 'agreed' &&
      !['agreedViews', 'agreedOwed'].every((role) => indexesOf(columns, role).length)
    )
      continue;
    const role = TERM_FIELDS.find((field) => `${path}/`.startsWith(`${field.path}/`))?.role;
    const column = role ? columnGiving(columns, role) : undefined;
    const row = values.get(role ?? '')?.row ?? group[0].row;
    refuse(column && role, { row, column: column?.column, value, reason });
  }
  for (const role of unwatched) delete terms[/** @type {keyof DraftTerms} */ (role)];

  const rows = group.map((line) => line.row);
  if (errors.length > 0) return { entry: { rows, kind: 'invalid', terms }, errors };
  if (group[0].label) return { entry: { rows, kind: 'label', terms }, errors };
  const paid = paidIn(group, repeated);
  const stage = stageOfDeal(group);
  if (stage === 'proposed') terms.proposed = true;
  const bare = Object.keys(terms).length === 1 && terms.videos.length > 0 && !paid;
  if (bare) return { entry: { rows, kind: 'videos', terms }, errors };

  /** @type {Partial<DraftTerms>} */
  const implied =
    terms.deliverables || terms.expectedVideos ? {} : awaitedTerms(group, terms.videos);
  for (const { accounts } of group.toReversed()) Object.assign(implied, accounts);
  Object.assign(terms, implied);
  const unread = group
    .flatMap((line) => line.unwatched ?? [])
    .map(({ role }) => (COMMISSIONS.includes(role) ? 'commission' : role))
    .filter((name) => !(name in terms));
  if (group[0].hasOpenPrice) unread.push(...PRICE_FIELDS.map(({ role }) => termOf(role)));
  // A blank or unknown status books nothing that is proposed.
  if (!stage) unread.push('proposed');
  // They find the row's stored deal. `guardStages` decides whether it keeps them.
  const former = group.flatMap(({ formerVideos }) => formerVideos ?? []);
  if (former.length > 0) terms.videos = [...new Set([...terms.videos, ...former])];
  return {
    entry: {
      rows,
      kind: 'deal',
      terms,
      unread,
      hasNoStatus: group[0].hasNoStatus,
      denied: group.flatMap(({ denied = [] }) => denied.map(termOf)),
      implied: Object.keys(implied),
      paid,
      emails: group.flatMap(({ email }) => email ?? []),
    },
    errors,
  };
}
