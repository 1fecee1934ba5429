// What the user has said of rows: by their status, by their being hidden, or one by one.
import { badItem, digest, itemsOf, memorised, recalled, rowsIn } from '../answers.js';
import { videosIn } from '../cells/videos.js';
import { indexesOf, isNumber } from '../mapping/columns.js';
import { filledCells } from '../formats/grid.js';
import { quoted } from '../questions.js';
import { BLANK_STATUS, isWords, statusKey, statusMeaning } from '../row-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { ColumnReport } from '../questions.js' */

/** @typedef {Map<string, boolean | 'proposed'>} StatusAnswers by each status that the user has explained, whether its rows are read, or that they are proposed */

/**
 * Knows a row again after it has moved, for as long as its name, videos and status are the same, it
 * has numbers or none, and it is struck through or hidden as it was. Rows that are alike in all of
 * that go by all their cells.
 * @param {Row[]} rows
 * @param {ColumnReport[]} columns
 */
function fingerprintsOf(rows, columns) {
  const [[creator], [status], links] = ['creator', 'status', 'video'].map((role) =>
    indexesOf(columns, role),
  );
  const outlines = rows.map((row) =>
    JSON.stringify([
      (creator === undefined ? filledCells(row).find(isWords) : row.cells[creator])?.text,
      links.flatMap((index) => videosIn(row.cells[index]).videos),
      statusKey(row.cells[status]),
      filledCells(row).some(isNumber),
      filledCells(row).some(({ struck }) => struck),
      Boolean(row.hidden),
    ]),
  );
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @param {string} text */
  const count = (text) => counts.set(text, (counts.get(text) ?? 0) + 1).get(text);
  outlines.forEach(count);
  return outlines.map((outline, place) => {
    const whole = outline + JSON.stringify(rows[place].cells.map((cell) => cell?.text));
    return digest(counts.get(outline) === 1 ? outline : `${whole}${count(whole)}`);
  });
}

/**
 * Marks the rows that the user leaves out or keeps.
 * @param {Row[]} rows are changed
 * @param {ColumnReport[]} columns
 * @param {Memory} memory
 * @returns {StatusAnswers}
 */
export function applyRowAnswers(rows, columns, { choices, remembered, remember }) {
  /** @type {StatusAnswers} */
  const statuses = new Map(recalled(remembered, 'statuses'));
  /** @param {string} text */
  const keyOf = (text) => (text === BLANK_STATUS ? '' : statusKey({ text }));
  for (const text of itemsOf(choices.keepStatuses)) statuses.set(keyOf(text), true);
  for (const text of itemsOf(choices.proposeStatuses)) statuses.set(keyOf(text), 'proposed');
  for (const text of itemsOf(choices.skipStatuses)) statuses.set(keyOf(text), false);
  remember.statuses = memorised(statuses);
  const [status] = indexesOf(columns, 'status');
  for (const row of rows) {
    const cell = row.cells[status];
    const key = statusKey(cell);
    const read = key ? statuses.get(key) : undefined;
    if (cell && read === false)
      row.leftOut = {
        code: 'cancelled',
        reason: `its status, ${quoted(cell.text)}, is one to leave out`,
      };
    if (read && statusMeaning(key) === 'cancelled') row.kept = true;
  }

  const [skip, keep] = [rowsIn(choices, 'skipRows'), rowsIn(choices, 'keepRows')];
  const skipsHidden = choices.hiddenRows === 'skip';
  /** @type {Map<string, string | false>} false to leave a row out, or the words that it was kept with */
  const before = new Map(recalled(remembered, 'rows'));
  if (skip.size + keep.size + before.size === 0 && !skipsHidden) return statuses;
  const numbers = new Set(rows.map(({ number }) => number));
  for (const [parameter, named] of Object.entries({ skipRows: skip, keepRows: keep })) {
    if (named.size > 0 && ![...named].some((row) => numbers.has(row)))
      throw badItem(parameter, String(choices[parameter]), 'names no row below the headings');
  }
  const answers = fingerprintsOf(rows, columns).flatMap((fingerprint, place) => {
    const row = rows[place];
    // New words may raise a new doubt.
    const words = digest(
      String(
        filledCells(row)
          .filter(isWords)
          .map(({ text }) => text)
          .sort(),
      ),
    );
    const earlier = row.hidden && choices.hiddenRows ? undefined : before.get(fingerprint);
    const skipped =
      skip.has(row.number) ||
      (!keep.has(row.number) && (earlier === false || (skipsHidden && row.hidden)));
    if (!skipped && !keep.has(row.number) && earlier !== words) return [];
    row.kept = !skipped;
    const reason = row.hidden ? 'it is hidden' : 'it was chosen to be left out';
    row.leftOut = skipped ? { code: 'left_out', reason } : undefined;
    return [[fingerprint, !skipped && words]];
  });
  remember.rows = memorised(answers);
  return statuses;
}
