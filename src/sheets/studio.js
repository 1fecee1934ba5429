// The three files that YouTube Studio exports. They are known by their shapes, in any language.
import { looksLikeDate } from './cells/dates.js';
import { holdsIds } from './cells/videos.js';
import { isNumber } from './mapping/columns.js';
import { unreadable } from './questions.js';

/** @import { Table } from './table.js' */

/**
 * @param {Table} table
 * @returns {'Chart data' | 'Table data' | 'Totals' | undefined}
 */
export function studioFileOf({ rows, header }) {
  const [first, second, title, published] = rows[0].cells;
  if (!header || !first) return undefined;
  // Its first row is the total, which has no title.
  if (
    !second &&
    !/[\d/]/.test(first.text) &&
    holdsIds(rows[1]?.cells[0]) &&
    rows[0].cells.length > 2
  )
    return 'Table data';
  if (!second || !looksLikeDate(first)) return undefined;
  if (header.cells.length === 2) return isNumber(second) ? 'Totals' : undefined;
  const isPublished =
    published && /(?<!\d)2[05]\d\d(?!\d)/.test(published.text) && !isNumber(published);
  return header.cells.length > 4 && title && holdsIds(second) && isPublished
    ? 'Chart data'
    : undefined;
}

const FAULTS = {
  'Table data': 'has each video’s views over the whole period, and no date for them',
  Totals: 'adds up all videos for each day, and names none of them',
};

/** @param {keyof typeof FAULTS} file */
export function wrongStudioFile(file) {
  return unreadable(
    `This looks like "${file}.csv" from YouTube Studio, which ${FAULTS[file]}. Past readings are in "Chart data.csv" of the same export, and the list of videos in "Table data.csv".`,
  );
}
