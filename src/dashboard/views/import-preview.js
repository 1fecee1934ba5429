import { findOutline } from '../../collections/collection-queries.js';
import { previewCost } from '../../deals/cost-preview.js';
import { CAMPAIGN_COLUMNS, SHEET_CHOICES } from '../../sheets/choices.js';
import { loadVideos } from '../../videos/video-queries.js';
import { render } from '../render.js';
import { MOST_ROWS, controlsOf } from './sheet-controls.js';
import { changesInWords, otherTermsInWords, priceInWords } from './term-words.js';

/** @import { Changes } from '../../collections/changes.js' */
/** @import { EditResult } from '../../collections/collection-commands.js' */
/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { Choices } from '../../sheets/choices.js' */

/** The skipped rows that can be put back. */
const REVERSIBLE = ['left_out', 'cancelled', 'total'];

const ROLES = Object.fromEntries(CAMPAIGN_COLUMNS.map(({ role, label }) => [role, label]));

/**
 * @typedef {object} Trial a sheet, with the result or the problem of its dry run
 * @property {string} id
 * @property {number} now
 * @property {Uint8Array} bytes
 * @property {Choices} choices
 * @property {boolean} [skipInvalid]
 * @property {EditResult} [result]
 * @property {PlainProblem} [problem]
 */

/**
 * The dry run's result has deals but not their rows, so the sheet is read again for those.
 * @param {Queries} db
 * @param {Trial} trial
 * @param {Outline | null} stored
 */
async function readingOf(db, { bytes, choices, skipInvalid, result, now }, stored) {
  /** @type {Changes} */
  const changes = JSON.parse(String(result?.changes));
  const collection = JSON.parse(String(result?.saved));
  const { readCampaignSheet } = await import('../../sheets/campaign/campaign-sheet.js');
  const options = { choices, skipInvalid, remembered: stored?.choices, currency: stored?.currency };
  const { entries, report } = await readCampaignSheet(bytes, options);
  const read = entries.filter(({ kind }) => kind === 'deal' || kind === 'videos');
  const { skipped } = report;
  const rows = [
    ...read.slice(0, MOST_ROWS),
    ...skipped
      .slice(0, MOST_ROWS)
      .map(({ row, code, reason }) => ({ rows: [row], reason, chosen: REVERSIBLE.includes(code) })),
  ].sort((a, b) => a.rows[0] - b.rows[0]);
  return {
    ...report,
    collection,
    warnings: JSON.parse(String(result?.warnings)),
    cost: await previewCost(db, collection, stored?.currency ?? null, now),
    changes,
    rows,
    unlisted: read.length + skipped.length - rows.length,
    replaces: stored !== null,
    leaving: await loadVideos(db, changes.removed.videos.slice(0, MOST_ROWS)),
  };
}

/**
 * How a sheet was read and what saving it would do, as part of a page.
 * @param {Queries} db
 * @param {Trial} trial
 */
export async function importPreview(db, trial) {
  const { id, skipInvalid, problem } = trial;
  const stored = await findOutline(db, id);
  return render('preview', {
    ...controlsOf(SHEET_CHOICES, ROLES, trial),
    ...(!problem && (await readingOf(db, trial, stored))),
    id,
    skipInvalid,
    currency: stored?.currency ?? null,
    priceInWords,
    otherTermsInWords,
    changesInWords,
  });
}
