// A deal's wait for its videos, and which of a channel's uploads are its own.
import { endOfDate } from '../platform/time.js';
import { channelKey } from '../videos/channel-names.js';
import { findInDescription, identifiesSponsor } from './descriptions/search.js';
import { videosExpected } from './outcome.js';

/** @import { Upload } from '../youtube/channel-replies.js' */
/** @import { Standing } from './standing.js' */

const MOST_SUGGESTIONS = 20;
const MOST_PASSED = 1000;

/** @typedef {Omit<Upload, 'description'> & { nearMiss?: string }} Suggestion */

/**
 * @typedef {object} Watch
 * @property {string} [channel] the key of the deal's
 * @property {number} [since] when it first had one, so that mending a name loses no upload
 * @property {string[]} passed the videos that were dismissed or taken out, and are never offered again
 * @property {string[]} [found] the videos that joined it by themselves
 * @property {string[]} [contested] the uploads that have fitted another deal too. They are for a
 *   person to place, even once that deal is complete
 * @property {Suggestion[]} suggestions newest first
 * @property {string} [fault] why its channel cannot be watched
 */

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'watch'>} Watched */

/** @param {Watched} deal */
export function videosAwaited({ terms, sums }) {
  return terms.ended ? 0 : Math.max(0, videosExpected(terms) - (sums.videos ?? 0));
}

/**
 * The key of its channel, for as long as that is to be watched.
 * @param {Watched} deal
 */
export function watchedChannel(deal) {
  return deal.watch?.channel && videosAwaited(deal) > 0 ? deal.watch.channel : null;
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
 * Its watch, as its terms now are.
 * @param {Watched} deal
 * @param {number} now
 * @returns {Watch | undefined}
 */
export function watchNow(deal, now) {
  const { terms, watch } = deal;
  const channel = terms.channel && channelKey(terms.channel);
  if (channel !== watch?.channel) {
    const since = watch?.channel ? watch.since : now;
    return { passed: [], ...watch, channel, since, suggestions: [], fault: undefined };
  }
  return watch && videosAwaited(deal) === 0
    ? { ...watch, suggestions: [], fault: undefined }
    : watch;
}

/**
 * Stops offering some videos.
 * @param {Watch} watch
 * @param {{ passed: string[], taken?: string[] }} videos those that are `taken` are in the deal now
 * @returns {Watch}
 */
export function without(watch, { passed, taken = [] }) {
  const gone = new Set([...passed, ...taken]);
  return {
    ...watch,
    passed: [...new Set([...watch.passed, ...passed])].slice(-MOST_PASSED),
    found: watch.found?.filter((video) => !passed.includes(video)),
    suggestions: watch.suggestions.filter(({ video }) => !gone.has(video)),
  };
}

/**
 * All that decides which uploads it takes. When this changes, they are looked through again.
 * @param {Watched | null} deal
 */
export function searchOf(deal) {
  if (!deal || !watchedChannel(deal)) return null;
  return JSON.stringify([
    watchedChannel(deal),
    uploadsCountFrom(deal),
    deal.terms.mustContain,
    videosAwaited(deal),
  ]);
}

/** @type {(upload: Upload, deal: Watched) => boolean} */
const fits = ({ description }, { terms: { mustContain = [] } }) =>
  mustContain.some(
    (text) =>
      identifiesSponsor(text) && findInDescription(description ?? '', text).status === 'present',
  );

/** @type {(upload: Upload, deal: Watched) => string | undefined} */
function nearMissOf({ description }, { terms: { mustContain = [] } }) {
  for (const text of mustContain.filter(identifiesSponsor)) {
    const { nearMiss } = findInDescription(description ?? '', text);
    if (nearMiss) return nearMiss;
  }
}

/**
 * An upload joins the one deal whose link or code it holds. Any other is suggested.
 * @template {Watched} Deal
 * @param {Deal[]} deals those of one collection that await a video from this channel
 * @param {Upload[]} uploads those that no deal of the collection holds
 */
export function placeUploads(deals, uploads) {
  const places = deals.map((deal) => ({
    deal,
    /** @type {Suggestion[]} */
    found: [],
    /** @type {Suggestion[]} */
    suggestions: [],
    contested: deal.watch?.contested ?? [],
  }));
  for (const upload of uploads.toSorted((a, b) => a.publishedAt - b.publishedAt)) {
    const { description, ...shown } = upload;
    const open = places.filter(
      ({ deal, found }) =>
        found.length < videosAwaited(deal) &&
        upload.publishedAt >= uploadsCountFrom(deal) &&
        !deal.watch?.passed.includes(upload.video),
    );
    const fitting = open.filter(({ deal }) => fits(upload, deal));
    const contested =
      fitting.length > 1 || fitting.some((place) => place.contested.includes(upload.video));
    if (fitting.length === 1 && !contested) fitting[0].found.push(shown);
    else {
      for (const place of contested ? fitting : open) {
        const suggestion = { ...shown, nearMiss: nearMissOf(upload, place.deal) };
        place.suggestions = [suggestion, ...place.suggestions].slice(0, MOST_SUGGESTIONS);
        if (contested)
          place.contested = [...new Set([...place.contested, upload.video])].slice(-MOST_PASSED);
      }
    }
  }
  return places;
}
