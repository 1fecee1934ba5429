import { isByVideo } from '../deals/term-fields.js';
import { TERMS } from '../deals/terms.js';
import { dealsByVideo } from '../deals/video-holders.js';
import { startOf } from '../deals/windows/windows.js';
import { videoUrl } from '../networks/links.js';
import { SOURCE_HEADING } from '../sheets/mapping/headings.js';
import { MILESTONE_DAYS } from '../videos/milestones.js';
import { tabulate, termColumns, yesOrNo } from './export-table.js';
import {
  LATER_TERMS,
  fieldColumns,
  lastColumns,
  lastTotals,
  networkColumns,
  sourceColumns,
} from './later-columns.js';

/** @import { PriceLine } from '../deals/pricing.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { ShownFigure } from '../videos/milestones.js' */
/** @import { Column, ExportTable } from './export-table.js' */
/** @import { Report } from './report.js' */

/** @param {string} [id] */
const link = (id) => id && videoUrl(id);

/** The terms that are the same for each of a deal's videos. */
const OF_WHOLE_DEAL = termColumns(
  (field) => !isByVideo(field) && field.section !== 'deal' && !LATER_TERMS.includes(field),
);

/** @type {Column[]} */
const PAYMENT_COLUMNS = [
  ['Paid', 'money', 'deal/paid'],
  ['Balance', 'money', 'deal/balance'],
  ['Settled at', 'time', 'deal/settledAt'],
  ['Due at', 'time', 'deal/dueAt'],
  [
    'Flags',
    'text',
    'deal/flags',
    (/** @type {{ code: string }[] | undefined} */ flags) =>
      flags?.map(({ code }) => code).join(' ') || null,
  ],
];

/** @type {(part: 'stats' | 'creator') => Column[]} */
const laterCosts = (part) => [
  ['Paid', 'money', `${part}/cost/paid`],
  ['Cost per 1,000 views in the windows', 'money', `${part}/cost/windowCpm`],
  ['Most it can cost', 'money', `${part}/cost/exposure`],
];

/** @type {(reader: Pick<Report, 'prices'>) => Column[]} */
const outcomeColumns = ({ prices }) => [
  ['Deal state', 'text', 'deal/state'],
  ['Views counted', 'count', 'deal/views'],
  ['Guarantee status', 'text', 'deal/guarantee/status'],
  ['Shortfall', 'count', 'deal/guarantee/shortfall'],
  [prices ? 'Billed' : 'Owed', 'money', 'deal/owed'],
  ['Effective CPM', 'money', 'deal/effectiveCpm'],
];

/** @type {(part: 'stats' | 'creator') => Column[]} */
const totalsColumns = (part) => [
  ['Videos', 'count', `${part}/videos/total`],
  ['Videos counted', 'count', `${part}/videos/counted`],
  ['Videos pending', 'count', `${part}/videos/pending`],
  ['Videos unavailable', 'count', `${part}/videos/unavailable`],
  ['Views', 'count', `${part}/impressions`],
  ['Likes', 'count', `${part}/likes`],
  ['Comments', 'count', `${part}/comments`],
  ['Engagements', 'count', `${part}/engagements`],
  ['Engagement rate', 'ratio', `${part}/engagementRate`],
  ['Total cost', 'money', `${part}/cost/total`],
  ['Every cost known', 'text', `${part}/cost/complete`, yesOrNo],
  ['Booked fees', 'money', `${part}/cost/booked`],
  ['Cost per 1,000 views', 'money', `${part}/cost/cpm`],
  ['Cost per view', 'money', `${part}/cost/cpv`],
  ['Cost per engagement', 'money', `${part}/cost/cpe`],
];

/** @type {Column[]} */
export const CLOSING = [
  ['Currency', 'text', 'collection/currency'],
  [
    SOURCE_HEADING,
    'text',
    'stats/source',
    (source) => (source === 'mock' ? 'mock (simulated numbers)' : source),
  ],
];

/**
 * A deal's figures stand only on its first line, so that a column can be summed.
 * @param {Terms} deal
 */
const nameOf = ({ id, creator }) => ({ id, creator });

/**
 * The table that imports back: a line for each video, and for each booked deal.
 * @param {Report} report
 * @param {Set<string>} listed the deals that have had their first line. It is added to
 */
export function videoWorksheet(report, listed) {
  const outcomes = new Map(report.deals.map((deal) => [deal.id, deal]));
  // A report's deal shows the default window, which was never agreed and must not import as a term.
  /** @type {(terms: Terms, own?: object) => object} */
  const whole = (terms, own) =>
    Object.assign({}, outcomes.get(terms.id), terms, { windowDays: terms.windowDays }, own);
  const { deals } = report.collection;
  const holders = dealsByVideo(deals);
  const lines = report.videos.map((video) => {
    const deal = holders.get(video.id);
    if (!deal) return { video };
    const own = {
      startsAt: startOf(deal, video.id),
      makeGoods: deal.makeGoods?.includes(video.id),
    };
    if (listed.has(deal.id)) return { video, deal: Object.assign(nameOf(deal), own) };
    listed.add(deal.id);
    return { video, deal: whole(deal, own) };
  });
  const booked = deals
    .filter((deal) => deal.videos.length === 0)
    .map((deal) => ({ deal: whole(deal) }));

  /** @type {Column[]} */
  const columns = [
    [TERMS.videos.heading, 'link', 'video/id', link],
    ['Title', 'text', 'video/title'],
    ['Channel', 'text', 'video/channelTitle'],
    ['Published', 'time', 'video/publishedAt'],
    ['Video status', 'text', 'video/status'],
    ['Views', 'count', 'video/views'],
    ['Likes', 'count', 'video/likes'],
    ['Comments', 'count', 'video/comments'],
    ['Engagement rate', 'ratio', 'video/engagementRate'],
    ['Read at', 'time', 'video/readAt'],
    ...MILESTONE_DAYS.map(
      (day) =>
        /** @type {Column} */ ([`Day ${day} views`, 'count', `video/viewsAtDay/${day}/views`]),
    ),
    ...termColumns(({ role }) => ['id', 'creator', 'startsAt'].includes(role)),
  ];
  return tabulate(
    report,
    [
      ...columns,
      ...OF_WHOLE_DEAL,
      ...outcomeColumns(report),
      ...CLOSING,
      ...PAYMENT_COLUMNS,
      ...lastColumns(report, () => true, sourceColumns('video')),
      ...fieldColumns(report),
    ],
    [...lines, ...booked],
  );
}

/**
 * @param {Report} report
 * @returns {ExportTable}
 */
export function summaryWorksheet(report) {
  /** @type {Column[]} */
  const about = [
    ['Collection', 'text', 'collection/name', (name) => name ?? report.collection.id],
    ['As of (UTC)', 'time', 'stats/asOf'],
    ['Up to date', 'text', 'stats/stale', (stale) => (stale ? 'no' : 'yes')],
  ];
  const { headings, rows } = tabulate(
    report,
    [
      ...about,
      ...CLOSING,
      ...totalsColumns('stats'),
      ...laterCosts('stats'),
      ...networkColumns(report),
      ...lastTotals(report, 'stats'),
    ],
    [{}],
  );
  return {
    headings: ['Figure', 'Value'],
    rows: headings.map((value, index) => [{ kind: 'text', value }, rows[0][index]]),
  };
}

/** @param {Report} report */
export function creatorWorksheet(report) {
  const lines = report.creators.map((creator) => ({ creator }));
  return tabulate(
    report,
    [
      ['Creator', 'text', 'creator/creator'],
      ...totalsColumns('creator'),
      ...CLOSING,
      ...laterCosts('creator'),
      ...lastTotals(report, 'creator'),
    ],
    lines,
  );
}

/**
 * A line for each video of a deal, with its evidence.
 * @param {Report} report
 */
export function evidenceWorksheet(report) {
  const lines = report.deals.flatMap((shown) => {
    const deal = { ...shown, creator: shown.creator ?? shown.creatorName ?? undefined };
    const later = deal.evidence
      .slice(1)
      .map((part) => ({ deal: { ...nameOf(deal), evidence: [part] } }));
    return [{ deal }, ...later];
  });
  /** @param {ShownFigure} [figure] */
  const basisOf = (figure) =>
    figure && figure.basis + (figure.imported && !figure.entered ? ' (imported)' : '');
  /** @type {Column[]} */
  const columns = [
    ['Deal', 'text', 'deal/id'],
    ['Creator', 'text', 'deal/creator'],
    ...outcomeColumns(report),
    ...OF_WHOLE_DEAL,
    ['Video', 'link', 'deal/evidence/0/video', link],
    ['Deadline', 'time', 'deal/evidence/0/deadline'],
    ['Views at deadline', 'count', 'deal/evidence/0/views'],
    ['Basis', 'text', 'deal/evidence/0', basisOf],
    ['Reading before', 'time', 'deal/evidence/0/before/at'],
    ['Views before', 'count', 'deal/evidence/0/before/views'],
    ['Reading after', 'time', 'deal/evidence/0/after/at'],
    ['Views after', 'count', 'deal/evidence/0/after/views'],
    ...CLOSING,
    ...PAYMENT_COLUMNS,
    [
      'How it adds up',
      'text',
      'deal/lines',
      (/** @type {PriceLine[] | undefined} */ lines) =>
        lines?.map(({ label, amount }) => `${label}: ${amount}`).join('; ') || null,
    ],
    ...lastColumns(report, (field) => !isByVideo(field), [
      ...sourceColumns('deal/evidence/0'),
      ['Views count', 'text', 'deal/evidence/0/counted', yesOrNo],
    ]),
  ];
  return tabulate(report, columns, lines);
}

/**
 * Deals of any collections, for finance.
 * @param {{ source: string }} stats
 * @param {{ collection: object, deal: object }[]} lines
 */
export function financeWorksheet(stats, lines) {
  /** @type {Column[]} */
  const columns = [
    ['Collection', 'text', 'collection/id'],
    ['Campaign', 'text', 'collection/name'],
    ['Client', 'text', 'collection/client'],
    ['Deal', 'text', 'deal/id'],
    ['Creator', 'text', 'deal/creator'],
    ['Deal state', 'text', 'deal/state'],
    ['Views counted', 'count', 'deal/views'],
    ['Owed', 'money', 'deal/owed'],
    ...PAYMENT_COLUMNS,
    ...CLOSING,
  ];
  return tabulate({ audience: 'team', costs: true, stats }, columns, lines);
}
