import {
  findOutline,
  latestCollections,
  listClients,
  listCollections,
} from '../../collections/collection-queries.js';
import { FLAG_CODES } from '../../deals/flags.js';
import { countFlags, findByUrgency } from '../../deals/filter-queries.js';
import { countBills, sumBills } from '../../payables/payable-queries.js';
import { DAY, endOfMonth, floorTo } from '../../platform/time.js';
import { render } from '../render.js';
import { campaignRowsOf } from './campaign-rows.js';
import { dealRowsOf } from './deal-rows.js';
import { loadTotals } from './home-totals.js';
import { flagOnPage } from './notices.js';
import { linkTo, pageIn } from './pages.js';

/** @import { FlagCode } from '../../deals/flags.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 25;
const RECENT = 5;

/**
 * What needs doing across campaigns, the most urgent first.
 * @param {Queries} db
 * @param {{ frame: Frame, flag?: FlagCode | '', client?: string, campaign?: string, page?: number, now: number }} args
 */
export async function homePage(db, { frame, flag, client = '', campaign, page: wanted, now }) {
  const scope = { client, collection: campaign, toDo: true };
  const counts = await countFlags(db, scope);
  const filter = { ...scope, flag: flag || undefined };
  const total = counts[flag || 'all'];
  const page = pageIn({ total, limit: PAGE, page: wanted }, '/', { flag, client, campaign });

  return render('home', {
    ...{ frame, flag, client, page },
    campaign: campaign && ((await findOutline(db, campaign))?.name || campaign),
    kinds: [
      { label: 'All', count: counts.all, link: linkTo('/', { client, campaign }), code: '' },
      ...FLAG_CODES.filter((code) => counts[code] > 0 || code === flag).map((code) => ({
        ...flagOnPage({ code }),
        count: counts[code],
        link: linkTo('/', { flag: code, client, campaign }),
      })),
    ],
    deals: await dealRowsOf(db, await findByUrgency(db, filter, page)),
    due: campaign
      ? 0
      : await countBills(db, { client, dueBefore: endOfMonth(now), stages: ['ready'] }),
    totals: !campaign && (await loadTotals(db, client)),
    toPay: campaign
      ? []
      : await sumBills(db, { client, dueBefore: endOfMonth(now) }, floorTo(now, DAY)),
    monthEnds: endOfMonth(now) - 1,
    countsNeeded: counts.count_needed,
    countsLink: linkTo('/counts', { campaign }),
    payables: linkTo('/payables', { client }),
    clients: await listClients(db),
    campaigns: await campaignRowsOf(db, await latestCollections(db, RECENT, client), now),
    none: (await listCollections(db, '', 1)).length === 0,
  });
}
