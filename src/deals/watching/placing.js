// Which of a channel's uploads are a deal's own, and which are put to a person.
import { asReadOn } from '../../networks/readers.js';
import { groupBy } from '../../platform/lists.js';
import { hasGone, videoAsCounted } from '../../videos/video.js';
import { awaitedOn, openingFor } from '../deliverables.js';
import { findInDescription, identifiesSponsor } from './descriptions/search.js';
import { MOST_PASSED, isFit, seeksVideo, uploadsCountFrom, uploadsCountUntil } from './watch.js';

/** @import { Upload } from '../../networks/network.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { Standing } from '../standing.js' */
/** @import { Reason, Suggestion, Watched } from './watch.js' */

const MOST_SUGGESTIONS = 20;

/**
 * One look at a channel.
 * @typedef {object} Listing
 * @property {string} channelId
 * @property {Upload[]} uploads oldest first, with some from before any deal's `publishFrom`
 * @property {Set<string>} held those that a deal of this collection has
 * @property {Map<string, string | null>} formats of those that have been asked about
 */

/** @typedef {Watched<Standing> & { videos: Video[] }} Watcher with the videos that it has on that network */

/**
 * How an upload matches a deal: by a link or code that is the deal's `own`, by one that was
 * `standing` in the channel's descriptions before, or by `none`.
 * @typedef {'own' | 'standing' | 'none'} Match
 */

/** @param {Watched} watched */
const linksAndCodes = ({ deal, network }) =>
  (deal.terms.mustContain ?? []).filter(identifiesSponsor).map((text) => asReadOn(network, text));

/** @type {(upload: Upload, texts: string[]) => string[]} */
const presentIn = ({ description }, texts) =>
  texts.filter((text) => findInDescription(description ?? '', text).status === 'present');

/** @type {(upload: Upload, watched: Watched) => string | undefined} */
function nearMissOf({ description }, watched) {
  for (const text of linksAndCodes(watched)) {
    const { nearMiss } = findInDescription(description ?? '', text);
    if (nearMiss) return nearMiss;
  }
}

/**
 * The uploads that could be a deal's. One that lacks its own link or code could be only while a
 * video is awaited, or as the new copy of one that has gone.
 * @param {Watcher} watcher
 * @param {Listing} listing
 * @returns {Map<Upload, Match>}
 */
function candidatesFor(watcher, { uploads, held }) {
  const { deal, network, watch, videos } = watcher;
  const from = uploadsCountFrom(watcher);
  const texts = linksAndCodes(watcher);
  const open = uploads
    .filter(({ publishedAt }) => publishedAt >= from && publishedAt <= uploadsCountUntil(deal))
    .filter(({ video }) => !held.has(video) && !watch.passed.includes(video))
    .map((upload) => ({ upload, present: presentIn(upload, texts) }));
  const used = [...new Set(open.flatMap(({ present }) => present))];
  const standing = uploads
    .filter(
      ({ video, publishedAt }) => publishedAt < from && !videos.some(({ id }) => id === video),
    )
    .flatMap((upload) => presentIn(upload, used));

  const gone = videos.filter(({ status }) => status === 'unavailable');
  const anyFrom =
    awaitedOn(deal, network) > 0
      ? from
      : Math.min(...gone.map(({ publishedAt }) => publishedAt ?? Infinity));
  /** @type {Map<Upload, Match>} */
  const candidates = new Map();
  for (const { upload, present } of open) {
    if (present.some((text) => !standing.includes(text))) candidates.set(upload, 'own');
    else if (upload.publishedAt >= anyFrom)
      candidates.set(upload, present.length > 0 ? 'standing' : 'none');
  }
  return candidates;
}

/**
 * The list can show that a video was taken down before a reading of it does.
 * @type {(watcher: Watcher, listing: Listing) => boolean}
 */
function hasLostVideo(watcher, { channelId, uploads }) {
  /** @param {Video} video */
  const shouldBeListed = (video) =>
    video.status === 'public' &&
    video.publicAt !== null &&
    video.channelId === channelId &&
    Number(video.publishedAt) >= uploadsCountFrom(watcher);
  return watcher.videos.some(
    (own) =>
      hasGone(videoAsCounted(own)) ||
      (shouldBeListed(own) && !uploads.some(({ video }) => video === own.id)),
  );
}

/**
 * Why an upload does not join a deal by itself, or null if it does.
 * @param {{ match: Match, format: string | null, isContested: boolean }} upload
 * @param {{ hasLost: boolean, awaited: number | undefined, fitting: number }} deal of that format,
 *   `awaited` is undefined if the deal takes none
 * @returns {Reason | null}
 */
function reasonToAsk({ match, format, isContested }, { hasLost, awaited, fitting }) {
  if (match === 'none') return 'no_match';
  if (match === 'standing') return 'standing_code';
  if (awaited === undefined) return format === 'short' ? 'short' : 'other_format';
  if (isContested) return 'fits_other_deal';
  if (hasLost) return 'video_gone';
  if (awaited === 0) return 'deal_complete';
  return fitting > awaited ? 'several_fit' : null;
}

/**
 * The newest, first. Those that fit are never crowded out by those that do not.
 * @param {Suggestion[]} suggestions oldest first
 */
function mostWorthAsking(suggestions) {
  const ranked = suggestions.toReversed().sort((a, b) => Number(isFit(b)) - Number(isFit(a)));
  return ranked.slice(0, MOST_SUGGESTIONS).sort((a, b) => b.publishedAt - a.publishedAt);
}

/**
 * An upload joins a deal only if nothing else could be meant. Any other that could be its own is
 * suggested.
 * @template {Watcher} Own
 * @param {Own[]} watchers the deals of one collection that watch this channel
 * @param {Listing} listing
 * @returns for each, the uploads that are `found` and the `suggestions`. They hold only once the
 *   formats of the `undecided` videos are known. Those of the `unnamed` ones are only for showing
 */
export function placeUploads(watchers, listing) {
  const { formats } = listing;
  const offers = watchers.map((watcher) => ({
    watcher,
    candidates: candidatesFor(watcher, listing),
  }));
  /** @param {Upload} upload */
  const seekersFitting = (upload) =>
    offers
      .filter(({ watcher, candidates }) => seeksVideo(watcher) && candidates.get(upload) === 'own')
      .map(({ watcher }) => watcher.deal);

  const places = offers.map(({ watcher, candidates }) => {
    const { deal, network, watch } = watcher;
    const fits = [...candidates.keys()].filter((upload) => candidates.get(upload) === 'own');
    const hasLost = hasLostVideo(watcher, listing);
    /** @param {Upload} upload */
    const openingOf = ({ video }) => openingFor(deal, network, formats.get(video) ?? null);
    const fitsByFormat = groupBy(fits, (upload) => openingOf(upload)?.format);
    const contested = new Set(watch.contested);
    /** @type {Upload[]} */
    const found = [];
    /** @type {Suggestion[]} */
    const suggestions = [];
    for (const [upload, match] of candidates) {
      const { video, title, publishedAt } = upload;
      const seekers = seekersFitting(upload);
      if (match !== 'own' && seekers.length > 0) continue;
      if (seekers.length > 1 && seekers.includes(deal)) contested.add(video);
      const format = formats.get(video) ?? null;
      const opening = openingOf(upload);
      const fitting = fitsByFormat.get(opening?.format)?.length ?? 0;
      const facts = { hasLost, awaited: opening?.awaited, fitting };
      const reason = reasonToAsk({ match, format, isContested: contested.has(video) }, facts);
      const nearMiss = nearMissOf(upload, watcher);
      if (reason) suggestions.push({ video, title, publishedAt, format, reason, nearMiss });
      else found.push(upload);
    }
    return { watcher, fits, found, suggestions, contested: [...contested].slice(-MOST_PASSED) };
  });

  const taken = new Set(places.flatMap(({ found }) => found.map(({ video }) => video)));
  return places.map(({ fits, ...place }) => {
    const suggestions = mostWorthAsking(place.suggestions.filter(({ video }) => !taken.has(video)));
    const deciding = awaitedOn(place.watcher.deal, place.watcher.network) > 0 ? fits : [];
    /** @param {{ video: string }[]} uploads */
    const unasked = (uploads) => uploads.flatMap(({ video }) => (formats.has(video) ? [] : video));
    return { ...place, suggestions, undecided: unasked(deciding), unnamed: unasked(suggestions) };
  });
}
