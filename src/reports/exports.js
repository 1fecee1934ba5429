// Exports are made a part at a time, so that only the finished file is ever held whole.
import { loadVideoIds, requireCollection } from '../collections/collection-queries.js';
import { detailsOf } from '../collections/collection.js';
import { creatorNameOf } from '../deals/deal-names.js';
import { listFieldHeadings, loadDeals, termsOfDeals } from '../deals/deal-queries.js';
import { showDeal } from '../deals/deal.js';
import { standingsInParts } from '../deals/filter-queries.js';
import { showStanding } from '../deals/standing.js';
import { loadHeadings } from '../events/event-queries.js';
import { chunksOf } from '../platform/lists.js';
import { sourceState } from '../networks/source.js';
import { isShown, reportFor, standingFor } from './audiences.js';
import { financeWorksheet } from './export-columns.js';
import { reportCsv, reportXlsx, tableCsv, tablesXlsx } from './export-files.js';
import { findCreators } from './list-queries.js';
import { EVERY_ROW, showCreators, showVideos } from './lists.js';
import { loadStats } from './report.js';

/** @import { Standing } from '../deals/standing.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { DealFilter } from '../deals/filter-queries.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { ReportParts } from './export-files.js' */
/** @import { ExportRequest } from './export-reply.js' */
/** @import { Report } from './report.js' */

const ROWS_PER_PART = 500;

/**
 * Groups deals so that each group has about a part's worth of videos. There is at least one.
 * @param {Standing[]} standings
 */
function* byLines(standings) {
  let [start, lines] = [0, 0];
  for (const [index, { sums }] of standings.entries()) {
    if (lines >= ROWS_PER_PART) {
      yield standings.slice(start, index);
      [start, lines] = [index, 0];
    }
    lines += sums.videos ?? 1;
  }
  yield standings.slice(start);
}

/**
 * @param {Queries} db
 * @param {ExportRequest} request
 * @returns {Promise<ReportParts>}
 */
async function reportInParts(db, request) {
  const { id, now } = request;
  const outline = await requireCollection(db, id);
  const stats = await loadStats(db, request);
  const collection = { id, ...detailsOf(outline), videos: [] };
  const fieldHeadings = isShown(request, 'deal/fields') ? await listFieldHeadings(db, id) : [];
  /** @type {(lists: Partial<Report>, deals?: Terms[]) => Report} */
  const partWith = (lists, deals = []) =>
    reportFor(request, {
      ...{ collection: { ...collection, deals }, stats, videos: [], creators: [], deals: [] },
      ...lists,
    });
  /** @type {(standings: Standing[], videos: Report['videos']) => Promise<Report>} without the deals' evidence */
  async function linesOf(standings, videos) {
    const terms = await termsOfDeals(db, standings);
    const deals = standings.map((standing, place) =>
      showDeal({ terms: terms[place], standing: standingFor(request, standing), parts: [] }),
    );
    return { ...partWith({ videos, deals }, terms), fieldHeadings };
  }

  return {
    summary: partWith({}),
    async *videos() {
      for (const ids of chunksOf(await loadVideoIds(db, id), ROWS_PER_PART)) {
        const { rows, standings } = await showVideos(db, id, ids, now);
        yield linesOf([...standings.values()], rows);
      }
      for await (const standings of standingsInParts(db, { collection: id, hasNoVideo: true }))
        yield linesOf(standings, []);
    },
    async *creators() {
      // A collection with no rows still has its headings.
      yield partWith({});
      const { groups } = await findCreators(db, id, EVERY_ROW);
      for (const some of chunksOf(groups, ROWS_PER_PART))
        yield partWith({ creators: await showCreators(db, outline, some, request) });
    },
    async *deals() {
      for await (const found of standingsInParts(db, { collection: id }))
        for (const standings of byLines(found.map((deal) => standingFor(request, deal))))
          yield partWith({ deals: (await loadDeals(db, standings)).map(showDeal) });
    },
  };
}

/**
 * @param {Queries} db
 * @param {ExportRequest} request
 */
export async function exportReport(db, request) {
  const parts = await reportInParts(db, request);
  return request.format === 'csv' ? reportCsv(parts) : reportXlsx(parts);
}

/**
 * A line for each deal that a filter finds, for finance.
 * @param {Queries} db
 * @param {{ filter: DealFilter, format: 'csv' | 'xlsx' }} request
 */
export async function exportDeals(db, { filter, format }) {
  const stats = await sourceState.read(db, 'source');
  async function* tables() {
    for await (const standings of standingsInParts(db, filter)) {
      const headings = await loadHeadings(db, standings);
      const lines = standings.map((deal) => ({
        collection: { ...headings.get(deal.collectionId), currency: deal.currency },
        deal: { id: deal.id, creator: creatorNameOf(deal), ...showStanding(deal) },
      }));
      yield financeWorksheet(stats, lines);
    }
  }
  return format === 'csv' ? tableCsv(tables()) : tablesXlsx({ Deals: tables() }, null);
}
