// A frozen share link's report: stored once, without what its reader may not see, and never worked out again.
import { gunzipSync, gzipSync } from 'node:zlib';
import { frozenTable } from '../../access/share-queries.js';
import { noSuchLink } from '../../access/shares.js';
import { requireCollection } from '../../collections/collection-queries.js';
import { Problem } from '../../platform/problems.js';
import { numberInWords, some } from '../../platform/text.js';
import { inOnePart, reportCsv, reportXlsx } from '../../reports/export-files.js';
import { EDITION } from '../../reports/later-columns.js';
import { loadReport } from '../../reports/report.js';
import { loadSums } from '../../reports/stats-queries.js';
import { factsOf } from './campaign-facts.js';
import { chartData } from './chart.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { CampaignFacts } from './campaign-facts.js' */

/** Of videos and deals together. Each view of a frozen report unpacks all of it. */
const MOST_LINES = 20_000;

/**
 * @param {Queries} db
 * @param {{ id: string, costs: boolean, sales: boolean, now: number }} args
 */
export async function freezeReport(db, { id, costs, sales, now }) {
  const { videoCount, dealCount } = await requireCollection(db, id);
  if (videoCount + dealCount > MOST_LINES) {
    throw new Problem(
      'too_large',
      `A frozen report holds at most ${numberInWords(MOST_LINES)} videos and deals together. Send an export instead.`,
    );
  }
  const request = { id, audience: /** @type {const} */ ('client'), costs, sales, now };
  const sums = await loadSums(db, id);
  const { pending } = sums.videos;
  if (pending > 0) {
    throw new Problem(
      'report_not_ready',
      `${some(pending, 'video is', 'videos are')} still to be read, and a final report would lack the figures for good. Try again once all are read${sums.networks ? ', or their counts are entered' : ''}.`,
    );
  }
  const facts = await factsOf(db, request, await loadReport(db, request), sums.cost);
  const chart = await chartData(db, { id, now });
  const report = { ...facts.report, edition: EDITION };
  return gzipSync(JSON.stringify({ ...facts, report, chart })).toString('base64');
}

/**
 * @param {Queries} db
 * @param {string} id its share link's
 * @returns {Promise<CampaignFacts & { chart: Awaited<ReturnType<typeof chartData>> }>}
 */
export async function loadFrozen(db, id) {
  const [row] = await frozenTable.get(db, [{ id }]);
  if (!row) throw noSuchLink();
  const facts = JSON.parse(gunzipSync(Buffer.from(row.report, 'base64')).toString());
  // One that was stored in format 2 names neither.
  facts.report.audience = 'client';
  facts.report.edition ??= 1;
  return facts;
}

/**
 * @param {Queries} db
 * @param {{ frozen: string }} args
 */
export async function frozenChart(db, { frozen }) {
  return (await loadFrozen(db, frozen)).chart;
}

/**
 * @param {Queries} db
 * @param {{ id: string, frozen: string, format: 'csv' | 'xlsx' }} args `id` is its collection's, whose size says how long this takes
 */
export async function frozenExport(db, { frozen, format }) {
  const parts = inOnePart((await loadFrozen(db, frozen)).report);
  return format === 'csv' ? reportCsv(parts) : reportXlsx(parts);
}
