// The report that a share link opens. It leaves out whatever has no figure.
import { requireCollection } from '../../collections/collection-queries.js';
import { detailsOf } from '../../collections/collection.js';
import { reportFor, seesAmounts } from '../../reports/audiences.js';
import { render } from '../render.js';
import { factsOf } from './campaign-facts.js';
import { campaignSummer } from './campaign-sums.js';
import { creatorLine, dealLine, videoLine } from './campaign-words.js';
import { evidenceWords } from './evidence-words.js';
import { loadFrozen } from './frozen.js';
import { bestPosts, hasKnownCost, headlineFigures, networkBars, planBars } from './highlights.js';
import { agesOf, completeness, unreadOf } from './notices.js';
import { salesSection } from './sales.js';
import { frozenRows, storedRows } from './table-rows.js';
import { loadTable, withoutEmptyColumns } from './tables.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */
/** @import { ClientRequest } from './campaign-facts.js' */
/** @import { PageQuery } from './pages.js' */

/**
 * `frozen` is the id of a frozen share link, and `base` the report's path.
 * @typedef {ClientRequest & { base: string, frozen?: string, frame: Frame, query: PageQuery, isPreview: boolean,
 *   storeOk: boolean }} PageRequest
 */

/** The report is made for printing, so its pages are long. */
const PAGE_SIZE = 200;
const BEST_POSTS = 3;

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
async function loadLive(db, request) {
  const { id } = request;
  const outline = await requireCollection(db, id);
  const sumCampaign = await campaignSummer(db, request);
  const { stats, costSums } = await sumCampaign(outline);
  const collection = { id, ...detailsOf(outline), videos: [], deals: [] };
  const report = reportFor(request, { collection, stats, videos: [], creators: [], deals: [] });
  return {
    facts: await factsOf(db, request, report, costSums),
    find: storedRows(db, outline, request),
  };
}

/** @type {(figures: { known: boolean }[]) => object[]} */
const onlyKnown = (figures) => figures.filter(({ known }) => known);

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function clientReport(db, request) {
  const { id, base, frozen, frame, query, isPreview, storeOk } = request;
  const final = frozen ? await loadFrozen(db, frozen) : null;
  const { facts, find } = final
    ? { facts: final, find: frozenRows(final) }
    : await loadLive(db, request);
  const { collection, stats } = facts.report;
  const { currency } = collection;
  const view = {
    query,
    pageSize: PAGE_SIZE,
    forTeam: false,
    priced:
      seesAmounts(request) &&
      facts.dealCount > 0 &&
      Boolean(stats.cost && hasKnownCost(stats.cost)),
    withSales: Boolean(stats.cost?.sales),
    hasOtherNetworks: Boolean(stats.networks),
    currency,
    now: facts.now,
  };

  const videos = await loadTable('videos', find.videos, view);
  const creators = await loadTable('creators', find.creators, view);
  const deals = await loadTable('deals', find.deals, view);
  const gone = new Set(await find.gone(deals.rows));
  const sales =
    facts.salesFacts &&
    stats.cost?.sales &&
    salesSection(stats.cost.sales, facts.salesFacts, currency);
  const posts = videos.rows.map(videoLine);
  const withViews = creators.rows.filter(({ impressions }) => impressions);

  return render('client-report', {
    ...facts,
    ...view,
    ...evidenceWords,
    ...{ frame, id, base, stats, isPreview },
    name: collection.name || id,
    frozen: Boolean(frozen),
    completeness: completeness(stats),
    ages: agesOf(stats),
    unread: unreadOf(stats),
    mayBeOld: stats.stale || !(storeOk || frozen),
    figures: stats.videos.total > 0 ? onlyKnown(headlineFigures(stats, view)) : [],
    bestPosts: videos.total > 1 ? await bestPosts(find.videos, BEST_POSTS) : [],
    networks: networkBars(stats),
    plan: planBars(facts.plan ?? null),
    sales: sales && { ...sales, figures: onlyKnown(sales.figures) },
    tables: {
      videos: withoutEmptyColumns({ ...videos, rows: posts }),
      creators: withoutEmptyColumns({
        ...creators,
        rows: withViews.map((row) => creatorLine(row, view)),
      }),
      deals: { ...deals, rows: deals.rows.map((deal) => dealLine(deal, view, gone)) },
    },
  });
}
