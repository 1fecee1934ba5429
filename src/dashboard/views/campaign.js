import { requireCollection } from '../../collections/collection-queries.js';
import { detailsOf } from '../../collections/collection.js';
import { findStandings } from '../../deals/filter-queries.js';
import { isShown, reportFor } from '../../reports/audiences.js';
import { render } from '../render.js';
import { budgetOf } from './budget.js';
import { dealsSeenBy, factsOf } from './campaign-facts.js';
import { campaignSummer } from './campaign-sums.js';
import { costNote, creatorLine, dealLine, networkLines, videoLine } from './campaign-words.js';
import { namedDeal } from './deal-rows.js';
import { agreedInWords, basisInWords, doubtInWords } from './evidence-words.js';
import { loadFrozen } from './frozen.js';
import { completeness, noticesOf, unreadOf } from './notices.js';
import { linkTo } from './pages.js';
import { resultLine, salesSection } from './sales.js';
import { frozenRows, storedRows } from './table-rows.js';
import { loadTables } from './tables.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Reader } from '../../reports/audiences.js' */
/** @import { Report } from '../../reports/report.js' */
/** @import { Frame } from '../frame.js' */
/** @import { TableQuery } from './tables.js' */

/**
 * Which campaign is read, by whom, and at which path. `frozen` is the id of a frozen share link.
 * @typedef {Reader & { id: string, base: string, frozen?: string }} Visit
 */

/** @typedef {Visit & { frame: Frame, query: TableQuery, storeOk: boolean, now: number }} PageRequest */

const MOST_NAMED = 3;

/** A client's report is made for printing, so its pages are longer. */
const PAGE_SIZES = { team: 50, client: 200 };

/** @type {(request: PageRequest, dealCount: number, stats: Report['stats']) => Parameters<typeof loadTables>[1]} */
const tableView = ({ query, audience, costs, sales }, dealCount, stats) => ({
  query,
  priced: costs && dealCount > 0,
  withSales: isShown({ audience, costs, sales }, 'stats/cost/sales') && Boolean(stats.cost?.sales),
  pageSize: PAGE_SIZES[audience],
});

/**
 * A campaign's notices. One about a flag names its first deals.
 * @type {(db: Queries, summary: Parameters<typeof noticesOf>[0], request: PageRequest) => Promise<object[]>}
 */
async function noticesFor(db, summary, { id, frame, now }) {
  const troubled = Boolean(frame.troubles?.length);
  const notices = [];
  for (const notice of noticesOf({ ...summary, troubled }, now)) {
    const { code: flag } = notice;
    const deals = flag
      ? await findStandings(db, { collection: id, flag }, { after: ['', 0], limit: MOST_NAMED })
      : [];
    notices.push({
      ...notice,
      deals: deals.map(namedDeal),
      others: flag ? Number(summary.costSums[flag]) - deals.length : 0,
      link: linkTo('/', { campaign: id, flag }),
    });
  }
  return notices;
}

/**
 * Its report holds only the rows of the page.
 * @param {Queries} db
 * @param {PageRequest} request
 */
async function loadLivePage(db, request) {
  const { id, audience, query, now } = request;
  const outline = await requireCollection(db, id);
  const sumCampaign = await campaignSummer(db, now);
  const summary = await sumCampaign(outline);
  const rows = storedRows(db, outline, request, String(query.q ?? ''));
  const dealCount = dealsSeenBy(request, summary.costSums);
  const tables = await loadTables(rows, tableView(request, dealCount, summary.stats));
  const report = reportFor(request, {
    collection: { id, ...detailsOf(outline), videos: [], deals: [] },
    stats: summary.stats,
    videos: tables.videos.rows,
    creators: tables.creators.rows,
    deals: tables.deals.rows,
  });
  const results = tables.results && {
    ...tables.results,
    rows: reportFor(request, { ...report, videos: [], creators: [], deals: tables.results.rows })
      .deals,
  };
  return {
    ...(await factsOf(db, request, report, summary.costSums)),
    tables: {
      videos: { ...tables.videos, rows: report.videos },
      creators: { ...tables.creators, rows: report.creators },
      deals: { ...tables.deals, rows: report.deals },
      results,
    },
    notices: audience === 'team' ? await noticesFor(db, summary, request) : [],
  };
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 * @param {string} frozen
 */
async function loadFrozenPage(db, request, frozen) {
  const facts = await loadFrozen(db, frozen);
  const rows = frozenRows(facts.report, String(request.query.q ?? ''));
  return {
    ...facts,
    tables: await loadTables(rows, tableView(request, facts.dealCount, facts.report.stats)),
    notices: [],
  };
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function campaignPage(db, request) {
  const { id, base, audience, costs, frozen, frame, query, storeOk } = request;
  const { report, tables, ...facts } = frozen
    ? await loadFrozenPage(db, request, frozen)
    : await loadLivePage(db, request);
  const { collection, stats } = report;
  const { currency } = collection;
  const forTeam = audience === 'team';
  const priced = costs && facts.dealCount > 0;
  const context = {
    priced,
    withSales: tables.results !== null,
    currency,
    forTeam,
    gone: new Set(facts.gone),
    now: facts.now,
    hasOtherNetworks: Boolean(stats.networks),
  };

  return render('campaign', {
    ...facts,
    ...{ frame, forTeam, id, base, currency, priced, stats },
    ...{ agreedInWords, basisInWords, doubtInWords },
    name: collection.name || id,
    client: collection.client,
    archived: collection.archived,
    files: forTeam ? `/collections/${id}` : base,
    frozen: Boolean(frozen),
    q: query.q ?? '',
    completeness: completeness(stats),
    networks: networkLines(stats),
    hasOtherNetworks: context.hasOtherNetworks,
    unread: unreadOf(stats),
    mayBeOld: stats.stale || !(storeOk || frozen),
    costNote: stats.cost && priced && costNote(stats.cost, facts),
    budget: stats.cost && budgetOf(stats.cost),
    sales:
      facts.salesFacts &&
      stats.cost?.sales &&
      salesSection(stats.cost.sales, facts.salesFacts, currency),
    tables: {
      videos: { ...tables.videos, rows: tables.videos.rows.map(videoLine) },
      creators: {
        ...tables.creators,
        rows: tables.creators.rows.map((row) => creatorLine(row, context)),
      },
      deals: { ...tables.deals, rows: tables.deals.rows.map((deal) => dealLine(deal, context)) },
      results: tables.results && {
        ...tables.results,
        rows: tables.results.rows.map((deal) => resultLine(deal, context)),
      },
    },
  });
}
