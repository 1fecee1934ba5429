// A frozen share link's report: stored once, without what its reader may not see, and never worked out again.
import { gunzipSync, gzipSync } from 'node:zlib';
import { frozenTable } from '../../access/share-queries.js';
import { noSuchLink } from '../../access/shares.js';
import { requireCollection } from '../../collections/collection-queries.js';
import { loadCostSums } from '../../deals/cost-queries.js';
import { Problem } from '../../platform/problems.js';
import { numberInWords, some } from '../../platform/text.js';
import { costSumsFor } from '../../reports/audiences.js';
import { inOnePart, reportCsv, reportXlsx } from '../../reports/export-files.js';
import { EDITION } from '../../reports/later-columns.js';
import { loadReport } from '../../reports/report.js';
import { time } from '../format.js';
import { factsOf, goneIn } from './campaign-facts.js';
import { chartData } from './chart.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Stats } from '../../reports/summary.js' */
/** @import { CampaignFacts, ClientRequest } from './campaign-facts.js' */

/** Of videos and deals together. Each view of a frozen report unpacks all of it. */
const MOST_LINES = 20_000;

/**
 * Why a final report would not have the figures that are due by now, if so.
 * @param {Stats} stats
 * @param {CostSums} costSums
 */
function overdueInWords(
  { stale, asOf },
  { count_needed: countsNeeded, orders_needed: ordersNeeded },
) {
  const causes = [
    stale && `Readings are overdue${asOf ? `: some figures are from ${time(asOf)}` : ''}.`,
    countsNeeded && `${some(countsNeeded, 'deal needs', 'deals need')} a count.`,
    ordersNeeded && `${some(ordersNeeded, 'deal needs', 'deals need')} orders.`,
  ];
  return causes.filter(Boolean).join(' ');
}

/**
 * @param {Queries} db
 * @param {ClientRequest & { requireFresh: boolean }} request
 */
export async function freezeReport(db, request) {
  const { id, now } = request;
  const { videoCount, dealCount } = await requireCollection(db, id);
  if (videoCount + dealCount > MOST_LINES) {
    throw new Problem(
      'too_large',
      `A final report holds at most ${numberInWords(MOST_LINES)} posts and deals together. Send an export instead.`,
    );
  }
  const report = { ...(await loadReport(db, request)), edition: EDITION };
  const { stats } = report;
  const { pending } = stats.videos;
  if (pending > 0) {
    throw new Problem(
      'report_not_ready',
      `${some(pending, 'post is', 'posts are')} still to be read, and a final report would lack the figures for good. Try again once all are read${stats.networks ? ', or their counts are entered on the Counts page' : ''}.`,
    );
  }
  const costSums = await loadCostSums(db, id);
  const overdue = request.requireFresh && overdueInWords(stats, costSums);
  if (overdue) {
    const reason = `${overdue} A final report would keep the figures as they stand, for good.`;
    throw new Problem('figures_overdue', `${reason} To make it anyway, leave out requireFresh.`, {
      reason,
    });
  }
  const stored = {
    ...(await factsOf(db, request, report, costSumsFor(request, costSums))),
    gone: await goneIn(db, report.deals),
    chart: await chartData(db, { id, now }),
  };
  return gzipSync(JSON.stringify(stored)).toString('base64');
}

/**
 * @param {Queries} db
 * @param {string} id its share link's
 * @returns {Promise<CampaignFacts & { gone: string[], chart: Awaited<ReturnType<typeof chartData>> }>}
 */
export async function loadFrozen(db, id) {
  const [row] = await frozenTable.get(db, [{ id }]);
  if (!row) throw noSuchLink();
  const facts = JSON.parse(gunzipSync(Buffer.from(row.report, 'base64')).toString());
  // One that was stored in format 2 names neither, and has no brand, note or plan.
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
