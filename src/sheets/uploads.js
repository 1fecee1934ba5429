// What job threads make of an uploaded sheet. The parts that can be large are given as JSON.
import { planEdit } from '../collections/collection-plans.js';
import { findCollection } from '../collections/collection-queries.js';
import { findsIn } from '../collections/find-queries.js';
import { withFinds, withoutFinds } from '../collections/finds.js';
import { checkCollection } from '../collections/preconditions.js';
import {
  listCorrectedCurrencies,
  listCorrections,
  listDealEntries,
} from '../deals/correction-queries.js';
import { recordedDeals } from '../deals/record-queries.js';
import { followRemovals } from '../deals/removed-deals.js';
import { canonical } from '../deals/term-fields.js';
import { loadVideos } from '../videos/video-queries.js';
import { readCampaignSheet } from './campaign/campaign-sheet.js';
import { changesBetween } from './campaign/changes.js';
import { mergeSheet } from './campaign/merge.js';
import { readReadingsSheet } from './readings/readings-sheet.js';
import { showWarnings } from './warnings.js';

/** @import { PlannedSheet, SheetUpload } from '../collections/editor.js' */
/** @import { Edit } from '../collections/preconditions.js' */
/** @import { Queries } from '../platform/db/database.js' */

/** As many as a preview lists. */
const ROWS_GIVEN = 500;

/**
 * Turns a campaign's sheet into an ordinary edit of the collection as it is now, and plans that.
 * @param {Queries} db
 * @param {SheetUpload & Edit} upload
 * @returns {Promise<PlannedSheet>}
 */
export async function planSheet(db, { bytes, choices, skipInvalid, charset, strict, ...target }) {
  const stored = await findCollection(db, target.id);
  const before = stored?.collection ?? { videos: [], deals: [], currency: null };
  const remembered = stored?.row.choices ?? null;
  const { currency } = before;
  const sheet = await readCampaignSheet(bytes, {
    choices,
    skipInvalid,
    charset,
    remembered,
    currency,
  });
  checkCollection(target, stored?.row);

  const recorded = await recordedDeals(db, target.id);
  const finds = await findsIn(db, target.id);
  const known = { ...before, deals: withoutFinds(before.deals, finds, sheet.order) };
  const removals = followRemovals(await listDealEntries(db, target.id));
  const corrections = [...(await listCorrections(db, target.id)), ...removals.corrections];
  const merged = mergeSheet(known, sheet, {
    remembered,
    keepIds: new Set([...recorded, ...[...finds, ...corrections].map(({ dealId }) => dealId)]),
    corrections,
    findRemoved: removals.findRemoved,
    correctedCurrencies: await listCorrectedCurrencies(db, target.id),
    strict,
  });

  const deals = withFinds(merged.deals, before.deals, finds).deals.map(canonical);
  const videos = [...new Set([...merged.videos, ...deals.flatMap((deal) => deal.videos)])];
  const changes = changesBetween(
    before,
    { currency: merged.currency, videos, deals },
    merged.formerIds,
  );
  const read = sheet.entries.filter(({ kind }) => kind === 'deal' || kind === 'videos');
  return {
    planned: await planEdit(db, {
      ...target,
      currency: merged.currency,
      videos: merged.videos,
      deals: merged.deals,
      imported: {
        choices: merged.choices,
        warnings: merged.flags,
        namesCreators: sheet.fields.includes('creator'),
        askedOfAgreements: !sheet.fields.includes('agreed/owed'),
      },
    }),
    report: JSON.stringify({ ...sheet.report, warnings: merged.warnings, changes }),
    rows: JSON.stringify({ first: read.slice(0, ROWS_GIVEN), count: read.length }),
  };
}

/**
 * @param {Queries} db
 * @param {SheetUpload} upload
 */
export async function readReadingsUpload(db, { bytes, strict, ...options }) {
  const { readings, report, warnings } = await readReadingsSheet(bytes, {
    ...options,
    loadVideos: (ids) => loadVideos(db, ids),
  });
  return {
    input: JSON.stringify({ readings, skipped: report.skipped }),
    columns: report.columns,
    warnings: showWarnings(warnings, strict),
  };
}
