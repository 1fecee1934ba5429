import { randomBytes, randomUUID } from 'node:crypto';
import { listClients } from '../../collections/collection-queries.js';
import { requireCreator } from '../../creators/creator-queries.js';
import { termsOfDeals } from '../../deals/deal-queries.js';
import { dealTag } from '../../deals/deal.js';
import { countFlags } from '../../deals/filter-queries.js';
import { paymentFilterIn } from '../../payables/list-routes.js';
import { loadBills, loadPayments } from '../../payables/lists.js';
import {
  countBills,
  countPayees,
  findBills,
  findBillsByPayee,
  findPayments,
  sumBills,
  sumPayments,
} from '../../payables/payable-queries.js';
import { listRuns } from '../../payables/run-queries.js';
import { MAX_RUN_BILLS } from '../../payables/run.js';
import { timeParameter } from '../../platform/http/requests.js';
import { groupBy } from '../../platform/lists.js';
import { minorDigits, sumAmounts } from '../../platform/money.js';
import { DAY, endOfMonth, floorTo, iso } from '../../platform/time.js';
import { money } from '../format.js';
import { render } from '../render.js';
import { namedDeal } from './deal-rows.js';
import { flagOnPage } from './notices.js';
import { linkTo, pageIn } from './pages.js';

/** @import { BillRow } from '../../deals/bills/bill-queries.js' */
/** @import { BillFilter } from '../../payables/payable-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Frame } from '../frame.js' */

/** @typedef {{ frame: Frame, client?: string, creator?: string, page?: number, now: number }} ListRequest */

const PAYEES_PER_PAGE = 200;
const PAGE = 50;
const MOST_OPEN_RUNS = 10;

/** @param {{ count: number }[]} totals */
const countOf = (totals) => totals.reduce((sum, { count }) => sum + count, 0);

/**
 * Bills with what their rows and their forms need.
 * @type {(db: Queries, rows: BillRow[], now: number) => Promise<ReturnType<typeof billOnPage>[]>}
 */
async function billsOnPage(db, rows, now) {
  const bills = await loadBills(db, rows, now);
  const terms = await termsOfDeals(
    db,
    bills.map(({ deal }) => deal),
  );
  return bills.map((bill, place) => billOnPage(bill, dealTag(terms[place], bill.deal.currency)));
}

/**
 * @param {Awaited<ReturnType<typeof loadBills>>[number]} bill
 * @param {string} etag its deal's
 */
function billOnPage({ shown, deal, campaign, creator }, etag) {
  const { collection, key, balance: amount, currency } = shown;
  const { name, link } = namedDeal(deal);
  return {
    ...shown,
    ...{ link, etag, campaign },
    who: creator?.name ?? name,
    details: creator?.details,
    flags: shown.flags.filter(({ code }) => code !== 'payment_overdue').map(flagOnPage),
    paidToDeal: deal.paid,
    paymentId: randomUUID(),
    forRun: JSON.stringify({ collection, deal: deal.id, key, amount, currency }),
    digits: minorDigits(currency),
  };
}

/** @param {ReturnType<typeof billOnPage>[]} bills of one payee */
function payeeOnPage(bills) {
  const [{ creatorId, who, details }] = bills;
  const sums = [...groupBy(bills, ({ currency }) => currency)].map(([currency, own]) =>
    money(sumAmounts(own.map(({ balance }) => Number(balance))).toNumber(), currency),
  );
  const address = [details?.payeeName, details?.email ?? details?.payeeId]
    .filter(Boolean)
    .join(' · ');
  return { creatorId, name: who, address, sums, bills };
}

/** @type {(db: Queries, request: ListRequest) => Promise<object>} What both lists are narrowed by. */
async function filtersOf(db, { client = '', creator }) {
  const only = creator && (await requireCreator(db, creator));
  return { client, clients: await listClients(db), creator, creatorName: only && only.name };
}

/**
 * The bills that are due by a date, across campaigns.
 * @param {Queries} db
 * @param {ListRequest & { by?: string, lookPage?: number }} request
 */
export async function payablesPage(db, request) {
  const { frame, client, creator, now } = request;
  const today = floorTo(now, DAY);
  const lastDay = timeParameter('by', request.by || undefined) ?? endOfMonth(now) - DAY;
  // What is late is listed, whatever the date.
  const dueBefore = Math.max(lastDay + DAY, today);
  /** @type {(stage: BillRow['stage']) => BillFilter} */
  const at = (stage) => ({ client, creator, dueBefore, stages: [stage] });
  const query = { by: request.by, client, creator };

  const totals = await sumBills(db, at('ready'), today);
  const payees = {
    total: await countPayees(db, at('ready')),
    limit: PAYEES_PER_PAGE,
    page: request.page,
  };
  const page = pageIn(payees, '/payables', query);
  const ready = await findBillsByPayee(db, at('ready'), { ...page, mostBills: MAX_RUN_BILLS + 1 });
  const listed = await billsOnPage(db, ready.slice(0, MAX_RUN_BILLS), now);

  const flaggedTotals = await sumBills(db, at('flagged'), today);
  const flagged = { total: countOf(flaggedTotals), limit: PAGE, page: request.lookPage };
  const lookPage = pageIn(flagged, '/payables', query, 'lookPage');
  const { unresolved } = await countFlags(db, { client, creator, toDo: true, flag: 'unresolved' });
  const outsideRuns = await countBills(db, { client, creator, stages: ['ready', 'flagged'] });

  return render('payables', {
    ...{ frame, now, totals, flaggedTotals, unresolved, lookPage },
    ...(await filtersOf(db, request)),
    by: iso(lastDay).slice(0, 10),
    page: { ...page, name: 'payees' },
    payees: [...groupBy(listed, (bill) => bill.creatorId ?? bill.link).values()].map(payeeOnPage),
    cutAt: ready.length > MAX_RUN_BILLS && MAX_RUN_BILLS,
    flagged: await billsOnPage(db, await findBills(db, at('flagged'), lookPage), now),
    openRuns: await listRuns(db, { state: 'open', offset: 0, limit: MOST_OPEN_RUNS }),
    later: outsideRuns - countOf(totals) - flagged.total,
    laterLink: linkTo('/payables', { ...query, by: '9999-12-31' }),
    unresolvedLink: linkTo('/', { client, flag: 'unresolved' }),
    exportQuery: linkTo('', { client, creator, dueBefore: iso(dueBefore - 1) }),
    // Made with the page, so that sending its form twice makes one run.
    runId: `${iso(now).slice(0, 10)}-${randomBytes(3).toString('hex')}`,
  });
}

/**
 * What has been paid, across campaigns.
 * @param {Queries} db
 * @param {ListRequest & { from?: string, to?: string }} request
 */
export async function paymentList(db, request) {
  const { frame, client, creator } = request;
  const query = { from: request.from || undefined, to: request.to || undefined, client, creator };
  const filter = paymentFilterIn(query);
  const totals = await sumPayments(db, filter);
  const page = pageIn(
    { total: countOf(totals), limit: PAGE, page: request.page },
    '/payables/paid',
    query,
  );
  const payments = await loadPayments(db, await findPayments(db, filter, page));
  return render('paid', {
    ...{ frame, totals, page, from: query.from, to: query.to },
    ...(await filtersOf(db, request)),
    exportQuery: linkTo('', query),
    payments: payments.map(({ shown, deal, campaign }) => ({
      ...shown,
      ...namedDeal(deal),
      campaign,
    })),
  });
}
