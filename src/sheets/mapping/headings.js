// The headings that docs/sheets.md lists. No other gives a column its role unasked.
import { TERM_FIELDS } from '../../deals/term-fields.js';
import { TERMS } from '../../deals/terms.js';
import { currenciesOf } from '../cells/currencies.js';

/**
 * A heading in lower case, without accents or punctuation.
 * @param {string} heading
 */
export function headingKey(heading) {
  return heading
    .slice(0, 200)
    .normalize('NFKD')
    .replace(/[\p{M}\u00ad]/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/you tube/g, 'youtube')
    .replace(/%/g, ' percent ')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

/**
 * Without its case, its spacing, or a currency in brackets.
 * @param {string} heading
 */
const spellingOf = (heading) =>
  heading
    .normalize('NFKC')
    .replace(/[([]([^()[\]]+)[)\]]/, (found, inside) => (currenciesOf(inside) ? '' : found))
    .replace(/[\s\p{Cf}_-]+|[:*]$/gu, '')
    .toLowerCase();

/** @typedef {{ role: string | null, rank: number }} Listed of two columns for a name or a date, the lower rank is taken */

/**
 * @param {Record<string, string>} lists by role, or under `none`, with commas between the headings
 * @returns {(heading: string) => Listed | undefined}
 */
function listing(lists) {
  const plain = (/** @type {string} */ heading) => heading.replace(/[ -]/g, '').toLowerCase();
  const entries = Object.entries(lists).flatMap(([role, list]) =>
    list
      .split(/,\s+/)
      .map((heading, rank) => ({ heading, role: role === 'none' ? null : role, rank })),
  );
  const bySpelling = new Map(entries.map((entry) => [plain(entry.heading), entry]));
  return (heading) => bySpelling.get(spellingOf(heading));
}

const VIDEO = 'Video, Video link, Link, URL';

export const CAMPAIGN_HEADINGS = {
  video: VIDEO,
  id: 'Deal ID',
  creator: 'Creator, Influencer, Partner',
  currency: 'Currency',
  status: 'Status',
  platform: 'Platform',
  fee: 'Fee, Rate, Cost',
  feePerVideo: 'Fee per video',
  cpm: 'CPM paid on top of fee, CPM, CPV, Price per view, Cost per view',
  cpmTiers: 'CPM tiers',
  viewCap: 'View cap',
  bonuses: 'Bonuses, Bonus, Bonus threshold',
  cap: 'Cap, Max payout',
  extras: 'Extras, Usage rights, Whitelisting, Exclusivity, Licence',
  netDays: 'Net days',
  guaranteedViews: 'Guaranteed views',
  onShortfall: 'On shortfall',
  windowDays: 'Window days',
  startsAt: 'Window start',
  expectedVideos: 'Expected videos',
  deliverables: 'Agreed deliverables',
  makeGoods: 'Make-good',
  ended: 'Deal ended',
  agreedViews: 'Agreed final views',
  agreedOwed: 'Agreed amount owed',
  agreedNote: 'Agreement note',
  channel: 'Channel link',
  instagram: 'Instagram handle',
  publishFrom: 'Publish from',
  publishBy: 'Publish by, Go-live date',
  mustContain: 'Must contain, Tracking link, Promo code',
  paidPromotion: 'Paid promotion',
  keepDays: 'Days to keep',
  instalments: 'Instalments, Installments, Payment schedule',
  invoice: 'Invoice number',
  email: 'Payee email',
  proposed: 'Deal proposed',
  estimatedViews: 'Views expected at booking',
  codes: 'Codes for orders',
  salesDays: 'Sales days',
  commissionPercent: 'Commission in per cent',
  commissionPerOrder: 'Commission per order',
  holdDays: 'Hold days',
  clicks: 'Entered clicks',
  orders: 'Entered orders',
  revenue: 'Entered revenue',
  clientPrice: 'Client price',
  none: '#, Title, Notes, Views, Likes, Comments',
};

export const READING_HEADINGS = {
  video: `${VIDEO}, Video ID, Content`,
  at: 'Date',
  time: 'Time',
  views: 'Views',
  likes: 'Likes',
  comments: 'Comments',
  none: '#, Title, Notes, Creator, Video title, Video publish time, Duration',
};

export const listedForCampaigns = listing(CAMPAIGN_HEADINGS);
export const listedForReadings = listing(READING_HEADINGS);

export const SOURCE_HEADING = 'Source';

/** The headings by which an export of this service is known again. */
export const EXPORT_MARKS = [TERMS.videos, TERMS.id, TERMS.windowDays]
  .map(({ heading }) => heading)
  .concat(SOURCE_HEADING);

/** What an export works out or reads elsewhere is never read back, and nor are its payments. */
export const listedForExports = listing({
  ...Object.fromEntries(
    TERM_FIELDS.flatMap(({ role, heading }) => (role === 'fields' ? [] : [[role, heading]])),
  ),
  currency: 'Currency',
  none: `Title, Channel, Published, Video status, Views, Likes, Comments, Engagement rate, Read at,
    Day 1 views, Day 7 views, Day 14 views, Day 30 views, Deal state, Views counted,
    Guarantee status, Shortfall, Owed, Effective CPM, Source, Paid, Balance, Settled at, Due at, Flags,
    Network, Count entered by, Count entered at, Delivery, Note on views,
    Orders counted, Revenue counted, CPA, ROAS, Payback date, Revenue complete, Revenue is an estimate, Sales final,
    Billed`,
});

/**
 * Whether a text is itself the label of an extra, such as "Usage rights".
 * @param {string} text
 */
export function namesAnExtra(text) {
  return /^(?:usage(?: rights)?|whitelisting|exclusivity|licen[cs](?:e|ing))$/.test(
    headingKey(text.replace(/[([].*/, '')),
  );
}

/**
 * Whether a column of rates gives each for one view, rather than for a thousand.
 * @param {string | null} heading
 */
export function isPerView(heading) {
  return /^(?!.*\bcpm\b).*\b(?:cpv|per view)\b/.test(headingKey(heading ?? ''));
}
