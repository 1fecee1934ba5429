// A deal's watch on its channel, and its wait for its videos.
import { accountKeyOn } from '../../networks/accounts.js';
import { MAIN_NETWORK } from '../../networks/networks.js';
import { DAY, endOfDate } from '../../platform/time.js';
import { videosAwaited, videosExpected } from '../outcome.js';

/** @import { Upload } from '../../networks/network.js' */
/** @import { Standing } from '../standing.js' */

export const MOST_PASSED = 1000;

/** How long after the close a last look is tried, if it keeps failing. */
export const LAST_LOOK_WITHIN = 30 * DAY;

/** Why an upload is only suggested, with the words for that. */
export const REASONS = {
  no_match: 'It has no link or code of the deal',
  standing_code: 'Its link or code was in the channel’s earlier uploads too',
  short: 'It has the deal’s link or code, but is a Short',
  fits_other_deal: 'It has the link or code of another deal too',
  video_gone: 'It has the deal’s link or code, and may be the new copy of a video that has gone',
  deal_complete: 'It has the deal’s link or code, but the deal has all its videos',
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

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'watch'>} Watched */

/**
 * Whether it awaits a video, or has lost one that may be uploaded again.
 * @param {Watched} deal
 */
export function seeksVideo(deal) {
  return videosAwaited(deal) > 0 || Boolean(deal.sums.gone);
}

/**
 * How many paid videos it may have, once any has come from its channel's uploads.
 * @param {Watched} deal
 */
export function videosAllowed({ terms, watch }) {
  const expected = videosExpected(terms);
  return terms.expectedVideos ? expected : Math.max(expected, watch?.entered ?? 0);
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
 * @param {Pick<Standing, 'outcome' | 'closedAt'>} deal
 */
export function uploadsCountUntil({ outcome: { state }, closedAt = -Infinity }) {
  return state === 'booked' || state === 'running' ? Infinity : closedAt;
}

/**
 * Whether its channel's uploads are still to be read. That must be done once after its windows
 * closed, since no earlier look can have seen them all, unless it is paid first.
 * @param {Pick<Standing, 'watch' | 'outcome' | 'closedAt' | 'payments'>} deal
 */
function needsLook(deal) {
  const until = uploadsCountUntil(deal);
  const isPaid = deal.payments > 0 && deal.payments >= (deal.outcome.owed ?? Infinity);
  return until === Infinity || ((deal.watch?.lookedAt ?? Infinity) < until && !isPaid);
}

/**
 * The key of its channel, while that is watched.
 * @param {Pick<Standing, 'watch' | 'outcome' | 'closedAt' | 'payments'>} deal
 */
export function watchedChannel(deal) {
  const { channel, givenUp } = deal.watch ?? {};
  return channel && !givenUp && needsLook(deal) ? channel : null;
}

/**
 * When the video that it awaits is due.
 * @param {Watched} deal
 */
export function videoDueAt(deal) {
  const { publishBy } = deal.terms;
  return publishBy && videosAwaited(deal) > 0 ? endOfDate(publishBy) : null;
}

/** @param {Watched} deal */
export function uploadsCountFrom({ terms, watch }) {
  return terms.publishFrom ? Date.parse(terms.publishFrom) : Number(watch?.since);
}

/**
 * Its watch, as its terms now are. An upload that fits waits for a person even after the windows
 * have closed.
 * @param {Watched & Pick<Standing, 'outcome' | 'closedAt' | 'payments'>} deal
 * @param {number} now
 * @returns {Watch | undefined}
 */
export function watchNow(deal, now) {
  const { terms, watch } = deal;
  const channel = accountKeyOn(terms, MAIN_NETWORK);
  const { paidVideos = 0 } = deal.sums;
  const entered = watch?.found?.length ? Math.min(watch.entered ?? 0, paidVideos) : paidVideos;
  if (channel !== watch?.channel) {
    const since = watch?.channel ? watch.since : now;
    return {
      passed: [],
      ...watch,
      channel,
      since,
      entered,
      lookedAt: now,
      suggestions: [],
      givenUp: undefined,
      fault: undefined,
    };
  }
  if (!watch) return undefined;
  const suggestions = seeksVideo(deal) ? watch.suggestions : watch.suggestions.filter(isFit);
  const givenUp = uploadsCountUntil(deal) === Infinity ? undefined : watch.givenUp;
  const fault = needsLook(deal) ? watch.fault : undefined;
  return { ...watch, entered, suggestions, givenUp, fault };
}

/**
 * Stops offering some videos.
 * @param {Watch} watch
 * @param {{ passed: string[], taken?: string[] }} videos those that are `taken` are in the deal now
 * @returns {Watch}
 */
export function without(watch, { passed, taken = [] }) {
  const gone = new Set([...passed, ...taken]);
  const accepted = watch.suggestions.map(({ video }) => video).filter((id) => taken.includes(id));
  return {
    ...watch,
    passed: [...new Set([...watch.passed, ...passed])].slice(-MOST_PASSED),
    found: [...(watch.found ?? []), ...accepted].filter((video) => !passed.includes(video)),
    suggestions: watch.suggestions.filter(({ video }) => !gone.has(video)),
  };
}

/**
 * All that decides which uploads it takes. When this changes, they are looked through again.
 * @param {Standing | null} deal
 */
export function searchOf(deal) {
  if (!deal || !watchedChannel(deal)) return null;
  return JSON.stringify([
    watchedChannel(deal),
    uploadsCountFrom(deal),
    deal.terms.mustContain,
    videosAwaited(deal),
    deal.sums.goneMark,
    uploadsCountUntil(deal) === Infinity,
  ]);
}
