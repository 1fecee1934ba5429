// A campaign's page, for the team. Each tab loads only what it shows.
import { requireCollection } from '../../collections/collection-queries.js';
import { findStandings } from '../../deals/filter-queries.js';
import { planFrom } from '../../deals/plan.js';
import { render } from '../render.js';
import { budgetOf } from './budget.js';
import { loadEvents } from './campaign-events.js';
import { campaignSummer } from './campaign-sums.js';
import { creatorLine, dealLine, videoLine } from './campaign-words.js';
import { namedDeal } from './deal-rows.js';
import { evidenceWords } from './evidence-words.js';
import { bestPosts, headlineFigures, moneyFigures, networkBars, planBars } from './highlights.js';
import { agesOf, completeness, noticesOf, unreadOf } from './notices.js';
import { linkTo } from './pages.js';
import { resultLine, salesFactsOf, salesSection } from './sales.js';
import { storedRows } from './table-rows.js';
import { loadTable } from './tables.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Tab } from '../campaign-routes.js' */
/** @import { Frame } from '../frame.js' */
/** @import { PageQuery } from './pages.js' */

/** @typedef {{ id: string, tab: Tab, frame: Frame, query: PageQuery, storeOk: boolean, now: number }} PageRequest */

/** @typedef {Awaited<ReturnType<typeof loadCampaign>>} Campaign */

const TEAM = /** @type {const} */ ({ audience: 'team', costs: true });
const PAGE_SIZE = 50;
const MOST_NAMED = 3;
const BEST_POSTS = 5;

/**
 * What every tab starts from.
 * @param {Queries} db
 * @param {PageRequest} request
 */
async function loadCampaign(db, request) {
  const { id, query, now } = request;
  const outline = await requireCollection(db, id);
  const summary = await (await campaignSummer(db, { now }))(outline);
  return {
    ...request,
    summary,
    outline,
    find: storedRows(db, outline, { ...TEAM, id, now }, String(query.q ?? '')),
    view: {
      query,
      pageSize: PAGE_SIZE,
      forTeam: true,
      priced: outline.dealCount > 0,
      withBilled: Boolean(summary.costSums.withBilled),
      withSales: Boolean(summary.stats.cost?.sales),
      hasOtherNetworks: Boolean(summary.stats.networks),
      currency: outline.currency,
      now,
    },
  };
}

/**
 * A campaign's notices. One about a flag names its first deals.
 * @type {(db: Queries, campaign: Campaign) => Promise<object[]>}
 */
async function noticesFor(db, { id, summary, frame, now }) {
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
 * What each tab adds, for the template `campaign-<tab>`.
 * @type {Record<Tab, (db: Queries, campaign: Campaign) => Promise<object>>}
 */
const TABS = {
  async overview(db, campaign) {
    const { summary, outline, find, view } = campaign;
    const { stats, costSums } = summary;
    return {
      isEmpty: outline.videoCount + outline.dealCount === 0,
      figures: headlineFigures(stats, view),
      notices: await noticesFor(db, campaign),
      budget: stats.cost && budgetOf(stats.cost),
      money: stats.cost && view.priced ? moneyFigures(stats.cost, costSums) : [],
      bestPosts: await bestPosts(find.videos, BEST_POSTS),
      networks: networkBars(stats),
      plan: planBars(planFrom(costSums)),
    };
  },

  async deals(_, { find, view }) {
    const table = await loadTable('deals', find.deals, view);
    const gone = new Set(await find.gone(table.rows));
    const rows = table.rows.map((deal) => dealLine(deal, view, gone));
    return { ...evidenceWords, table: { ...table, rows } };
  },

  async posts(_, { find, view }) {
    const table = await loadTable('videos', find.videos, view);
    return { table: { ...table, rows: table.rows.map(videoLine) } };
  },

  async creators(_, { find, view }) {
    const table = await loadTable('creators', find.creators, view);
    return { table: { ...table, rows: table.rows.map((row) => creatorLine(row, view)) } };
  },

  async sales(_, { summary: { stats, costSums }, find, view }) {
    const facts = salesFactsOf(costSums, view.currency, true);
    if (!facts || !stats.cost?.sales) return {};
    const table = await loadTable('results', find.results, view);
    return {
      sales: salesSection(stats.cost.sales, facts, view.currency),
      table: { ...table, rows: table.rows.map((deal) => resultLine(deal, view)) },
    };
  },

  events: (db, { id, now }) => loadEvents(db, { ...TEAM, id, now }),
};

/**
 * @param {Queries} db
 * @param {PageRequest} request
 */
export async function campaignPage(db, request) {
  const { id, tab, frame, query, storeOk } = request;
  const campaign = await loadCampaign(db, request);
  const { stats } = campaign.summary;
  return render('campaign', {
    ...campaign.view,
    ...(await TABS[tab](db, campaign)),
    ...{ frame, id, tab, stats },
    collection: campaign.outline,
    base: `/campaigns/${id}`,
    q: query.q ?? '',
    completeness: completeness(stats),
    ages: agesOf(stats),
    unread: unreadOf(stats),
    mayBeOld: stats.stale || !storeOk,
  });
}
