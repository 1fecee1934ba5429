// What is remembered of a set of headings: by each campaign for itself, and for all campaigns.
import { digest } from '../answers.js';
import { isSettled } from './columns.js';

/** @import { NewMapping, StoredMapping } from '../../collections/mapping-queries.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Column, Scale } from './columns.js' */

/** @typedef {(wanted: Omit<NewMapping, 'mapping'>) => Promise<{ same?: StoredMapping, others: StoredMapping[] }>} Recall */

/**
 * What a person has said of some columns, and the keys of the doubts that this settled.
 * @typedef {{ columns: { name: string, role: string | null, scale?: Scale }[], settled: string[] }} Mapping
 */

const MOST_SETTLED = 50;

/** @type {(mapping: object | undefined, column: Column) => Mapping['columns'][0] | undefined} */
const entryIn = (mapping, { name }) =>
  /** @type {Mapping} */ (mapping)?.columns.find((entry) => entry.name === name);

/** @param {Mapping['columns'][0]} entry */
const meaningOf = ({ name, role, scale }) => JSON.stringify([name, role, scale?.factor ?? 1]);

/** @param {Mapping} [mapping] */
const versionOf = (mapping) =>
  mapping && digest(JSON.stringify([mapping.columns.map(meaningOf).sort(), mapping.settled]));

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
  const shared = /** @type {Mapping | undefined} */ (same?.mapping);
  /** @type {(Mapping & { id: string, seen?: string }) | undefined} */
  const last = remembered.mapping && JSON.parse(remembered.mapping);
  const own = last?.id === id ? last : undefined;
  const news = own?.seen === versionOf(shared) ? undefined : shared;

  /** @type {Column[]} */
  const overruled = [];
  for (const column of columns) {
    const before = entryIn(last, column);
    const entry =
      entryIn(news, column) ?? (own || column.basis === 'documented' ? before : undefined);
    if (!entry) continue;
    Object.assign(column, { role: entry.role, scale: entry.scale, basis: 'remembered' });
    if (before && meaningOf(before) !== meaningOf(entry)) overruled.push(column);
  }
  const settled = new Set([...(own?.settled ?? []), ...(shared?.settled ?? [])]);

  /** @type {(some: Column[]) => Mapping} */
  const mappingOf = (some) => ({
    columns: some.filter(isSettled).map(({ name, role, scale }) => ({ name, role, scale })),
    settled: [...settled].slice(-MOST_SETTLED).sort(),
  });

  return {
    /** The columns that the campaign read otherwise last time. */
    overruled,
    settled,

    /** What a column's heading was in another set. @param {Column} column */
    hintFor: (column) =>
      [last, ...others.map(({ mapping }) => mapping)]
        .map((mapping) => (column.heading ? entryIn(mapping, column) : undefined))
        .find(Boolean),

    /**
     * Notes the campaign's own mapping, and gives the one for all campaigns if that is new.
     * @param {Column[]} doubted the columns that doubts were raised about
     * @param {Column[]} open those that are still to be confirmed
     * @returns {NewMapping | undefined}
     */
    keep(doubted, open) {
      const mine = mappingOf(columns.filter((column) => !open.includes(column)));
      const strange = present.filter(({ rank }) => rank === Infinity);
      // What one campaign says in place of documented headings alone is its own affair.
      const mapping = strange.length > 0 ? mine : mappingOf(doubted);
      const isWhole = open.length === 0 && strange.every((one) => one.heading && isSettled(one));
      const isOld =
        versionOf(mapping) === versionOf(shared) || (shared && versionOf(mine) === versionOf(own));
      const isShared = isWhole && !isOld && mapping.columns.length > 0;
      const seen = versionOf(isShared ? mapping : shared);
      // A list of links is not the campaign's sheet.
      remember.mapping =
        present.length > 1 ? JSON.stringify({ ...mine, id, seen }) : remembered.mapping;
      return isShared ? { id, kind, mapping } : undefined;
    },
  };
}
