// What job threads make of an uploaded sheet. The parts that can be large are given as JSON.
import { planEdit } from '../collections/collection-plans.js';
import { findCollection } from '../collections/collection-queries.js';
import { findsIn } from '../collections/find-queries.js';
import { withFinds, withoutFinds } from '../collections/finds.js';
import { findMappings } from '../collections/mapping-queries.js';
import { checkCollection } from '../collections/preconditions.js';
import { findCreatorsNamed } from '../creators/creator-queries.js';
import { withSchedules } from '../deals/bills/instalments.js';
import {
  listCorrectedCurrencies,
  listCorrections,
  listDealEntries,
} from '../deals/correction-queries.js';
import { paidByDeal, recordedDeals } from '../deals/record-queries.js';
import { followRemovals } from '../deals/removed-deals.js';
import { canonical } from '../deals/term-fields.js';
import { Problem } from '../platform/problems.js';
import { loadVideos } from '../videos/video-queries.js';
import { readCampaignSheet } from './campaign/campaign-sheet.js';
import { changesBetween } from '../collections/changes.js';
import { emailsIn } from './campaign/emails.js';
import { mergeSheet } from './campaign/merge.js';
import { showColumns } from './mapping/columns.js';
import { refusal, showQuestions } from './questions.js';
import { readReadingsSheet } from './readings/readings-sheet.js';

/** @import { CollectionEdit } from '../collections/collection-plans.js' */
/** @import { PlannedSheet, SheetUpload } from '../collections/editor.js' */
/** @import { Edit } from '../collections/preconditions.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Asked, Question } from './questions.js' */

/** As many as a preview lists. */
const ROWS_GIVEN = 500;

/** The answers to these may change the other questions. */
const FIRST = ['readings_sheet', 'assumed_encoding', 'columns'];

/**
 * Reads a sheet, and then refuses it if a question is open. Any refusal says how the columns were read.
 * @template Result
 * @param {{ strict?: boolean, preview?: boolean }} how a preview lists its questions beside its result
 * @param {(asked: Asked) => Promise<Result>} read
 */
export async function asking({ strict, preview }, read) {
  /** @type {Asked} */
  const asked = { questions: [] };
  /** @param {Question} question */
  const canWait = ({ required, code }) => Number(!required && !FIRST.includes(code));
  const open = () =>
    asked.questions
      .filter(({ required }) => strict || preview || required)
      .sort((a, b) => canWait(a) - canWait(b));
  try {
    const result = await read(asked);
    if (!preview && open().length > 0) throw refusal(open());
    return result;
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 400) throw error;
    // A row may fail only because of what was assumed in place of an answer.
    const causes = open().filter(
      ({ required, code }) => required || (strict && code === 'columns'),
    );
    const errors = causes.some(({ required }) => required) ? undefined : error.extra.errors;
    const problem =
      error.code === 'invalid_sheet' && causes.length > 0 ? refusal(open(), errors) : error;
    if (open().length > 0) problem.extra.questions ??= showQuestions(open());
    problem.extra.columns = asked.columns && showColumns(asked.columns);
    throw problem;
  }
}

/**
 * Turns a campaign's sheet into an ordinary edit of the collection as it is now, and plans that.
 * @param {Queries} db
 * @param {SheetUpload & Edit} upload
 * @returns {Promise<PlannedSheet>}
 */
export async function planSheet(db, { strict, preview, ...upload }) {
  const { edit, ...read } = await asking({ strict, preview }, (asked) =>
    readAsEdit(db, upload, asked),
  );
  return { ...read, planned: await planEdit(db, edit) };
}

/** @type {(db: Queries, upload: SheetUpload & Edit, asked: Asked) => Promise<Omit<PlannedSheet, 'planned'> & { edit: CollectionEdit }>} */
async function readAsEdit(db, { bytes, choices, skipInvalid, charset, ...target }, asked) {
  const stored = await findCollection(db, target.id);
  const before = stored?.collection ?? { videos: [], deals: [], currency: null };
  const remembered = stored?.row.choices ?? null;
  const sheet = await readCampaignSheet(bytes, asked, {
    ...{ choices, skipInvalid, charset, remembered, stored: before },
    recall: (wanted) => findMappings(db, wanted),
  });
  checkCollection(target, stored?.row);

  const recorded = await recordedDeals(db, target.id);
  const finds = await findsIn(db, target.id);
  const known = { ...before, deals: withoutFinds(before.deals, finds, sheet.order) };
  const removals = followRemovals(await listDealEntries(db, target.id));
  const corrections = [...(await listCorrections(db, target.id)), ...removals.corrections];
  const context = {
    remembered,
    recorded,
    paid: await paidByDeal(db, target.id),
    creators: await findCreatorsNamed(
      db,
      emailsIn(sheet).map(({ creator }) => creator),
    ),
    now: target.now,
    keepIds: new Set([...recorded, ...[...finds, ...corrections].map(({ dealId }) => dealId)]),
    corrections,
    findRemoved: removals.findRemoved,
    schedule: stored?.row.instalments,
    correctedCurrencies: await listCorrectedCurrencies(db, target.id),
  };
  const merged = mergeSheet(known, sheet, context, asked.questions);

  const scheduled = withSchedules(merged.deals, before.deals, context.schedule);
  const deals = withFinds(scheduled, before.deals, finds).deals.map(canonical);
  const videos = [...new Set([...merged.videos, ...deals.flatMap((deal) => deal.videos)])];
  const changes = changesBetween(before, { currency: merged.currency, videos, deals }, merged);
  const read = sheet.entries.filter(({ kind }) => kind === 'deal' || kind === 'videos');
  const matched = new Map(
    merged.placed.slice(0, 2 * ROWS_GIVEN).map(({ row, old }) => [row, old?.id]),
  );
  const first = read
    .slice(0, ROWS_GIVEN)
    .map((entry) => ({ ...entry, matched: matched.get(entry.rows[0]) }));
  return {
    edit: {
      ...target,
      currency: merged.currency,
      videos: merged.videos,
      deals: merged.deals,
      imported: {
        choices: merged.choices,
        warnings: merged.flags,
        payments: merged.payments,
        emails: merged.emails,
        mapping: sheet.mapping,
        namesCreators: sheet.fields.includes('creator'),
        askedOfAgreements: !sheet.fields.includes('agreed/owed'),
      },
    },
    report: JSON.stringify({ ...sheet.report, warnings: showQuestions(asked.questions), changes }),
    rows: JSON.stringify({ first, count: read.length }),
  };
}

/**
 * @param {Queries} db
 * @param {SheetUpload} upload
 */
export function readReadingsUpload(db, { bytes, strict, preview, ...options }) {
  return asking({ strict, preview }, async (asked) => {
    const { readings, report, mapping } = await readReadingsSheet(bytes, asked, {
      ...options,
      loadVideos: (ids) => loadVideos(db, ids),
      recall: (wanted) => findMappings(db, wanted),
    });
    return {
      input: JSON.stringify({ readings, skipped: report.skipped }),
      mapping,
      columns: report.columns,
      warnings: showQuestions(asked.questions),
    };
  });
}
