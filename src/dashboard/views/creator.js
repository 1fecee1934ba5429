import { costFrom } from '../../deals/cost.js';
import { creatorKeyOf } from '../../deals/standing.js';
import { findByDueDate, standingsInParts } from '../../deals/filter-queries.js';
import { addSums } from '../../platform/tally.js';
import { totalsByCurrency } from '../../reports/all-deals.js';
import { render } from '../render.js';
import { creatorOf, dealRowsOf } from './deal-rows.js';
import { pageIn } from './pages.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 50;

/**
 * A creator's record. Views and CPM are of closed deals alone, so that a running one cannot skew them.
 * @param {Queries} db
 * @param {string} creatorKey
 */
async function recordOf(db, creatorKey) {
  const record = {
    deals: 0,
    closed: 0,
    views: /** @type {number | null} */ (null),
    met: 0,
    decided: 0,
  };
  /** @type {Map<string | null, CostSums>} */
  const settled = new Map();
  for await (const part of standingsInParts(db, { creatorKey })) {
    for (const { outcome, cost, currency, sums } of part) {
      const { state, views, guarantee } = outcome;
      record.deals++;
      if (guarantee?.status === 'met') record.met++;
      if (guarantee?.status === 'met' || guarantee?.status === 'missed') record.decided++;
      if (state === 'settled') settled.set(currency, addSums(settled.get(currency) ?? {}, cost));
      if ((state === 'settled' || state === 'unresolved') && views !== null && sums.videos) {
        record.closed++;
        record.views = (record.views ?? 0) + views;
      }
    }
  }
  const { totals, unknown } = await totalsByCurrency(db, { creatorKey });
  const money = totals.map((total) => ({
    ...total,
    cpm: costFrom(settled.get(total.currency) ?? {}, total.currency).windowCpm,
  }));
  return { ...record, money, unknown };
}

/**
 * All of one creator's deals: those with their name or, failing that, the nameless ones on their channel.
 * @param {Queries} db
 * @param {{ frame: Frame, name?: string, channel?: string, page?: number }} args
 */
export async function creatorPage(db, { frame, name, channel, page: wanted }) {
  const keys = [
    name && creatorKeyOf(name, null),
    channel && creatorKeyOf(null, { channelId: channel }),
  ];
  for (const creatorKey of keys) {
    const record = creatorKey && (await recordOf(db, creatorKey));
    if (!creatorKey || !record || record.deals === 0) continue;
    const page = pageIn({ total: record.deals, limit: PAGE, page: wanted }, '/creator', {
      name,
      channel,
    });
    const found = await findByDueDate(db, { creatorKey }, { ...page, latestFirst: true });
    const deals = await dealRowsOf(db, found);
    return render('creator', { frame, record, page, deals, name: creatorOf(found[0])?.name });
  }
  return render('creator', { frame, name: name ?? channel ?? 'Unknown creator' });
}
