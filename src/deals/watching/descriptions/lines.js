// A description's lines, each with its links and its words worked out when they are first needed.

/** @typedef {{ text: string, start: number, end: number }} Link */

/**
 * @typedef {object} Match
 * @property {Line} line
 * @property {number} at
 * @property {number} length
 * @property {string | null} nearMiss
 * @property {boolean} [isFolded] `at` counts in the folded line, not the written one
 */

/** @typedef {ReturnType<typeof prepareLine>} Line */

const MAX_LINE = 300;

/** Scripts whose words may touch a link or a code without being part of it. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ーｰ\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;
export const LETTER = String.raw`[[\p{L}\p{Nd}\p{Mn}\p{Mc}]--[\p{DI}\p{Extended_Pictographic}]]`;
export const SPACED = `[${LETTER}--${UNSPACED}]`;

/**
 * Matches a link, or an email address, with any punctuation that follows it. A host is tried only
 * from its first character, which keeps the time linear.
 * @param {string} letter the letters that a link can hold anywhere
 */
function linkPattern(letter) {
  const http = '[hH][tT][tT][pP][sS]?';
  const label = String.raw`[${letter}\p{Cf}_@\-]`;
  const character = String.raw`(?:(?<=[\/=])[${LETTER}&&${UNSPACED}]+|[${letter}\p{Cf}[[!-~]--["<>\|\(\)\[\]]]])`;
  const inBrackets = String.raw`[${letter}[[!-~]--[\(\)\[\]]]]*`;
  const rest = String.raw`(?:${character}|\(${inBrackets}\)|\[${inBrackets}\])*`;
  const host = String.raw`(?<!${label})${label}+(?:\.(?!${http}:)${label}+)+(?::\d+)?`;
  return new RegExp(String.raw`(?:${http})?:\/\/${rest}|${host}(?:[\/?#]${rest})?`, 'gv');
}

const LINK = linkPattern(SPACED);
export const LINK_IN_ANY_SCRIPT = linkPattern(LETTER);
const TRAILING = /[.,;:!?'*~`}\p{Cf}]/u;

/** `PIXEL20.Enjoy` is two sentences, and `4.5/5` a mark. */
export const LOOKS_LIKE_LINK =
  /^(?:https?)?:\/\/|^www\.|^[^/?#]*\.(?:(?:\p{Ll}{2,}|\p{Lu}{2,}|\p{Lo}{2,}|xn--[\w-]+)$|[\p{L}-][\p{L}\p{M}\d-]+(?::\d+$|(?::\d+)?[/?#]))/u;

/**
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function once(compute) {
  /** @type {{ value: T } | undefined} */
  let result;
  return () => (result ??= { value: compute() }).value;
}

/** @param {string} text */
export function prepareLine(text) {
  const folded = once(() => fold(text));
  return {
    text,
    lower: once(() => text.toLowerCase()),
    words: once(() => lowerCase(folded())),
    links: once(() => linksIn(text, LINK)),
    /** Marks each position in `words` that is between two characters of a link. */
    insideLink: once(() => {
      const inside = new Uint8Array(folded().length + 1);
      for (const link of linksIn(folded(), LINK)) {
        if (LOOKS_LIKE_LINK.test(link.text)) inside.fill(1, link.start + 1, link.end);
      }
      return inside;
    }),
  };
}

/**
 * Evens out what a reader would not tell apart: width, bold letters, spacing and the invisible.
 * @param {string} text
 */
export function fold(text) {
  const plain = /[^ -~]/.test(text)
    ? text
        .replace(/\p{DI}/gu, '')
        // NFKC would join ™ to its word as TM, and takes quadratic time over a pile of accents.
        .replace(/[™℠№ℹ]|[\p{M}\uff9e\uff9f]{30}/gu, ' $& ')
        .normalize('NFKC')
        .replace(/[‘’]/g, "'")
        .replace(/[“”]/g, '"')
        // The one letter whose lower case is longer, which would shift every position after it.
        .replaceAll('İ', 'I')
    : text;
  return plain.replace(/\s{2,}|[^\S ]/g, ' ');
}

/** @param {string} text */
export function lowerCase(text) {
  return text.toLowerCase().replaceAll('ς', 'σ');
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {Link[]}
 */
export function linksIn(text, pattern) {
  // A link may end in _ or -, unless that closes italics or a strike-through.
  const opened = new Map([
    ['_', text.search(/(?<!\S)_/)],
    ['-', text.search(/(?<!\S)-[^\s>-]/)],
  ]);
  return Array.from(text.matchAll(pattern), ({ 0: found, index }) => {
    const start = index + Math.max(0, found.search(/[^_\p{Cf}-]/u));
    const isTrailing = (/** @type {string} */ character) => {
      const opening = opened.get(character) ?? -1;
      return TRAILING.test(character) || (opening >= 0 && opening < start);
    };
    let end = index + found.length;
    while (end > start && isTrailing(text[end - 1])) end -= 1;
    return { text: text.slice(start, end), start, end };
  });
}

/**
 * Right to within a few characters, which is enough to centre an excerpt.
 * @param {string} text
 * @param {number} position in the folded text
 */
function positionBeforeFolding(text, position) {
  let left = position;
  for (const { 0: piece, index } of text.matchAll(/.{1,24}[\s\p{M}\u1160-\u11ff]*/gsu)) {
    left -= fold(piece).length;
    if (left < 0) return index;
  }
  return text.length;
}

/** @param {Match} match */
export function excerpt({ line, at, length, isFolded }) {
  let { text } = line;
  if (text.length > MAX_LINE) {
    const margin = Math.max(0, MAX_LINE - length) >> 1;
    const position = isFolded ? positionBeforeFolding(text, at) : at;
    const start = Math.max(0, Math.min(position - margin, text.length - MAX_LINE));
    text = text.slice(start, start + MAX_LINE).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  }
  return text.replaceAll('\0', '\ufffd').toWellFormed();
}
