import { sheetColumns, skippedEntries } from '../collections/collection-schemas.js';
import { amountChange } from '../deals/outcome-schemas.js';
import {
  dateTime,
  described,
  listOf,
  numberOrNull,
  oneOf,
  orNull,
  record,
  text,
  whole,
  yesNo,
} from '../platform/http/schemas.js';

export const orderSchema = record('Order', {
  id: text,
  at: described(orNull(dateTime), 'null while only refunds of it have been imported'),
  codes: listOf(text),
  net: numberOrNull,
  currency: text,
  estimated: yesNo,
  collection: orNull(text),
  deal: described(orNull(text), 'The one that it counts for'),
});

const revenue = listOf(record('Revenue', { currency: text, amount: { type: 'number' } }));
const dealChanges = {
  dealsChanged: whole,
  changes: listOf(amountChange),
  settledAffected: described(
    whole,
    'How many settled deals keep their amounts, and are flagged sales_changed',
  ),
};

const file = record(
  'OrdersFile',
  {
    source: oneOf('OrdersSource', ['shopify', 'woocommerce', 'sheet']),
    sheet: orNull(text),
    rows: whole,
    skipped: skippedEntries,
    estimates: record('OrderEstimates', {
      taxIncluded: whole,
      partlyRefunded: whole,
      unclearTotals: whole,
    }),
  },
  { columns: sheetColumns },
);

export const importedOrders = record(
  'ImportedOrders',
  {
    client: text,
    campaigns: described(whole, 'How many are this client’s'),
    orders: described(whole, 'How many were sent'),
    added: whole,
    replaced: described(whole, 'Those that differ from the stored order with their id'),
    redated: described(
      whole,
      'Those of them that are from another day or in another currency, as another shop’s would be',
    ),
    raised: described(whole, 'Stored orders whose revenue rises'),
    lowered: described(whole, 'Stored orders whose revenue falls'),
    refundsKept: described(whole, 'Orders that keep a stored refund which the file lacks'),
    decided: described(whole, 'Orders that were in doubt, and went by an answer'),
    strayRefunds: described(
      whole,
      'Orders with a refund that is not taken off, as it is in another currency or from before them',
    ),
    withoutRevenue: described(whole, 'Cancelled, unpaid or refunded, and so counted for nobody'),
    refundsOnly: described(whole, 'Those of which only refunds are known so far'),
    firstAt: orNull(dateTime),
    lastAt: orNull(dateTime),
    revenue,
    estimated: described(whole, 'How many have a net revenue that is an estimate'),
    withoutCode: whole,
    outsidePeriod: described(whole, 'Those with a deal’s code, but from outside its sales days'),
    attributed: record('Attributed', { orders: whole, revenue }),
    dealCount: whole,
    deals: listOf(
      record('DealOrders', {
        collection: text,
        deal: text,
        creator: orNull(text),
        orders: whole,
        revenue,
      }),
    ),
    unknownCodeCount: whole,
    unknownCodes: listOf(record('UnknownCode', { code: text, orders: whole })),
    through: orNull(dateTime),
    emptyMonths: described(listOf(text), 'Those in which the client has no order, as 2026-03'),
    ...dealChanges,
  },
  { file },
);

export const removedOrders = record('RemovedOrders', { removed: whole, ...dealChanges });
