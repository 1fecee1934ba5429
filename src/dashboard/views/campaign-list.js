import { listClients, listCollections } from '../../collections/collection-queries.js';
import { costSumsOf } from '../../deals/cost-queries.js';
import { costFrom } from '../../deals/cost.js';
import { scan } from '../../platform/db/scan.js';
import { nameKey } from '../../platform/text.js';
import { holdersOfUnavailable, viewsOfCollections } from '../../reports/figure-queries.js';
import { render } from '../render.js';
import { campaignRowsOf } from './campaign-rows.js';
import { searchInside } from './campaign-search.js';
import { countUrgent } from './notices.js';
import { linkTo, pageIn } from './pages.js';
import { searchFor } from './search.js';
import { orderOf, sorted } from './sorting.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Cost } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */
/** @import { TableColumn } from './sorting.js' */

/** @typedef {Outline & { views?: number | null, cost?: Cost, urgent?: number }} Row */

const PAGE = 25;
const MOST_LISTED = 20_000;

/** @type {TableColumn<Row>[]} */
const COLUMNS = [
  ['name', 'Campaign', (row) => row.name || row.id, { text: true }],
  ['edited', 'Edited', (row) => row.updatedAt],
  ['videos', 'Posts', (row) => row.videoCount],
  ['views', 'Views', (row) => row.views],
  ['cost', 'Cost', (row) => row.cost?.total, { own: true }],
  ['attention', 'Needs attention', (row) => row.urgent, { left: true }],
];

/**
 * Adds the figures that a list is sorted or filtered by. Only the page's rows get all of theirs.
 * @param {Queries} db
 * @param {Outline[]} outlines
 * @param {{ views: boolean, cost: boolean, urgent: boolean }} wanted
 * @returns {Promise<Row[]>}
 */
async function withFigures(db, outlines, wanted) {
  const ids = outlines.map(({ id }) => id);
  const views = wanted.views ? await viewsOfCollections(db, ids) : null;
  const costs = wanted.cost || wanted.urgent ? await costSumsOf(db, ids) : null;
  const unavailable = wanted.urgent ? await holdersOfUnavailable(db) : null;
  return outlines.map((outline) => {
    const sums = costs?.get(outline.id);
    return Object.assign(outline, {
      views: views?.get(outline.id),
      cost: sums && wanted.cost ? costFrom(sums, outline.currency) : undefined,
      urgent: unavailable
        ? countUrgent(sums ?? {}, outline, unavailable.has(outline.id))
        : undefined,
    });
  });
}

/**
 * Up to one more than can be listed.
 * @param {Queries} db
 * @param {(row: Outline) => boolean} wanted
 */
async function findCampaigns(db, wanted) {
  const found = [];
  /** @type {(last: Outline | undefined, limit: number) => Promise<Outline[]>} */
  const following = (last, limit) => listCollections(db, last?.id ?? '', limit);
  for await (const part of scan(following))
    if (found.push(...part.filter(wanted)) > MOST_LISTED) break;
  return found;
}

/**
 * A search finds archived campaigns too.
 * @param {Queries} db
 * @param {{ frame: Frame, now: number, q?: string, client?: string, archived?: boolean, attention?: boolean,
 *   sort?: string, page?: number }} args
 */
export async function campaignList(db, { frame, now, page: wanted, ...query }) {
  const { client = '', archived = false, attention = false } = query;
  const q = query.q?.trim() ?? '';
  const matches = searchFor(q);
  const inside = await searchInside(db, q);
  const found = await findCampaigns(
    db,
    (row) =>
      (!client || row.clientKey === nameKey(client)) &&
      (inside
        ? inside.holders.has(row.id) || matches(row.id, row.name, row.client)
        : Boolean(row.archived) === archived),
  );

  const order = orderOf(COLUMNS, query.sort, 'name', (sort) =>
    linkTo('/campaigns', { ...query, sort }),
  );
  const candidates = await withFigures(db, found.slice(0, MOST_LISTED), {
    views: order.by === 'views',
    cost: order.by === 'cost',
    urgent: order.by === 'attention' || attention,
  });
  let rows = sorted(
    attention ? candidates.filter((row) => row.urgent) : candidates,
    order.valueOf,
    order.sign,
  );
  // Amounts in different currencies cannot be compared.
  if (order.by === 'cost') rows = sorted(rows, (row) => row.cost && (row.currency ?? ''), 1);
  const page = pageIn({ total: rows.length, limit: PAGE, page: wanted }, '/campaigns', query);

  return render('campaigns', {
    ...{ frame, q, client, archived, attention, inside, page, sort: query.sort },
    headings: order.headings,
    campaigns: await campaignRowsOf(db, rows.slice(page.offset, page.offset + PAGE), now),
    cutAt: found.length > MOST_LISTED && MOST_LISTED,
    clients: await listClients(db),
    otherList: linkTo('/campaigns', { client, archived: !archived }),
    none: (await listCollections(db, '', 1)).length === 0,
  });
}
