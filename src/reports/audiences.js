// What each audience may see. Pages, exports and share links go by these lists alone, so a new field
// is hidden from all but the team until it is named here.
import { isDeepStrictEqual } from 'node:util';
import { atClientPrices } from '../deals/cost.js';
import { standingAtClientPrices } from '../deals/standing.js';
import { TERM_FIELDS } from '../deals/term-fields.js';
import { NETWORKS } from '../networks/networks.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Report } from './report.js' */

/**
 * Whom a report is made for, and whether with its costs. A client may be shown its own `prices` in
 * their place, and its `sales`.
 * @typedef {{ audience: 'team' | 'client', costs: boolean, prices?: boolean, sales?: boolean }} Reader
 */

/** @param {string} names */
const list = (names) => names.trim().split(/\s+/);

/** @type {(group: string, names: string) => string[]} */
const within = (group, names) => list(names).map((name) => `${group}/${name}`);

/** @type {(audience: Reader['audience'], money: boolean) => string[]} */
const terms = (audience, money) =>
  TERM_FIELDS.filter((term) => term.audience === audience && term.money === money).map(
    ({ path }) => path,
  );

const TOTALS = list('impressions engagements score likes comments engagementRate videos complete');
const COST = within('cost', 'currency total booked complete cpm cpv cpe windowCpm unsplit');

const SALES = 'orders revenue complete clicks estimated final';
/** With the sales, each of these gives the cost away. */
const RETURNS = 'cpa roas paidBackAt';

/** @param {string} names */
const ofEachNetwork = (names) => NETWORKS.flatMap(({ name }) => within(`networks/${name}`, names));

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

/**
 * The fields of each part of a report, by their group.
 * @type {Record<string, Partial<Record<keyof typeof GROUPS, string[]>>>}
 */
const FIELDS = {
  collection: { delivery: list('id name videos'), amounts: ['currency'], sales: ['currency'] },
  stats: {
    delivery: [
      ...TOTALS,
      ...list('stale asOf source'),
      ...ofEachNetwork('impressions engagements videos entered asOf'),
    ],
    amounts: [...COST, ...ofEachNetwork('cost/total cost/cpm')],
    costs: ['cost/exposure'],
    sales: within('cost/sales', SALES),
    returns: within('cost/sales', RETURNS),
  },
  creator: {
    delivery: [...list('creator channelIds'), ...TOTALS],
    amounts: COST,
    costs: ['cost/exposure'],
    sales: within('cost/sales', SALES),
    returns: within('cost/sales', RETURNS),
  },
  video: {
    delivery:
      list(`id url title channelId channelTitle publishedAt status format views likes comments
      engagementRate readAt viewsAtDay deal creator network entered/at`),
    teamDelivery: ['entered/by'],
  },
  deal: {
    delivery: [
      ...terms('client', false),
      ...list(
        'creatorName state views viewsAtMost guarantee/status guarantee/shortfall viewsNotes',
      ),
      ...within('deliverables', 'format count counted label deliveredAt video'),
      ...within('delivery', 'format label counted count delivered state'),
      ...within(
        'evidence',
        'video title format status deadline views basis before after imported leftOut network counted entered/at',
      ),
    ],
    amounts: list('owed effectiveCpm'),
    costs: [
      ...terms('client', true),
      ...list('range/low range/high deliverables/share paysCommission'),
      ...within('lines', 'kind label amount'),
    ],
    sales: within('sales', SALES),
    returns: within('sales', RETURNS),
    commission: within('commission', 'percent perOrder'),
    teamDelivery: [
      ...terms('team', false),
      ...list('checks suggestions offeredViews evidence/gaps evidence/jumped evidence/entered/by'),
      ...within('forecast', 'views low high'),
    ],
  },
  event: {
    delivery: list('title status creator creatorName guaranteedViews guarantee/shortfall'),
    costs: list('owed currency'),
  },
};

/** All that a deal's creator sees, through their link or on paper. */
const STATEMENT = [
  ...within('campaign', 'name currency'),
  ...TERM_FIELDS.filter(({ onStatement }) => onStatement).map(({ path }) => `deal/${path}`),
  ...within(
    'deal',
    `creatorName state views viewsAtMost viewsNotes guarantee/status guarantee/shortfall owed range/low
    range/high paid settledAt`,
  ),
  ...within('deal/deliverables', 'format count counted label deliveredAt video'),
  ...within('deal/delivery', 'format label counted count delivered state'),
  ...within('deal/lines', 'kind label amount'),
  ...within('deal/sales', 'orders revenue complete estimated final'),
  ...within('deal/bills', 'key label amount dueAt paid balance raise/amount raise/dueAt'),
  ...within(
    'deal/evidence',
    'video title format status deadline views basis before after imported leftOut network counted entered/at gaps',
  ),
  ...within('deal/checks', 'video requirement status gaps'),
  ...within('payments', 'amount currency paidAt reference'),
  ...within(
    'settlements',
    'number at cause currency views owed lines/kind lines/label lines/amount',
  ),
];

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
    GROUPS[/** @type {keyof typeof GROUPS} */ (group)](reader) ? paths : [],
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
