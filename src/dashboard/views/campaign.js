import { isSmall, requireCollection } from '../../collections/collection-queries.js';
import { oldestReadingIn, wholeSums } from '../../collections/listing-queries.js';
import { findStandings } from '../../deals/filter-queries.js';
import { loadReport, loadReportSlices } from '../../reports/report.js';
import { loadStatsContext, summaryOf } from '../../reports/summary.js';
import { retentionDays } from '../../tracking/retention-queries.js';
import { render } from '../render.js';
import { factsOf } from './campaign-facts.js';
import { namedDeal } from './deal-rows.js';
import { loadFrozen } from './frozen.js';
import { completeness, flagOnPage, noticesOf } from './notices.js';
import { linkTo } from './pages.js';
import { hasUsualOrder, slicesOf, tablesOf } from './tables.js';
import { priceInWords } from './term-words.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Summary } from '../../reports/summary.js' */
/** @import { Frame } from '../frame.js' */
/** @import { CampaignFacts } from './campaign-facts.js' */
/** @import { TableName, TableQuery, TableView } from './tables.js' */

/**
 * Which campaign is read, at which path, and whether its reader may see money. `frozen` is the id
 * of a frozen share link.
 * @typedef {{ id: string, base: string, costs: boolean, frozen?: string }} Reader
 */

/** @typedef {Reader & { frame: Frame, query: TableQuery, storeOk: boolean, now: number }} PageRequest */

const MOST_NAMED = 3;

/**
 * A campaign's notices. One about a flag names its first deals.
 * @type {(db: Queries, outline: Outline, summary: Summary, request: PageRequest) => Promise<object[]>}
 */
async function noticesFor(db, outline, summary, { id, frame, now }) {
  const retention = { days: await retentionDays(db), oldestAt: await oldestReadingIn(db, outline) };
  const troubled = Boolean(frame.troubles?.length);
  const notices = [];
  for (const notice of noticesOf({ ...summary, retention, troubled }, now)) {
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

/** @type {(db: Queries, request: PageRequest, view: TableView) => Promise<CampaignFacts & { totals?: Record<TableName, number>, notices: object[] }>} */
async function loadLive(db, page, view) {
  const { id, costs, frame, query, now } = page;
  const request = { id, costs, shared: !frame.navigation, now };
  const outline = await requireCollection(db, id);
  const summary = await summaryOf(db, { id, context: await loadStatsContext(db), now });
  const { videoCount, dealCount } = outline;
  // A search, or an order that has no index, needs the whole campaign.
  const sliced = !isSmall(outline) && hasUsualOrder(query);
  const totals = sliced
    ? { videos: videoCount, deals: dealCount, creators: (await wholeSums(db, id)).creators ?? 0 }
    : undefined;
  const report = totals
    ? await loadReportSlices(db, request, { outline, stats: summary.stats }, slicesOf(totals, view))
    : await loadReport(db, request);
  return {
    ...(await factsOf(db, request, report, summary)),
    totals,
    notices: request.shared ? [] : await noticesFor(db, outline, summary, page),
  };
}

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function campaignPage(db, request) {
  const { id, base, costs, frozen, frame, query, storeOk } = request;
  const manager = Boolean(frame.navigation);
  // A client's report is made for printing, so its pages are longer.
  const view = { query, costs, pageSize: manager ? 50 : 200 };
  const { report, totals, ...facts } = frozen
    ? { ...(await loadFrozen(db, frozen)), totals: undefined, notices: [] }
    : await loadLive(db, request, view);
  const { name, currency, client, archived } = report.collection;
  const priced = costs && facts.dealCount > 0;

  return render('campaign', {
    ...facts,
    ...{ frame, manager, id, base, currency, client, archived, priced },
    ...{ completeness, priceInWords, flagOnPage, linkTo },
    frozen: Boolean(frozen),
    q: query.q ?? '',
    name: name || id,
    stats: report.stats,
    storeOk: storeOk || Boolean(frozen),
    gone: new Set(facts.gone),
    tables: tablesOf(report, { ...view, costs: priced, totals }),
  });
}
