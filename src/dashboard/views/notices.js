import { costFrom } from '../../deals/cost.js';
import { FLAG_CODES, FLAG_TYPES } from '../../deals/flags.js';
import { MAIN_NETWORK, networkNamed } from '../../networks/networks.js';
import { some } from '../../platform/text.js';
import { DAY, iso } from '../../platform/time.js';
import { count, date } from '../format.js';
import { budgetNotice } from './budget.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { FlagCode } from '../../deals/flags.js' */
/** @import { Stats } from '../../reports/summary.js' */

const WARN_BEFORE = 7 * DAY;
const SEE_ABOVE = 'The top of this page says what holds readings up.';

/** @typedef {{ tone: 'bad' | 'warn' | 'info', brief: string, text?: string, code?: FlagCode }} Notice a flag's has a `code`, and no `text` */

/**
 * How many of the pending videos the main network will answer for. The others may wait for a person.
 * @param {Pick<Stats, 'videos' | 'networks'>} totals
 */
export function unreadOf({ videos, networks }) {
  return networks ? (networks[MAIN_NETWORK.name]?.videos.pending ?? 0) : videos.pending;
}

/**
 * Such as "48 of 50 posts counted; 2 hide their likes".
 * @param {Pick<Stats, 'videos' | 'networks'>} totals
 * @param {boolean} [mayBeEntered] a count that is missing may then be hidden, or just not entered
 */
export function completeness({ videos, networks }, mayBeEntered = Boolean(networks)) {
  if (videos.total === 0) return 'No posts yet';
  /** @type {[number, string, string][]} */
  const gaps = mayBeEntered
    ? [
        [videos.pending, 'has no count yet', 'have no count yet'],
        [videos.unavailable, 'is unavailable', 'are unavailable'],
        [videos.viewsHidden, 'shows no views', 'show no views'],
        [videos.likesHidden, 'shows no likes', 'show no likes'],
      ]
    : [
        [videos.pending, 'is still to be read', 'are still to be read'],
        [videos.unavailable, 'is unavailable', 'are unavailable'],
        [videos.viewsHidden, 'hides its views', 'hide their views'],
        [videos.likesHidden, 'hides its likes', 'hide their likes'],
        [videos.commentsHidden, 'has comments off', 'have comments off'],
      ];
  return [
    `${count(videos.counted)} of ${some(videos.total, 'post')} counted`,
    ...gaps.filter(([number]) => number > 0).map((gap) => some(...gap)),
  ].join('; ');
}

/**
 * When the figures are from. `asOf` is that of the oldest, and one old entered count must not
 * backdate the rest, so a network that lags by over a day is named apart.
 * @param {Pick<Stats, 'asOf' | 'networks'>} totals
 */
export function agesOf({ asOf, networks = {} }) {
  const times = Object.entries(networks).flatMap(([name, own]) =>
    own.asOf ? { label: networkNamed(name)?.label, at: Date.parse(own.asOf) } : [],
  );
  const newest = Math.max(...times.map(({ at }) => at));
  const lagging = times.filter(({ at }) => newest - at > DAY);
  if (lagging.length === 0) return { asOf, lagging };
  const others = times.filter((own) => !lagging.includes(own));
  return { asOf: iso(Math.min(...others.map(({ at }) => at))), lagging };
}

/**
 * What needs a manager's attention, the most urgent first.
 * @param {object} campaign
 * @param {Stats} campaign.stats
 * @param {CostSums} campaign.costSums
 * @param {{ days: number, oldestAt: number | null, dropped: boolean }} campaign.retention
 * @param {boolean} [campaign.troubled] whether the page says that something is wrong with the service
 * @param {number} now
 * @returns {Notice[]}
 */
export function noticesOf({ stats, costSums, retention, troubled }, now) {
  const { unavailable } = stats.videos;
  const pending = unreadOf(stats);
  const uncounted = stats.videos.pending - pending;

  const dropAt = (retention.oldestAt ?? Infinity) + retention.days * DAY;
  const kept = `Readings are kept for ${some(retention.days, 'day')}`;

  /** @type {[unknown, Notice['tone'], string, () => string][]} */
  const all = [
    [
      unavailable,
      'bad',
      `${some(unavailable, 'post')} unavailable`,
      () => 'Private, deleted or mistyped. Any last reading still counts.',
    ],

    [
      stats.stale,
      'warn',
      'Readings are overdue',
      () => (troubled ? SEE_ABOVE : 'The Status page shows how far behind they are.'),
    ],
    [
      dropAt - now <= WARN_BEFORE,
      'warn',
      retention.dropped ? 'Older history has been dropped' : 'History is expiring',
      () =>
        retention.dropped
          ? `${kept}, and more go as they reach that age. Export the report to keep the figures that are left.`
          : `${kept}, so the oldest ${dropAt > now ? `will be dropped on ${date(dropAt)}` : 'are being dropped'}. Export the report to keep its figures.`,
    ],
    [
      pending,
      'info',
      `${some(pending, 'post')} still to be read`,
      () => (troubled ? SEE_ABOVE : 'This page updates itself.'),
    ],
    [
      uncounted,
      'info',
      `${some(uncounted, 'post')} with no count yet`,
      () => 'Enter it under Counts, unless its account is read.',
    ],
  ];
  const flags = FLAG_CODES.filter((code) => costSums[code]).map((code) => ({
    code,
    tone: FLAG_TYPES[code].tone,
    brief: `${FLAG_TYPES[code].label}: ${some(Number(costSums[code]), 'deal')}`,
  }));
  const others = all
    .filter(([due]) => due)
    .map(([, tone, brief, text]) => ({ tone, brief, text: text() }));
  const ofBudget = stats.cost && budgetNotice(stats.cost);
  return [...flags, ...(ofBudget ? [ofBudget] : []), ...others];
}

/**
 * How many of a campaign's notices are urgent: each kind of flag, its budget, and its unavailable videos.
 * @param {CostSums} costSums
 * @param {{ currency: string | null, budget: number | null }} campaign
 * @param {boolean} hasUnavailable
 */
export function countUrgent(costSums, { currency, budget }, hasUnavailable) {
  const notice = budget === null ? null : budgetNotice(costFrom(costSums, currency, budget));
  const mayPassBudget = notice !== null && notice.tone !== 'info';
  const flags = FLAG_CODES.filter((code) => costSums[code]).length;
  return flags + Number(mayPassBudget) + Number(hasUnavailable);
}

/**
 * What is not known to be well, though nothing can be done about it yet.
 * @param {CostSums} costSums
 * @returns {Notice[]}
 */
export function doubtsOf({
  awaiting = 0,
  held = 0,
  unsure = 0,
  at_risk: atRisk = 0,
  unchecked = 0,
}) {
  /** @type {[number, string, string][]} */
  const all = [
    [awaiting, 'deal awaits a post', 'deals await a post'],
    [held, 'deal has a closing reading in doubt', 'deals have a closing reading in doubt'],
    [unsure - atRisk, 'guarantee is still uncertain', 'guarantees are still uncertain'],
    [unchecked, 'deal has an unknown check', 'deals have an unknown check'],
  ];
  return all
    .filter(([number]) => number > 0)
    .map((doubt) => ({ tone: 'info', brief: some(...doubt) }));
}

/**
 * A flag as a page shows it.
 * @template {{ code: FlagCode }} Shown
 * @param {Shown} flag
 */
export function flagOnPage(flag) {
  const { label, tone } = FLAG_TYPES[flag.code];
  return { ...flag, label, tone };
}
