import { folded } from '../../platform/text.js';

/**
 * Finds every word of a search, whatever its case and accents, in text that has no stored key.
 * @param {string} [search]
 * @returns {(...texts: (string | null | undefined)[]) => boolean}
 */
export function searchFor(search = '') {
  const words = folded(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (...texts) => {
    const text = folded(texts.join(' '));
    return words.every((word) => text.includes(word));
  };
}
