import { badEntries } from '../../platform/problems.js';
import { dateReader, plainDayOf, zoneOf } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { checkChoices, columnName } from '../cells/question.js';
import { videoReader } from '../cells/videos.js';
import { READING_CHOICES, READING_ROLES } from '../choices.js';
import { assignColumns, indexesOf } from '../columns.js';
import { valued } from '../formats/grid.js';
import { readingsVocabulary } from '../headings.js';
import { skipCheck } from '../row-kinds.js';
import { settleScales } from '../scales.js';
import { emptySheet, findTable, overflowCheck, skippedAbove } from '../table.js';
import { addUpGains, checkOffsets, checkTotals, zoneOfGains } from './gains.js';
import { checkZone, dateWarnings, isStudioChart, placeColumns } from './reading-columns.js';

/** @import { DateTime } from 'luxon' */
/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { ColumnReading } from '../cells/numbers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Cell, Row } from '../formats/grid.js' */

/** @typedef {{ row: number, video: string, at: number, views: number | null, likes: number | null, comments: number | null }} SheetReading */

/**
 * Reads past readings, one to a row.
 * @param {Uint8Array} bytes
 * @param {object} options
 * @param {Choices | null} [options.choices]
 * @param {string} [options.charset] that of the request's Content-Type
 * @param {(ids: string[]) => Promise<Map<string, Video>>} [options.loadVideos] those that are tracked
 */
export async function readReadingsSheet(bytes, options = {}) {
  const choices = checkChoices(options.choices, READING_CHOICES);
  const vocabulary = readingsVocabulary;
  const table = findTable(bytes, vocabulary, choices, {}, options.charset);
  if (table.rows.length === 0) throw emptySheet('no readings');
  const { columns } = assignColumns(table, {
    roles: READING_ROLES,
    vocabulary,
    choices,
    remembered: {},
  });
  const { at, time, counts } = placeColumns(table, columns);
  const warnings = settleScales(
    table,
    columns,
    counts.map(({ index }) => index),
    { choices, remembered: {}, remember: {} },
  );
  warnings.push(...dateWarnings(columns[at], choices.accept));
  const assumesZone = !choices.timezone;
  if (assumesZone) checkZone(columns);
  if (choices.series === 'gained') choices.timezone = zoneOfGains(choices, columns);

  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const skipOf = skipCheck(table, columns);
  const overflowOf = overflowCheck(table);
  const skipped = skippedAbove(table);
  const kept = table.rows.flatMap((row) => {
    const found = readVideos(row);
    const uncounted = counts.every(({ index }) => !valued(row.cells[index]));
    const skip =
      skipOf(row, found) ?? (uncounted && { code: 'no_counts', reason: 'it has no count' });
    if (skip && row.cells.some(valued)) skipped.push({ row: row.number, ...skip });
    return skip ? [] : [{ row, found, moment: momentOf(row, at, time) }];
  });

  /** @type {(index: number, cellOf: (line: typeof kept[0]) => Cell | undefined) => ColumnReading} */
  const reading = (index, cellOf) => ({
    index,
    columns,
    choices,
    remembered: {},
    entries: kept.flatMap((line) => {
      const cell = valued(cellOf(line));
      return cell ? [{ row: line.row.number, cell }] : [];
    }),
  });
  const readDate = dateReader(reading(at, (line) => line.moment));
  const readers = counts.map(({ role, index }) => ({
    role,
    index,
    read: numberReader(
      reading(index, (line) => line.row.cells[index]),
      true,
    ),
  }));

  /** @type {BadEntry[]} */
  const errors = [];
  /** @type {Map<number, DateTime>} */
  const written = new Map();
  const readings = kept.map(({ row, found, moment }) => {
    /** @type {(index: number, reason: string) => void} */
    const refuse = (index, reason) =>
      void errors.push({
        row: row.number,
        column: columns[index].column,
        value: row.cells[index]?.text ?? null,
        reason: `in ${columnName(columns[index])}, ${reason}`,
      });
    const overflow = overflowOf(row);
    if (overflow) errors.push({ row: row.number, value: null, reason: overflow });
    if (found.fault) refuse(found.index, found.fault.reason);
    else if (new Set(found.videos).size !== 1)
      refuse(found.index, 'a reading needs exactly one video');

    /** @type {SheetReading} */
    const made = {
      row: row.number,
      video: found.videos[0],
      at: 0,
      views: null,
      likes: null,
      comments: null,
    };
    const date = moment ? readDate(moment) : { reason: 'a reading needs its date' };
    if ('reason' in date) refuse(at, date.reason);
    else {
      made.at = date.value;
      written.set(date.value, date.written);
    }

    for (const { role, index, read } of readers) {
      const cell = valued(row.cells[index]);
      if (!cell) continue;
      const count = read(cell);
      if ('reason' in count) refuse(index, count.reason);
      else if (Number.isSafeInteger(count.value) && count.value >= 0) made[role] = count.value;
      else refuse(index, `${role} must be a whole number, and cannot be negative`);
    }
    return made;
  });
  if (errors.length > 0) throw badEntries('invalid_sheet', errors, { columns });
  if (readings.length === 0) throw emptySheet('no readings');
  const report = { sheet: table.sheet, columns, rows: table.rows.length, skipped };
  const studio = isStudioChart(table, columns);
  if (!choices.series) checkTotals(readings, columns, studio);
  if (choices.series !== 'gained') return { readings, report, warnings };

  if (assumesZone) checkOffsets([...written.values()], choices, columns);
  const stored = await options.loadVideos?.([...new Set(readings.map(({ video }) => video))]);
  const published = new Map(
    kept.map(({ row, found }) => [found.videos[0], studio ? row.cells[3] : undefined]),
  );
  const totals = addUpGains(
    readings,
    written,
    choices,
    (video) =>
      plainDayOf(published.get(video), zoneOf(choices)) ?? stored?.get(video)?.startedAt ?? null,
  );
  return { readings: totals.readings, report, warnings: [...warnings, ...totals.warnings] };
}

/**
 * The date's cell, joined with the time of day where that has its own column.
 * @param {Row} row
 * @param {number} at
 * @param {number | undefined} time
 * @returns {Cell | undefined}
 */
function momentOf({ cells }, at, time) {
  const day = valued(cells[at]);
  const clock = time === undefined ? undefined : valued(cells[time]);
  if (!day || !clock) return day;
  return { text: `${day.date === undefined ? day.text : day.text.slice(0, 10)} ${clock.text}` };
}
