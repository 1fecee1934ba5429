import { etagOf } from '../../campaign/etag.js';
import { EVENT_TYPES, describeEvent, showEvent } from '../../campaign/events.js';
import { DAY } from '../../campaign/time.js';
import { collectionHistory } from '../../stats/history.js';
import { reportOf } from '../../stats/report.js';
import { loadCollection } from '../../store/collections.js';
import { latestEvents } from '../../store/latest-events.js';
import { oldestReadingOf } from '../../store/readings.js';
import { retentionDays } from '../../store/state.js';
import { render } from '../render.js';
import { completeness, noticesOf, priceInWords } from './notices.js';
import { tablesOf } from './tables.js';
import { EVENTS_WITHOUT_COSTS, eventWithoutCosts, withoutCosts } from './without-costs.js';

/** @import { Queries } from '../../store/database.js' */

/**
 * Who is reading which campaign, at which path, and whether they may see money.
 * @typedef {{ id: string, base: string, costs: boolean, frame: import('../render.js').Frame }} Reader
 */

const MOST_EVENTS = 30;
const CHART_DAYS = 730;
const HOURLY_DAYS = 4;

/** Nothing past this point has the money, so no template or sort order can give it away. @param {Queries} db @param {{ id: string, costs: boolean, now: number }} args */
async function reportFor(db, { id, costs, now }) {
  const report = await reportOf(db, { id, now });
  return costs ? report : withoutCosts(report);
}

/** @param {Queries} db @param {{ id: string, costs: boolean }} reader */
async function eventsFor(db, { id, costs }) {
  const types = costs ? EVENT_TYPES : EVENTS_WITHOUT_COSTS;
  return (await latestEvents(db, { id, types, limit: MOST_EVENTS + 1 }))
    .map(showEvent)
    .map((event) => (costs ? event : eventWithoutCosts(event)))
    .map((event) => ({ type: event.type, at: event.at, text: describeEvent(event) }));
}

/**
 * @param {Queries} db
 * @param {Reader & { query: import('./tables.js').Query, storeOk: boolean, now: number }} args
 */
export async function campaign(db, { id, base, costs, frame, query, storeOk, now }) {
  const report = await reportFor(db, { id, costs, now });
  const { collection, stats, deals, videos } = report;
  const manager = Boolean(frame.navigation);
  const events = await eventsFor(db, { id, costs });
  const retention = manager && {
    days: await retentionDays(db),
    oldestAt: await oldestReadingOf(db, collection.videos),
  };
  const priced = stats.cost !== undefined;

  return render('campaign', {
    frame,
    manager,
    id,
    base,
    now,
    q: query.q ?? '',
    name: collection.name || id,
    currency: collection.currency,
    etag: manager && etagOf(JSON.stringify(collection)),
    stats,
    storeOk,
    priced,
    deals,
    notices: retention ? noticesOf({ stats, deals, retention }, now) : [],
    // A client's report is made for printing, so its pages are longer.
    tables: tablesOf(report, { query, costs: priced, pageSize: manager ? 50 : 200 }),
    titles: new Map(videos.map((video) => [video.id, video.title])),
    events: events.slice(0, MOST_EVENTS),
    moreEvents: events.length > MOST_EVENTS,
    completeness,
    priceInWords,
  });
}

/** Views over time, as JSON. @param {Queries} db @param {{ id: string, now: number }} args */
export async function chart(db, { id, now }) {
  const { videos } = (await loadCollection(db, id)).collection;
  const from = Math.max((await oldestReadingOf(db, videos)) ?? now, now - CHART_DAYS * DAY);
  const step = now - from <= HOURLY_DAYS * DAY ? 'hour' : 'day';
  const history = await collectionHistory(db, { id, from, step, limit: CHART_DAYS + 2, now });
  return JSON.stringify({
    points: history.items.map(({ at, impressions, counted }) => ({ at, impressions, counted })),
    countingChanges: history.countingChanges,
  });
}

/** @param {Queries} db @param {{ id: string, costs: boolean, format: 'csv' | 'xlsx', now: number }} args */
export async function sharedExport(db, { format, ...args }) {
  const { reportCsv, reportXlsx } = await import('../../sheets/export.js');
  const write = format === 'csv' ? reportCsv : reportXlsx;
  return write(await reportFor(db, args), { costs: args.costs });
}
