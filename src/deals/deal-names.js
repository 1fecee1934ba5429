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
 * What a person calls a deal: its creator, else an id that someone chose, else its video.
 * @param {{ id: string, creator?: string | null, videos?: string[] }} deal
 * @param {string | null} [about] its first video's title or channel
 */
export function dealName({ id, creator, videos = [] }, about) {
  if (creator) return creator;
  return /^deal(?:-\d+)?$/.test(id)
    ? (about ?? (videos[0] ? `Video ${videos[0]}` : 'Unnamed creator'))
    : id;
}

/** @param {Pick<Standing, 'id' | 'firstVideo'> & { terms: { creator?: string } }} deal */
export function nameOnPages({ id, terms, firstVideo }) {
  return dealName({ id, creator: terms.creator }, firstVideo?.channelTitle);
}

/** @param {Parameters<typeof dealName>[0]} deal */
export function dealInWords(deal) {
  return `the deal ${deal.creator ? `with ${deal.creator}` : `“${dealName(deal)}”`}`;
}
