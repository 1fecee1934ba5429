// Text pasted from mail or chat, which has links but no columns.
import { linksIn } from './cells/links.js';
import { isWordedFigure, parseWritten } from './cells/numbers.js';
import { HIDES_A_POST, idsAmong, linksToVideo, videosIn } from './cells/videos.js';
import { createBudget, filledCells, textCell } from './formats/grid.js';

/** @import { Cell, Row } from './formats/grid.js' */

/** @param {Cell} cell */
const isOnlyLinks = (cell) =>
  linksToVideo(cell) &&
  cell.text
    .split(/[\s,;|]+/)
    .every((word) => /^$|youtu/i.test(word) || linksToVideo({ text: word }));

/**
 * Whether a line of a list is a video, or a failed try at one.
 * @param {Cell} cell
 */
function isListed(cell) {
  const { fault, videos, linked } = videosIn(cell);
  if (linked) return isOnlyLinks(cell);
  return videos.length > 0 || (fault?.code !== 'not_a_link' && !(fault && /\s/.test(cell.text)));
}

/**
 * Whether rows that have no known headings are running text, and neither a table nor a list.
 * @param {Row[]} rows
 */
export function isProse(rows) {
  const first = rows.findIndex((row) => row.cells.some(linksToVideo));
  if (first < 0) return false;
  const body = rows.slice(first, first + 200);
  if (
    rows
      .slice(1, first + 200)
      .concat(body[0])
      .every((row) => filledCells(row).every(isListed))
  )
    return false;

  const linked = body.filter((row) => row.cells.some(linksToVideo));
  const { width = 1, cells } = linked[0];
  const apart = linked.every((row) => filledCells(row).some(isOnlyLinks));
  const before = rows[first - 1];
  const headed = before?.width === width && filledCells(before).length > 1;
  const figured = linked
    .flatMap(filledCells)
    .some((cell) => parseWritten(cell.text) || (apart && isWordedFigure(cell)));
  if (figured && (apart || headed)) return false;

  // Lines of a mail often have one comma each, but hardly ever more.
  const column = cells.findIndex(linksToVideo);
  const aligned = body.every(({ cells: { [column]: cell } }) => !cell || isListed(cell));
  return !(
    apart &&
    width > 1 &&
    body.every((row) => row.width === width) &&
    (width > 2 || aligned)
  );
}

/**
 * A row for each line, which holds that line's links to videos, or the id that is the whole line. A
 * damaged link stays too, to be refused, and so does an id beside a link, to be warned of.
 * @param {string} text
 * @returns {Row[]}
 */
export function proseRows(text) {
  const budget = createBudget();
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    budget.check(index, 1);
    if (!textCell(line)) return [];
    const found = linksIn(line).map((link) => ({ link, ...videosIn({ text: link }) }));
    const links = found.filter(
      ({ linked, fault }) => linked || HIDES_A_POST.includes(fault?.code ?? ''),
    );
    const ids = idsAmong(line);
    const kept = links.length > 0 ? [...links.map(({ link }) => link), ...ids] : [line];
    const cells = [textCell(kept.join(' '))];
    const isVideo = links.length > 0 || ids[0] === line.trim();
    const unused = found.flatMap((one) => (links.includes(one) ? [] : (one.unused ?? [])));
    const why = found[0]?.fault;
    const leftOut = {
      code: why?.code === 'other_site' ? 'not_youtube' : 'no_video',
      reason: why?.reason ?? 'it has no link',
    };
    return { number: index + 1, cells, unused, ...(!isVideo && { leftOut }) };
  });
}
