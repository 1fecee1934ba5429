// What is remembered of a set of headings: by each campaign for itself, and for all campaigns.
import { digest } from '../answers.js';
import { COMMISSIONS } from '../cells/commission-cells.js';
import { isNumber, isSettled, mostly } from './columns.js';

/** @import { NewMapping, StoredMapping } from '../../collections/mapping-queries.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column } from './columns.js' */

/** @typedef {(wanted: Omit<NewMapping, 'mapping'>) => Promise<{ same?: StoredMapping, others: StoredMapping[] }>} Recall */
/** @typedef {Pick<Column, 'name' | 'role' | 'scale' | 'doubts'>} Entry what a person has said of a column */

/** The doubt about a column that was confirmed while it had no cells to show what it holds. */
export const EMPTY = 'empty';

/** What is said of these has its own questions, which come back if the prices beside them change. */
const SECOND_PRICES = ['cpm', 'feePerVideo'];

/** @type {(entries: unknown, column: Column) => Entry | undefined} */
const entryIn = (entries, { name }) =>
  /** @type {Entry[]} */ (entries)?.find((entry) => entry.name === name);

/** @param {Pick<Entry, 'role' | 'scale'>} entry */
const meaningOf = ({ role, scale }) => `${role} ${scale?.factor ?? 1}`;

/** @param {Entry[]} [entries] */
const versionOf = (entries) =>
  entries &&
  digest(String(entries.map((entry) => [entry.name, meaningOf(entry), entry.doubts]).sort()));

/**
 * Gives columns their remembered roles. A campaign keeps to its own until the shared ones change.
 * @param {Column[]} columns are changed
 * @param {string} kind
 * @param {Memory} memory
 * @param {Recall} [recall]
 */
export async function recallMapping(columns, kind, { remembered, remember }, recall) {
  const present = columns.filter(({ heading, cells }) => heading || cells.length > 0);
  const id = digest(JSON.stringify([kind, present.map(({ name }) => name).sort()]));
  const { same, others = [] } = (await recall?.({ id, kind })) ?? {};
  const shared = /** @type {Entry[] | undefined} */ (same?.mapping);
  /** @type {{ id?: string, seen?: string, entries?: Entry[] }} */
  const last = JSON.parse(remembered.mapping ?? '{}');
  const own = last.id === id ? last : {};
  const news = own.seen === versionOf(shared) ? undefined : shared;

  /** @type {Map<Column, Pick<Entry, 'role' | 'scale'>>} */
  const expected = new Map();
  for (const column of columns) {
    const before = entryIn(last.entries, column);
    const entry = entryIn(news, column) ?? (own.id || column.rank < Infinity ? before : undefined);
    // Nobody could tell what a column was for while it was empty.
    if (!entry || (entry.doubts.includes(EMPTY) && mostly(column, isNumber))) continue;
    const isCarried = entry === before && !own.id && !SECOND_PRICES.includes(String(column.role));
    // A scale that nothing in the sheet suggests may be the other campaign's alone.
    const other = isCarried
      ? { ...entry, role: column.role }
      : (before ?? { ...entry, scale: entry.scale?.hint ? entry.scale : undefined });
    if (meaningOf(other) !== meaningOf(entry)) expected.set(column, other);
    Object.assign(column, structuredClone(entry), { basis: 'remembered' });
  }

  return {
    /** The columns that an answer about another sheet reads otherwise than this campaign would. */
    overruled: () =>
      [...expected].filter(
        ([column, other]) =>
          column.basis === 'remembered' && meaningOf(column) !== meaningOf(other),
      ),

    /** What a column's heading was in another set. @param {Column} column */
    hintFor(column) {
      if (!column.heading) return undefined;
      // The same heading stands over rates in one campaign, and over worked-out amounts in another.
      const goesByCells = COMMISSIONS.includes(String(column.suggests));
      const hint =
        entryIn(last.entries, column) ??
        others
          .map(({ mapping }) => entryIn(mapping, column))
          .find((entry) => entry && (entry.role || !goesByCells));
      return hint?.role && hint.doubts.includes(EMPTY) ? undefined : hint;
    },

    /** Notes the campaign's own mapping, and gives the one for all campaigns if that is new. */
    keep() {
      for (const column of columns) {
        const { role, suggests, heading, cells, doubts } = column;
        const isNew = !entryIn(shared, column) && !entryIn(own.entries, column);
        if (isNew && heading && !role && suggests === undefined && cells.length === 0)
          doubts.push(EMPTY);
      }
      const entries = columns
        .filter((column) => isSettled(column) && column.questions.length === 0)
        .map(({ name, role, scale, doubts }) => ({ name, role, scale, doubts }));
      const strange = present.filter(({ rank }) => rank === Infinity);
      // What one campaign says in place of documented headings alone is its own affair.
      const mapping = entries.filter(({ doubts }) => strange.length + doubts.length > 0);
      const isWhole =
        columns.every((one) => one.basis !== 'proposed' && one.questions.length === 0) &&
        strange.every((one) => one.heading);
      const isOld =
        shared &&
        (versionOf(mapping) === versionOf(shared) || versionOf(entries) === versionOf(own.entries));
      const isShared = isWhole && !isOld && mapping.length > 0;
      const seen = versionOf(isShared ? mapping : shared);
      // A list of links is not the campaign's sheet.
      remember.mapping =
        present.length > 1 ? JSON.stringify({ id, seen, entries }) : remembered.mapping;
      return isShared ? { id, kind, mapping } : undefined;
    },
  };
}
