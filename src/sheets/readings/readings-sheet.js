import { badEntries } from '../../platform/problems.js';
import { numberInWords } from '../../platform/text.js';
import { createMemory } from '../answers.js';
import { dateReader, plainDayOf, zoneOf } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { videoReader } from '../cells/videos.js';
import { choicesMade } from '../choices.js';
import { columnsOf, indexesOf, showColumns } from '../mapping/columns.js';
import { MAX_ROWS, tooLarge, valued } from '../formats/grid.js';
import { proposeMapping } from '../mapping/mapping.js';
import { unreadable } from '../questions.js';
import { skipCheck } from '../row-kinds.js';
import { settleScales } from '../mapping/scales.js';
import { studioFileOf } from '../studio.js';
import { badCell, entriesOf, findTable, overflowCheck } from '../table.js';
import { addUpGains, checkOffsets, seriesQuestions, zoneOfGains } from './gains.js';
import {
  COUNTS,
  READINGS_SHEET,
  checkZone,
  dateWarnings,
  readingColumns,
} from './reading-columns.js';

/** @import { DateTime } from 'luxon' */
/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Video } from '../../videos/video.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Recall } from '../mapping/remembered.js' */
/** @import { Asked } from '../questions.js' */
/** @import { ReadingColumns } from './reading-columns.js' */

/** @typedef {{ row: number, video: string, at: number, views: number | null, likes: number | null, comments: number | null }} SheetReading */

/**
 * @param {Uint8Array} bytes
 * @param {Asked} asked is added to
 * @param {object} options
 * @param {Choices | null} [options.choices]
 * @param {string} [options.charset] that of the request's Content-Type
 * @param {Recall} [options.recall]
 * @param {(ids: string[]) => Promise<Map<string, Video>>} [options.loadVideos] those that are tracked
 */
export async function readReadingsSheet(bytes, asked, options) {
  const choices = choicesMade(options.choices);
  const table = {
    ...findTable(bytes, READINGS_SHEET, choices, {}, options.charset),
    exported: false,
  };
  if (table.rows.length === 0) throw unreadable('The sheet has no readings.');
  const memory = createMemory(choices, {}, asked.questions);
  const columns = (asked.columns = columnsOf(table, READINGS_SHEET));
  const confirm = await proposeMapping(table, columns, READINGS_SHEET, memory, options.recall);
  const groups = readingColumns(table, columns);
  const assumesZone = !choices.timezone;
  if (assumesZone) checkZone(columns);
  settleScales(table, columns, [...COUNTS], memory);
  const mapping = confirm();
  groups.flatMap(({ at }) => (at ? dateWarnings(at, choices) : [])).forEach(memory.ask);
  if (choices.series === 'gained') choices.timezone = zoneOfGains(choices, columns);

  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const skipOf = skipCheck(table, columns);
  const overflowOf = overflowCheck(table);
  const skipped = [...table.above];
  const kept = table.rows.flatMap((row) => {
    const found = readVideos(row);
    const counted = groups.filter((group) =>
      group.counts.some(({ index }) => valued(row.cells[index])),
    );
    const skip =
      skipOf(row, found) ??
      (counted.length === 0 && { code: 'no_counts', reason: 'it has no count' });
    if (skip && row.cells.some(valued)) skipped.push({ row: row.number, ...skip });
    return skip
      ? []
      : counted.map((group) => ({ row, found, group, moment: momentOf(row, group) }));
  });
  if (kept.length > MAX_ROWS) throw tooLarge(`${numberInWords(MAX_ROWS)} readings`);

  const moments = kept.flatMap(({ row, moment }) =>
    moment ? { row: row.number, cell: moment } : [],
  );
  const { index: dated } = groups[0].at ?? groups[0].counts[0];
  const readDate = dateReader({ ...memory, columns, index: dated, entries: moments });
  const rows = [...new Set(kept.map(({ row }) => row))];
  const readers = columns.map(
    ({ index, role }) =>
      COUNTS.some((count) => count === role) &&
      numberReader({ ...memory, columns, index, entries: entriesOf(rows, index) }, true),
  );

  /** @type {BadEntry[]} */
  const errors = [];
  /** @type {Map<number, DateTime>} */
  const written = new Map();
  const readings = kept.map(({ row, found, group, moment }) => {
    /** @type {(index: number, reason: string) => void} */
    const refuse = (index, reason) => void errors.push(badCell(row, columns[index], reason));
    const overflow = overflowOf(row);
    if (overflow) refuse(-1, overflow);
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
    if ('reason' in date) refuse((group.at ?? group.counts[0]).index, date.reason);
    else {
      made.at = date.value;
      written.set(date.value, date.written);
    }

    for (const { role, index } of group.counts) {
      const cell = valued(row.cells[index]);
      const read = readers[index];
      if (!cell || !read) continue;
      const count = read(cell);
      if ('reason' in count) refuse(index, count.reason);
      else if (Number.isSafeInteger(count.value) && count.value >= 0)
        Object.assign(made, { [String(role)]: count.value });
      else refuse(index, `${role} must be a whole number, and cannot be negative`);
    }
    return made;
  });
  if (errors.length > 0) throw badEntries('invalid_sheet', errors);
  if (readings.length === 0) throw unreadable('The sheet has no readings.');
  const report = {
    sheet: table.sheet,
    columns: showColumns(columns),
    rows: table.rows.length,
    skipped,
  };
  const studio = studioFileOf(table) === 'Chart data';
  if (!choices.series) seriesQuestions(readings, columns, studio).forEach(memory.ask);
  if (choices.series !== 'gained') return { readings, report, mapping };

  if (assumesZone) checkOffsets([...written.values()], choices);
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
  totals.warnings.forEach(memory.ask);
  return { readings: totals.readings, report, mapping };
}

/**
 * The date's cell, joined with the time of day where that has its own column.
 * @param {Row} row
 * @param {ReadingColumns} columns
 * @returns {Cell | undefined}
 */
function momentOf({ cells }, { at, time, day: heading }) {
  const day = at ? valued(cells[at.index]) : heading;
  const clock = time && valued(cells[time.index]);
  if (!day || !clock) return day;
  return { text: `${day.date === undefined ? day.text : day.text.slice(0, 10)} ${clock.text}` };
}
