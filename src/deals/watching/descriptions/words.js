// Codes, phrases and hashtags, which count only as whole words and outside links.
import { LETTER, SPACED, fold, lowerCase } from './lines.js';

/** @import { Line, Match } from './lines.js' */

/** @param {string} source */
function testAt(source) {
  const pattern = new RegExp(source, 'vy');
  return (/** @type {string} */ text, /** @type {number} */ index) => {
    pattern.lastIndex = index;
    return pattern.test(text);
  };
}

const WITHIN_WORD = String.raw`(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=\p{scx=Kana})(?=${LETTER})\p{scx=Kana}`;
const joinsBefore = testAt(
  String.raw`(?<=${SPACED}(?:-|__?)?)${LETTER}|(?<=\p{sc=Hang})\p{sc=Hang}|${WITHIN_WORD}`,
);
const joinsAfter = testAt(String.raw`(?<=${LETTER})(?:-|__?)?${SPACED}|${WITHIN_WORD}`);
const followsWord = testAt(`(?<=${SPACED})(?<!#[${LETTER}_]+)`);
const extendsHashtag = testAt(String.raw`-?${LETTER}|_+${LETTER}|(?<!_#[${LETTER}_]+)_`);
const HASHTAG = new RegExp(`^#[${LETTER}_]+$`, 'v');

/**
 * @param {Line[]} lines
 * @param {string} requirement a code, a phrase or a hashtag
 * @returns {Generator<Match>}
 */
export function* matchWords(lines, requirement) {
  const wanted = lowerCase(fold(requirement)).trim();
  if (wanted === '') return;
  const isHashtag = HASHTAG.test(wanted);
  for (const line of lines) {
    const words = line.words();
    for (let at = words.indexOf(wanted); at >= 0; at = words.indexOf(wanted, at + 1)) {
      const end = at + wanted.length;
      const isPartOfMore = isHashtag
        ? extendsHashtag(words, end)
        : joinsBefore(words, at) || joinsAfter(words, end);
      if (isPartOfMore) continue;
      let nearMiss = null;
      if (line.insideLink()[at] || line.insideLink()[end]) {
        nearMiss = `the ${isHashtag ? 'hashtag' : 'code'} is only inside a link`;
      } else if (isHashtag && followsWord(words, at)) {
        nearMiss = 'it is joined to the word before it';
      } else if (!isHashtag && (words[at - 1] === '#' || words[at - 1] === '@')) {
        nearMiss = 'the code is only in a hashtag or a handle';
      }
      yield { line, at, length: wanted.length, nearMiss, isFolded: true };
    }
  }
}
