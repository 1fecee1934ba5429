import { slugOf } from '../platform/slug.js';

/** @import { Standing } from './standing.js' */

/**
 * Makes readable ids from creators' names, each different from `taken` and from one another.
 * @param {Iterable<string>} taken
 * @returns {(deal: { creator?: string }) => string}
 */
export function dealNamer(taken) {
  const used = new Set(taken);
  /** @type {Map<string, number>} */
  const counts = new Map();
  return ({ creator = '' }) => {
    const stem = slugOf(creator) || 'deal';
    for (let count = (counts.get(stem) ?? 0) + 1; ; count++) {
      const id = count === 1 ? stem : `${stem}-${count}`;
      if (used.has(id)) continue;
      counts.set(stem, count);
      used.add(id);
      return id;
    }
  };
}

/**
 * The name of a deal's creator: its own, or else that of its channel.
 * @param {Pick<Standing, 'creator'> & { terms: { creator?: string } }} deal
 */
export function creatorNameOf({ terms, creator }) {
  return terms.creator ?? creator?.name ?? null;
}

/**
 * An id that someone chose, as opposed to one that was made for a deal with no name.
 * @param {string} id
 */
export function isChosenId(id) {
  return !/^deal(?:-\d+)?$/.test(id);
}

/**
 * What a person calls a deal: its creator or its channel, else an id that someone chose, else its video.
 * @param {{ id: string, creator?: string | null, creatorName?: string | null, channel?: string, videos?: string[] }} deal
 * @param {string | null} [title] its first video's
 */
export function dealName({ id, creator, creatorName, channel, videos = [] }, title) {
  const name = creator ?? creatorName ?? channel;
  if (name) return name;
  return isChosenId(id) ? id : (title ?? (videos[0] ? `Post ${videos[0]}` : 'Unnamed creator'));
}

/** @param {Pick<Standing, 'id' | 'firstVideo'> & Parameters<typeof creatorNameOf>[0]} deal */
export function nameOnPages(deal) {
  const { id, firstVideo } = deal;
  return dealName({ id, creator: creatorNameOf(deal), videos: firstVideo ? [firstVideo.id] : [] });
}

/** @param {Parameters<typeof dealName>[0]} deal */
export function dealInWords(deal) {
  return `the deal ${deal.creator ? `with ${deal.creator}` : `“${dealName(deal)}”`}`;
}
