import { listClients } from '../../collections/collection-queries.js';
import { countCreators } from '../../reports/all-creators-queries.js';
import { listAllCreators, selectionOf } from '../../reports/all-creators.js';
import { render } from '../render.js';
import { linkTo, pageIn } from './pages.js';
import { orderOf } from './sorting.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { CreatorQuery } from '../../reports/all-creators.js' */
/** @import { Frame } from '../frame.js' */
/** @import { TableColumn } from './sorting.js' */

const PAGE = 50;

/** SQL sorts this list, so no column needs its value. */
const inSql = () => null;

/** @type {TableColumn<never>[]} */
const COLUMNS = [
  ['name', 'Creator', inSql, { text: true }],
  ['deals', 'Deals', inSql],
  ['spend', 'Cost', inSql, { own: true }],
  ['cpm', 'CPM', inSql, { own: true }],
  ['guarantees', 'Guarantees met', inSql, { own: true }],
];

/**
 * Creators across campaigns.
 * @param {Queries} db
 * @param {CreatorQuery & { frame: Frame, page?: number }} request
 */
export async function creatorList(db, { frame, page: wanted, sort, q, client, currency }) {
  const query = { sort, q, client, currency };
  const selection = await selectionOf(db, query);
  const total = await countCreators(db, selection);
  const page = pageIn({ total, limit: PAGE, page: wanted }, '/creator', query);
  const { headings } = orderOf(COLUMNS, sort, 'name', (order) =>
    linkTo('/creator', { ...query, sort: order }),
  );
  return render('creator-list', {
    ...{ frame, sort, q, client },
    table: { ...page, name: 'creators', headings },
    currency: selection.currency,
    currencies: selection.currencies.filter(Boolean),
    clients: await listClients(db),
    creators: await listAllCreators(db, selection, page),
  });
}
