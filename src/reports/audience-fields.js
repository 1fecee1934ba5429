// What each audience may see. Pages, exports and share links go by these lists alone, so a new field
// is hidden from all but the team until it is named here.
import { TERM_FIELDS } from '../deals/term-fields.js';
import { NETWORKS } from '../networks/networks.js';

/** @import { Group, Reader } from './audiences.js' */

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
 * The fields of each part of a report, by their group.
 * @type {Record<string, Partial<Record<Group, string[]>>>}
 */
export const FIELDS = {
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
export const STATEMENT = [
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
