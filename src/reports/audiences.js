// Takes out of a report or a statement what its reader may not see.
import { isDeepStrictEqual } from 'node:util';
import { atClientPrices } from '../deals/cost.js';
import { standingAtClientPrices } from '../deals/standing.js';
import { FIELDS, STATEMENT } from './audience-fields.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Report } from './report.js' */

/**
 * Whom a report is made for, and whether with its costs. A client may be shown its own `prices` in
 * their place, and its `sales`.
 * @typedef {{ audience: 'team' | 'client', costs: boolean, prices?: boolean, sales?: boolean }} Reader
 */

/**
 * Which readers see each group of fields.
 * @satisfies {Record<string, (reader: Reader) => unknown>}
 */
const GROUPS = {
  delivery: () => true,
  teamDelivery: ({ audience }) => audience === 'team',
  /** Amounts and rates, which are worked out from the client's prices for a reader of those. */
  amounts: seesAmounts,
  /** What tells how the creators' prices are made. */
  costs: ({ costs }) => costs,
  sales: ({ sales }) => sales,
  returns: (reader) => seesAmounts(reader) && reader.sales,
  commission: ({ costs, sales }) => costs && sales,
};

/** @typedef {keyof typeof GROUPS} Group */

/**
 * Its sales are the client's own affair, unless the creator is paid on them.
 * @template {{ campaign: object, deal: { commission?: object }, payments: object[], settlements: object[] }} Records
 * @param {Records} records
 */
export function shownToCreator(records) {
  const deal = records.deal.commission ? records.deal : { ...records.deal, sales: null };
  return /** @type {Records} */ (picker(STATEMENT)({ ...records, deal }));
}

/**
 * Whether a reader is shown what deals cost, at either price.
 * @param {Reader} reader
 */
export function seesAmounts({ costs, prices = false }) {
  return costs || prices;
}

/** @param {Reader} reader */
const seesEverything = ({ audience, costs }) => audience === 'team' && costs;

/** @type {(reader: Reader, part: string) => string[]} */
function pathsFor(reader, part) {
  return Object.entries(FIELDS[part]).flatMap(([group, paths]) =>
    GROUPS[/** @type {Group} */ (group)](reader) ? paths : [],
  );
}

/**
 * Copies only the named fields of a value, or of each item of a list.
 * @param {string[]} paths
 * @returns {(value: unknown) => unknown}
 */
function picker(paths) {
  const names = [...new Set(paths.map((path) => path.split('/')[0]))];
  const fields = names.map((name) => {
    const below = paths.flatMap((path) =>
      path.startsWith(`${name}/`) ? path.slice(name.length + 1) : [],
    );
    return { name, pickBelow: below.length > 0 ? picker(below) : undefined };
  });
  /** @type {(value: unknown) => unknown} */
  function pick(value) {
    if (value === null) return null;
    if (Array.isArray(value)) return value.map(pick);
    /** @type {Record<string, unknown>} */
    const picked = {};
    for (const { name, pickBelow } of fields) {
      const own = Object(value)[name];
      if (own === undefined) continue;
      const shown = pickBelow ? pickBelow(own) : own;
      // A group that is left empty would give away that it hides something.
      if (!(pickBelow && isDeepStrictEqual(shown, {}))) picked[name] = shown;
    }
    return picked;
  }
  return pick;
}

/**
 * What a reader may see of one part of a report, or of a list of such parts.
 * @template Part
 * @param {Reader} reader
 * @param {keyof typeof FIELDS} part
 * @param {Part} value
 */
export function shownTo(reader, part, value) {
  return seesEverything(reader)
    ? value
    : /** @type {Part} */ (picker(pathsFor(reader, part))(value));
}

/**
 * Whether a reader may see a figure, or any of what is below it.
 * @param {Reader} reader
 * @param {string} path such as `deal/guarantee/status`, or `deal/evidence/0/basis`
 */
export function isShown(reader, path) {
  if (seesEverything(reader)) return true;
  const [part, ...names] = path.split('/').filter((name) => name !== '0');
  const wanted = `${names.join('/')}/`;
  return pathsFor(reader, part).some(
    (shown) => wanted.startsWith(`${shown}/`) || `${shown}/`.startsWith(wanted),
  );
}

/**
 * The sums that a reader's totals and rates are worked out from.
 * @type {(reader: Pick<Reader, 'prices'>, sums: CostSums) => CostSums}
 */
export const costSumsFor = ({ prices }, sums) => (prices ? atClientPrices(sums) : sums);

/**
 * The same for one deal.
 * @type {(reader: Pick<Reader, 'prices'>, deal: Standing) => Standing}
 */
export const standingFor = ({ prices }, deal) => (prices ? standingAtClientPrices(deal) : deal);

/**
 * Whether a reader may know of deals that are only proposed.
 * @param {Reader} reader
 */
export function seesProposals({ audience }) {
  return audience === 'team';
}

/** @type {(reader: Reader, deal: Report['deals'][number]) => Report['deals'][number]} */
function dealForClient({ costs, sales }, deal) {
  // "Settled" and "unresolved" differ in whether the amount is known.
  if (!costs && deal.state !== 'booked' && deal.state !== 'running')
    return { ...deal, state: 'closed' };
  if (!costs || sales || !deal.commission) return deal;
  // Its line names the sales, and beside its amount its rate would too.
  const lines = deal.lines.map((line) =>
    line.kind === 'commission' ? { ...line, label: 'Commission' } : line,
  );
  return { ...deal, lines, paysCommission: true };
}

/** @type {<Deal extends { proposed?: boolean }>(reader: Reader, deals: Deal[]) => Deal[]} */
const knownTo = (reader, deals) =>
  deals.filter(({ proposed }) => !proposed || seesProposals(reader));

/**
 * What a reader may see of some deals with their outcomes.
 * @type {(reader: Reader, deals: Report['deals']) => Report['deals']}
 */
export function dealsFor(reader, deals) {
  const known = knownTo(reader, deals);
  const isClient = reader.audience === 'client';
  return shownTo(
    reader,
    'deal',
    isClient ? known.map((deal) => dealForClient(reader, deal)) : known,
  );
}

/**
 * No template, export or sort order can give away what is taken out here. For a reader of prices, the
 * figures must have been worked out from `costSumsFor` and `standingFor`.
 * @param {Reader} reader
 * @param {Omit<Report, keyof Reader>} figures
 * @returns {Report}
 */
export function reportFor({ audience, costs, prices, sales }, figures) {
  const reader = { audience, costs, prices, sales };
  const { collection, stats, videos, creators } = figures;
  return {
    ...reader,
    collection: {
      ...shownTo(reader, 'collection', collection),
      currency: seesAmounts(reader) || sales ? collection.currency : null,
      deals: shownTo(reader, 'deal', knownTo(reader, collection.deals)),
    },
    stats: shownTo(reader, 'stats', stats),
    videos: shownTo(reader, 'video', videos),
    creators: shownTo(reader, 'creator', creators),
    deals: dealsFor(reader, figures.deals),
  };
}
