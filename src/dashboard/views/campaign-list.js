import { listClients, listCollections } from '../../collections/collection-queries.js';
import { scan } from '../../platform/db/scan.js';
import { nameKey } from '../../platform/text.js';
import { render } from '../render.js';
import { campaignRowsOf } from './campaign-rows.js';
import { searchInside } from './campaign-search.js';
import { linkTo, pageIn } from './pages.js';
import { searchFor } from './search.js';
import { orderOf, sorted } from './sorting.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */
/** @import { TableColumn } from './sorting.js' */

/** @typedef {Outline & Partial<Awaited<ReturnType<typeof campaignRowsOf>>[number]>} Row */

const PAGE = 25;
const MOST_LISTED = 20_000;

/** @param {Row} row */
const urgentIn = ({ notices = [] }) =>
  notices.filter(({ tone, code }) => code || tone === 'bad').length;

/** @type {TableColumn<Row>[]} */
const COLUMNS = [
  ['name', 'Campaign', (row) => row.name || row.id, { text: true }],
  ['edited', 'Edited', (row) => row.updatedAt],
  ['videos', 'Videos', (row) => row.videoCount],
  ['views', 'Views', (row) => row.stats?.impressions],
  ['cost', 'Cost', (row) => row.stats?.cost?.total, { own: true }],
  ['attention', 'Needs attention', urgentIn, { left: true }],
];

/** The others need the figures of every campaign, and not only of those on the page. */
const STORED_ORDERS = ['name', 'edited', 'videos'];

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
  const needsFigures = attention || !STORED_ORDERS.includes(order.by);
  const outlines = found.slice(0, MOST_LISTED);
  /** @type {Row[]} */
  const candidates = needsFigures ? await campaignRowsOf(db, outlines, now) : outlines;
  let rows = sorted(
    attention ? candidates.filter(urgentIn) : candidates,
    order.valueOf,
    order.sign,
  );
  // Amounts in different currencies cannot be compared.
  if (order.by === 'cost') rows = sorted(rows, (row) => row.stats?.cost && (row.currency ?? ''), 1);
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
