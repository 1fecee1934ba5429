import { loadHeadings } from '../../events/event-queries.js';
import { groupBy } from '../../platform/lists.js';
import { READING_CHOICES } from '../../sheets/choices.js';
import { STUDIO_ZONE, zoneOfGains } from '../../sheets/readings/gains.js';
import { rowsInWords } from '../../sheets/questions.js';
import { READINGS_SHEET } from '../../sheets/readings/reading-columns.js';
import { loadVideos } from '../../videos/video-queries.js';
import { render } from '../render.js';
import { MOST_ROWS, controlsOf } from './sheet-controls.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { Choices } from '../../sheets/choices.js' */
/** @import { ColumnReport } from '../../sheets/questions.js' */
/** @import { importPastReadings } from '../../tracking/past-reading-importer.js' */
/** @import { PastReadings } from '../../tracking/past-readings.js' */

/** @typedef {Awaited<ReturnType<typeof importPastReadings>>} DryRun */

const ROLES = {
  video: 'Video',
  at: 'Date',
  time: 'Time of day',
  views: 'Views',
  likes: 'Likes',
  comments: 'Comments',
};

/**
 * @param {Queries} db
 * @param {DryRun} result
 */
async function readingOf(db, { input, imported, replaced, skipped, dealsChanged, changes }) {
  /** @type {[PastReadings, { row: number, reason: string }[]]} */
  const [{ readings }, unread] = [JSON.parse(input), JSON.parse(skipped)];
  const byVideo = groupBy(
    readings.toSorted((a, b) => a.at - b.at),
    ({ video }) => video,
  );
  const listed = [...byVideo].slice(0, MOST_ROWS);
  const stored = await loadVideos(
    db,
    listed.map(([id]) => id),
  );
  const campaigns = await loadHeadings(
    db,
    changes.map(({ collection }) => ({ collectionId: collection })),
  );
  return {
    dealsChanged,
    changes: changes.map((change) => ({
      ...change,
      name: change.creator ?? change.deal,
      campaign: campaigns.get(change.collection)?.name || change.collection,
    })),
    imported,
    replaced,
    videos: listed.map(([id, own]) => ({
      id,
      title: stored.get(id)?.title,
      count: own.length,
      first: own[0],
      last: own.at(-1),
    })),
    unlisted: byVideo.size - listed.length,
    skipped: [...groupBy(unread, ({ reason }) => reason)]
      .slice(0, MOST_ROWS)
      .map(([reason, alike]) => ({
        reason,
        rows: rowsInWords(alike.map(({ row }) => row)),
      })),
  };
}

/**
 * Where the days of gains were taken to end, with the other likely zones.
 * @param {Choices} choices
 * @param {DryRun} result
 */
function daysOfGains(choices, { report }) {
  if (choices.series !== 'gained') return null;
  const { columns } = /** @type {{ columns: ColumnReport[] }} */ (report);
  const used = zoneOfGains(choices, columns);
  const likely = { [STUDIO_ZONE]: 'Pacific time', UTC: 'UTC' };
  const answers = Object.entries(likely)
    .filter(([zone]) => zone !== used)
    .map(([value, name]) => ({ label: `Use ${name}`, parameter: 'timezone', value }));
  return { zone: used === STUDIO_ZONE ? likely[used] : used, answers };
}

/**
 * How a sheet of past readings was read, as part of a page.
 * @param {Queries} db
 * @param {{ choices: Choices, result?: DryRun, problem?: PlainProblem }} trial
 */
export async function readingsPreview(db, trial) {
  return render('readings-preview', {
    ...(trial.result && (await readingOf(db, trial.result))),
    ...controlsOf(READING_CHOICES, READINGS_SHEET, ROLES, {
      ...trial,
      ...Object(trial.result?.report),
    }),
    days: trial.result && daysOfGains(trial.choices, trial.result),
  });
}
