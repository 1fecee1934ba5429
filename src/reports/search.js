import { folded } from '../platform/text.js';
import { parseVideo } from '../videos/video-urls.js';

/**
 * What was typed into a search: a video's link or id, or words that must all be found. Each word
 * is a LIKE pattern for a `textKey`, and one for an id in lower case.
 * @typedef {{ video?: string, words: { inKey: string, inId: string }[] }} Search
 */

/** Each number of words is a statement of its own. The longest words tell the most. */
const MOST_WORDS = 8;

/**
 * @param {string} text
 * @returns {Search | undefined} undefined if it is blank
 */
export function readSearch(text) {
  const typed = text.replaceAll('\0', ' ').toWellFormed().trim();
  const longest = folded(typed)
    .split(/\s+/)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  if (longest.length === 0) return undefined;
  const words = longest.slice(0, MOST_WORDS).map((word) => {
    const escaped = word.replace(/[!%_]/g, '!$&');
    // In a key, each number has one more character before it.
    return { inKey: `%${escaped.replace(/(?<=\D)(?=\d)/g, '_')}%`, inId: `%${escaped}%` };
  });
  const parsed = parseVideo(typed);
  return { video: 'id' in parsed ? parsed.id : undefined, words };
}
