// The page that imports a client's orders, and its preview of a file.
import { loadHeadings } from '../../events/event-queries.js';
import { groupBy } from '../../platform/lists.js';
import { CURRENCIES } from '../../platform/money.js';
import { nameKey } from '../../platform/text.js';
import { DAY, iso } from '../../platform/time.js';
import { findBook, listCampaignIds } from '../../sales/book-queries.js';
import { MAX_ORDERS, MAX_ORDER_MB } from '../../sheets/orders/limits.js';
import { ORDERS_SHEET, ORDER_CHOICES } from '../../sheets/orders/order-kinds.js';
import { rowsInWords } from '../../sheets/questions.js';
import { money } from '../format.js';
import { render } from '../render.js';
import { subjectOf } from './forms.js';
import { controlsOf } from './sheet-controls.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { ImportedOrders } from '../../sales/order-commands.js' */
/** @import { ImportedFile } from '../../sales/order-importer.js' */
/** @import { Choices } from '../../sheets/choices.js' */
/** @import { Answer } from '../../sheets/questions.js' */
/** @import { FormRequest } from './forms.js' */

const ROLES = {
  id: 'Order number',
  at: 'Date',
  codes: 'Promo codes',
  net: 'Net revenue',
  refunded: 'Refunds to take off',
  currency: 'Currency',
  status: 'Status',
};

const SOURCES = new Map([
  ['shopify', 'Shopify'],
  ['woocommerce', 'WooCommerce'],
]);

/** The page has its own field for the zone, which outlasts the choice of a file. */
const { timezone: _, ...CHOICES } = ORDER_CHOICES;

/**
 * @param {Queries} db
 * @param {FormRequest & { now: number }} request
 */
export async function ordersForm(db, request) {
  const subject = await subjectOf(db, request);
  const client = subject.collection.client ?? '';
  return render('orders-import', {
    ...subject,
    client,
    book: await findBook(db, nameKey(client)),
    campaigns: (await listCampaignIds(db, nameKey(client))).length,
    removeUrl: `/orders?${new URLSearchParams({ client })}`,
    // Somewhere it is tomorrow already, and the service refuses a day that has not ended.
    latestDay: iso(request.now + DAY).slice(0, 10),
    zones: ['UTC', ...Intl.supportedValuesOf('timeZone').filter((zone) => zone.includes('/'))],
    megabytes: MAX_ORDER_MB,
    mostOrders: MAX_ORDERS,
  });
}

/** @param {{ currency: string, amount: number }[]} revenue */
const revenueInWords = (revenue) =>
  revenue.map(({ amount, currency }) => money(amount, currency)).join(' and ') || 'none';

/** @param {string} month such as 2026-03 */
const monthInWords = (month) =>
  new Date(month).toLocaleString('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

/**
 * @param {Queries} db
 * @param {ImportedOrders} imported
 */
async function figuresOf(db, imported) {
  const { orders, added, replaced, deals, changes } = imported;
  const { attributed, outsidePeriod, withoutCode, withoutRevenue, refundsOnly } = imported;
  const explained = attributed.orders + outsidePeriod + withoutCode + withoutRevenue + refundsOnly;
  const campaigns = await loadHeadings(
    db,
    [...deals, ...changes].map(({ collection }) => ({ collectionId: collection })),
  );
  /** @type {<Row extends { collection: string, deal: string, creator: string | null }>(row: Row) => Row & { name: string, campaign: string }} */
  const named = (row) => ({
    ...row,
    name: row.creator ?? row.deal,
    campaign: campaigns.get(row.collection)?.name || row.collection,
  });
  return {
    ...imported,
    unchanged: orders - added - replaced,
    withOtherCodes: orders - explained,
    deals: deals.map(named),
    changes: changes.map(named),
    settling: changes
      .filter(({ from, to }) => to.state === 'settled' && from.state !== 'settled')
      .map(named),
    emptyMonths: imported.emptyMonths.map(monthInWords),
  };
}

/** Several such answers must fit in one address. */
const LONGEST_ANSWER = 2000;

/**
 * An answer that names the orders which were shown, so that it decides no others that come into doubt
 * by a later answer. Where they cannot be named, it is for all.
 * @type {(answer: Answer, orders: { id: string }[]) => Answer}
 */
function answerFor(answer, orders) {
  const value = orders.map(({ id }) => `${answer.value}:${id}`).join();
  const canName = value.length <= LONGEST_ANSWER && !orders.some(({ id }) => id.includes(','));
  return value && canName ? { ...answer, value } : answer;
}

/**
 * How a file of orders was read and what importing it would do, as part of a page.
 * @param {Queries} db
 * @param {{ choices: Choices, through?: string, result?: ImportedFile, problem?: PlainProblem }} trial
 */
export async function ordersPreview(db, { choices, through, result, problem }) {
  const { imported, report, questions } = result ?? {};
  const { timezone: _, ...answers } = choices;
  const controls = controlsOf(CHOICES, ORDERS_SHEET, ROLES, {
    choices: answers,
    problem,
    columns: report?.columns,
    warnings: questions,
  });
  const shop = SOURCES.get(report?.source ?? '');
  return render('orders-preview', {
    ...controls,
    noSamples: 'Not shown',
    settings: controls.settings.map((setting) =>
      setting.name === 'repeated'
        ? { ...setting, label: 'Amounts on several rows of one order' }
        : setting,
    ),
    currencies: CURRENCIES,
    hasFile: Boolean(report ?? problem),
    shop,
    report,
    skipped: [...groupBy(report?.skipped ?? [], ({ reason }) => reason)].map(([reason, alike]) => ({
      reason,
      rows: rowsInWords(alike.map(({ row }) => row)),
    })),
    givesThrough: Boolean(through),
    figures: imported && (await figuresOf(db, imported)),
    revenueInWords,
    answerFor,
  });
}
