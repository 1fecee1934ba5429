// A deal's watch on its account on each network, and its wait for its videos.
import { WITH_ACCOUNTS, accountKeyOn } from '../../networks/accounts.js';
import { networkOf } from '../../networks/networks.js';
import { DAY, endOfDate } from '../../platform/time.js';
import { awaitedOn, videosAwaited, videosExpected } from '../deliverables.js';

/** @import { Network, Upload } from '../../networks/network.js' */
/** @import { Standing } from '../standing.js' */

export const MOST_PASSED = 1000;

/** How long after the close a last look is tried, if it keeps failing. */
export const LAST_LOOK_WITHIN = 30 * DAY;

/** Why an upload is only suggested, with the words for that. */
export const REASONS = {
  no_match: 'It has no link or code of the deal',
  standing_code: 'Its link or code was in the channel’s earlier uploads too',
  short: 'It has the deal’s link or code, but is a Short',
  other_format: 'It has the deal’s link or code, but the deal has no deliverable of its format',
  fits_other_deal: 'It has the link or code of another deal too',
  video_gone:
    'It has the deal’s link or code, and may be the new copy of a post that is unavailable',
  deal_complete: 'It has the deal’s link or code, but the deal has all its posts',
  several_fit: 'More uploads have the deal’s link or code than the deal awaits',
};

/** @typedef {keyof typeof REASONS} Reason */

/**
 * One that format 2 stored has no `format` or `reason` until its channel is next looked at.
 * @typedef {Omit<Upload, 'description'> & { format?: string | null, reason?: Reason, nearMiss?: string }} Suggestion
 */

/**
 * @typedef {object} Watch
 * @property {string} [channel] the key of the deal's
 * @property {string | null} [channelId] as its network has answered
 * @property {string | null} [title] likewise
 * @property {number} [since] when it first had one, so that mending a name loses no upload
 * @property {string[]} passed the videos that were dismissed or taken out, and are never offered again
 * @property {string[]} [found] the videos that joined it by themselves, or as accepted suggestions
 * @property {number} [entered] how many paid videos it had before any of those, or has had at
 *   the fewest since
 * @property {string[]} [contested] the uploads that have fitted another deal too. They are for a
 *   person to place, even once that deal is complete
 * @property {Suggestion[]} suggestions newest first
 * @property {number} [lookedAt] when its channel's uploads were last read, or the watch began
 * @property {true} [givenUp] whether its last look is no longer tried. Its fault then stays
 * @property {string} [fault] why its channel cannot be watched
 */

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'watches' | 'outcome' | 'closedAt' | 'payments'>} Watching */

/**
 * A deal, with its watch on one network.
 * @template {Watching} [Deal=Watching]
 * @typedef {{ deal: Deal, network: Network, watch: Watch }} Watched
 */

/**
 * @template {Watching} Deal
 * @param {Deal} deal
 * @returns {Watched<Deal>[]}
 */
export function watchesOf(deal) {
  const { watches } = deal;
  if (!watches) return [];
  return WITH_ACCOUNTS.flatMap((network) => {
    const watch = watches[network.name];
    return watch ? { deal, network, watch } : [];
  });
}

/**
 * @template {Watching} Deal
 * @param {Deal | null} deal
 * @param {Network} network
 */
export function watchOn(deal, network) {
  const watch = deal?.watches?.[network.name];
  return watch && { deal, network, watch };
}

/**
 * On all networks, the newest first.
 * @param {Watching} deal
 */
export function suggestionsOf(deal) {
  return watchesOf(deal)
    .flatMap(({ watch }) => watch.suggestions)
    .sort((a, b) => b.publishedAt - a.publishedAt);
}

/** @param {Watching} deal */
export function foundIn(deal) {
  return watchesOf(deal).flatMap(({ watch }) => watch.found ?? []);
}

/**
 * Whether it awaits a video there, or has lost one that may be uploaded again.
 * @param {Pick<Watched, 'deal' | 'network'>} watched
 */
export function seeksVideo({ deal, network }) {
  return awaitedOn(deal, network) > 0 || Boolean(deal.sums.gone);
}

/**
 * How many paid videos it may have, once any has come from its channel's uploads.
 * @param {Watching} deal
 */
export function videosAllowed(deal) {
  const expected = videosExpected(deal.terms);
  const entered = watchesOf(deal).flatMap(({ watch }) =>
    watch.found?.length ? (watch.entered ?? 0) : [],
  );
  return deal.terms.expectedVideos ? expected : Math.max(expected, Math.min(...entered));
}

/**
 * Whether it holds a link or code that is the deal's own.
 * @param {Suggestion} suggestion
 */
export function isFit({ reason = 'no_match' }) {
  return reason !== 'no_match' && reason !== 'standing_code';
}

/**
 * Until when uploads count: the close of its last window, once that has come.
 * @param {Pick<Standing, 'terms' | 'sums' | 'outcome' | 'closedAt'>} deal
 */
export function uploadsCountUntil(deal) {
  const { outcome, sums, closedAt = -Infinity } = deal;
  // A commission can keep a deal running long after its windows.
  const isOpen = outcome.state === 'running' && (sums.open || videosAwaited(deal) > 0);
  return outcome.state === 'booked' || isOpen ? Infinity : closedAt;
}

/**
 * Whether its channel's uploads are still to be read. That must be done once after its windows
 * closed, since no earlier look can have seen them all, unless it is paid first.
 * @param {Pick<Watched, 'deal' | 'watch'>} watched
 */
function needsLook({ deal, watch }) {
  const until = uploadsCountUntil(deal);
  const isPaid = deal.payments > 0 && deal.payments >= (deal.outcome.owed ?? Infinity);
  return until === Infinity || ((watch.lookedAt ?? Infinity) < until && !isPaid);
}

/**
 * The key of its channel, while that is watched.
 * @param {Watched | undefined} watched
 */
export function watchedChannel(watched) {
  if (!watched) return null;
  const { channel, givenUp } = watched.watch;
  return channel && !givenUp && needsLook(watched) ? channel : null;
}

/**
 * When the video that it awaits is due.
 * @param {Pick<Watching, 'terms' | 'sums'>} deal
 */
export function videoDueAt(deal) {
  const { publishBy, proposed } = deal.terms;
  return publishBy && !proposed && videosAwaited(deal) > 0 ? endOfDate(publishBy) : null;
}

/** @param {Watched} watched */
export function uploadsCountFrom({ deal: { terms }, watch }) {
  return terms.publishFrom ? Date.parse(terms.publishFrom) : Number(watch.since);
}

/**
 * Its watch on one network, as its terms now are. An upload that fits waits for a person even after
 * the windows have closed.
 * @type {(deal: Watching, network: Network, now: number) => Watch | undefined}
 */
function watchNow(deal, network, now) {
  const watch = deal.watches?.[network.name];
  const channel = deal.terms.proposed ? undefined : accountKeyOn(deal.terms, network);
  const { paidVideos = 0 } = deal.sums;
  const entered = watch?.found?.length ? Math.min(watch.entered ?? 0, paidVideos) : paidVideos;
  if (channel !== watch?.channel) {
    const since = watch?.channel ? watch.since : now;
    return {
      passed: [],
      ...watch,
      channel,
      channelId: undefined,
      title: undefined,
      since,
      entered,
      lookedAt: now,
      suggestions: [],
      givenUp: undefined,
      fault: undefined,
    };
  }
  if (!watch) return undefined;
  const suggestions = seeksVideo({ deal, network })
    ? watch.suggestions
    : watch.suggestions.filter(isFit);
  const givenUp = uploadsCountUntil(deal) === Infinity ? undefined : watch.givenUp;
  const fault = needsLook({ deal, watch }) ? watch.fault : undefined;
  return { ...watch, entered, suggestions, givenUp, fault };
}

/**
 * @param {Watching} deal
 * @param {number} now
 */
export function watchesNow(deal, now) {
  /** @type {Standing['watches']} */
  let watches;
  for (const network of WITH_ACCOUNTS) {
    const watch = watchNow(deal, network, now);
    if (watch) (watches ??= {})[network.name] = watch;
  }
  return watches;
}

/**
 * Stops offering some videos.
 * @param {Record<string, Watch>} watches
 * @param {{ passed: string[], taken?: string[] }} videos those that are `taken` are in the deal now
 * @returns {Record<string, Watch>}
 */
export function without(watches, { passed, taken = [] }) {
  const gone = new Set([...passed, ...taken]);
  const entries = Object.entries(watches).map(([name, watch]) => {
    const own = passed.filter((video) => networkOf(video).name === name);
    const accepted = watch.suggestions.map(({ video }) => video).filter((id) => taken.includes(id));
    const next = {
      ...watch,
      passed: [...new Set([...watch.passed, ...own])].slice(-MOST_PASSED),
      found: [...(watch.found ?? []), ...accepted].filter((video) => !own.includes(video)),
      suggestions: watch.suggestions.filter(({ video }) => !gone.has(video)),
    };
    return [name, next];
  });
  return Object.fromEntries(entries);
}

/**
 * All that decides which uploads it takes. When this changes, they are looked through again.
 * @param {Watched | undefined} watched
 */
export function searchOf(watched) {
  if (!watched || !watchedChannel(watched)) return null;
  const { deal, network, watch } = watched;
  return JSON.stringify([
    watch.channel,
    uploadsCountFrom(watched),
    deal.terms.mustContain,
    deal.terms.deliverables?.map(({ format }) => format),
    awaitedOn(deal, network),
    deal.sums.goneMark,
    uploadsCountUntil(deal) === Infinity,
  ]);
}
