import { randomUUID } from 'node:crypto';
import { listClients } from '../../collections/collection-queries.js';
import { termsOfDeals } from '../../deals/deal-queries.js';
import { dealTag } from '../../deals/deal.js';
import { PAYABLE_GROUPS, countPayables, findByDueDate } from '../../deals/filter-queries.js';
import { totalsByCurrency } from '../../reports/all-deals.js';
import { render } from '../render.js';
import { dealRowsOf } from './deal-rows.js';
import { linkTo, pageIn } from './pages.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

const PAGE = 50;

const GROUPS = {
  due: { label: 'Due', hint: 'Settled and unpaid, with nothing to check, and not yet overdue.' },
  overdue: { label: 'Overdue', hint: 'Unpaid past the due date.' },
  check: { label: 'Check first', hint: 'Closed, with a reason to look before paying.' },
  unpaid: { label: 'All unpaid', hint: 'Every settled deal with a balance, flagged or not.' },
  paid: { label: 'Paid', hint: 'Settled, with nothing left to pay.' },
};

/**
 * What is to be paid, across campaigns.
 * @param {Queries} db
 * @param {{ frame: Frame, show?: keyof typeof GROUPS, client?: string, page?: number, now: number }} request
 */
export async function payablesPage(db, { frame, show = 'due', client = '', page: wanted, now }) {
  const filter = { client, payable: show };
  const counts = await countPayables(db, { client });
  const page = pageIn({ total: counts[show], limit: PAGE, page: wanted }, '/payables', {
    show,
    client,
  });
  const found = await findByDueDate(db, filter, { ...page, latestFirst: show === 'paid' });
  const terms = await termsOfDeals(db, found);

  return render('payables', {
    ...{ frame, show, client, now, page },
    ...(await totalsByCurrency(db, filter)),
    hint: GROUPS[show].hint,
    groups: PAYABLE_GROUPS.map((name) => ({
      ...GROUPS[name],
      name,
      count: counts[name],
      link: linkTo('/payables', { show: name, client }),
    })),
    clients: await listClients(db),
    exportQuery: linkTo('', { payable: show, client }),
    deals: (await dealRowsOf(db, found)).map((row, place) => ({
      ...row,
      etag: dealTag(terms[place], row.currency),
      paymentId: randomUUID(),
    })),
  });
}
