// Counts that were pasted: on each line a post's link, then its views, likes and comments.
import { parseVideo } from '../../networks/links.js';
import { badEntries } from '../../platform/problems.js';

/** @import { BadEntry } from '../../platform/problems.js' */

const COUNT_NAMES = ['views', 'likes', 'comments'];

/** @param {string} cell */
const isLink = (cell) => /[a-z][./:]\w/i.test(cell);

/**
 * Cells from a sheet are apart by tabs, and can then be empty. A comma between two digits may stand
 * inside a count, so it parts cells only where nothing else does.
 * @param {string} line
 */
function cellsOf(line) {
  if (line.includes('\t')) return line.split('\t');
  const text = line.trim();
  const separator = [/\s*;\s*/, /,\s+/].find((mark) => mark.test(text));
  return text.split(separator ?? (/\s/.test(text) && !/\D,/.test(text) ? /\s+/ : ','));
}

/**
 * Which count stands under each cell, if the line is one of headings. Words that are apart only by
 * spaces are a sentence, unless all but the first name a count.
 * @param {string} line
 */
function countsHeadedBy(line) {
  const names = cellsOf(line).map((cell) =>
    COUNT_NAMES.find((name) => new RegExp(`\\b${name}?\\b`, 'i').test(cell)),
  );
  const isSentence = names.length < 2 || (!/[\t;,]/.test(line) && !names.slice(1).every(Boolean));
  return names.some(Boolean) && !isSentence ? names : undefined;
}

/**
 * @param {string} text
 * @returns {Record<string, string>[]} each with its `video`, and its counts as they were written
 */
export function pastedCounts(text) {
  /** @type {BadEntry[]} */
  const errors = [];
  /** @type {(string | undefined)[] | undefined} */
  let headings;
  const found = text.split(/\r\n?|\n/).flatMap((line, index) => {
    /** @param {string} reason */
    const refuse = (reason) => {
      errors.push({ row: index + 1, value: line.slice(0, 100), reason });
      return [];
    };
    const cells = cellsOf(line);
    const at = cells.findIndex(isLink);
    if (at < 0) {
      if (/\d/.test(line)) return refuse('this line has no link');
      headings = countsHeadedBy(line) ?? headings;
      return [];
    }
    const post = parseVideo(cells[at]);
    if ('reason' in post) return refuse(post.reason);
    if (headings && headings.filter((name) => name === 'views').length !== 1)
      return refuse('just one of the headings above it must say Views');

    const names = headings ?? [...cells.slice(0, at + 1).map(() => undefined), ...COUNT_NAMES];
    const numbers = cells.slice(at + 1);
    // Without tabs, 12 500 could be one number or two.
    const isUnclear =
      !line.includes('\t') &&
      /^\d{1,3}$/.test(numbers[0]) &&
      numbers.slice(1).some((cell) => /^\d{3}$/.test(cell));
    const isUnheaded = cells.slice(names.length).some((cell) => cell.trim());
    if (isUnclear || isUnheaded || names[at])
      return refuse(
        'give the link, then views, likes and comments, each with no space or comma inside it',
      );
    const counts = names.flatMap((name, place) =>
      name && cells[place] ? [[name, cells[place].trim()]] : [],
    );
    return { video: post.id, ...Object.fromEntries(counts) };
  });
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  return found;
}
