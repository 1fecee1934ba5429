import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { openBills } from '../../src/deals/bills/bills.js';
import { countPayment } from '../../src/deals/payments.js';
import { NO_PAST, assess, showStanding } from '../../src/deals/standing.js';
import { sumAmounts } from '../../src/platform/money.js';
import { DAY } from '../../src/platform/time.js';

const { constantFrom: oneOf, integer, record } = fc;
const amount = integer({ min: 1, max: 3_000_000 }).map((units) => units / 1000);
const when = oneOf(
  { on: 'booking' },
  { on: 'publication', netDays: 15 },
  { on: 'date', at: '1970-01-09' },
);
const size = fc.oneof(record({ percent: oneOf(0.1, 12.5, 25) }), record({ amount }));
const terms = record(
  {
    fee: amount,
    feePerVideo: amount,
    cpm: amount,
    extras: amount.map((extra) => [{ label: 'Extra', amount: extra - 1500 }]),
    guaranteedViews: oneOf(500, 5000),
    onShortfall: oneOf('proRata'),
    agreed: record({ owed: amount }),
    ended: oneOf(true),
    instalments: fc.array(
      fc.tuple(when, size).map(([a, b]) => ({ ...a, ...b })),
      { minLength: 1, maxLength: 4 },
    ),
  },
  { requiredKeys: ['instalments'] },
);
const video = {
  videos: 1,
  paidVideos: 1,
  paidPublic: 1,
  views: 1000,
  paidViews: 1000,
  atLeast: 1000,
};
const step = fc.oneof(
  record({ terms }),
  record({ fee: amount }),
  record({
    sums: oneOf({}, { ...video, open: 1 }, video, { ...video, unknown: 1, paidUnknown: 1 }),
  }),
  record({ pay: integer({ min: -900, max: 2500 }), bill: oneOf(undefined, '1', '2', 'final') }),
);

function draftAfter(deal, { terms, fee, sums, pay, bill }, now) {
  if (terms) return { ...deal, terms };
  if (fee) return { ...deal, terms: { ...deal.terms, fee } };
  if (sums) return { ...deal, sums, publishedAt: sums.videos && now, closedAt: now };
  if (deal.payments + pay < 0) return deal;
  return {
    ...deal,
    ...countPayment(deal, { id: String(now), amount: pay, bill }, 1).facts,
  };
}

t.test('bills add up to what is owed, and their payments to what is paid', async (t) => {
  const seen = { settled: 0, returned: 0, late: 0 };
  const total = (bills, name) => sumAmounts(bills.map((bill) => bill[name])).toNumber() + 0;
  const steps = fc.array(step, { minLength: 4, maxLength: 12 });
  fc.assert(
    fc.property(terms, oneOf('USD', 'JPY', 'KWD'), steps, (first, currency, all) => {
      let deal = { ...NO_PAST, currency };
      [{ terms: first }, ...all].forEach((change, place) => {
        const now = (place + 1) * 5 * DAY;
        deal = assess(draftAfter(deal, change, now), { now, confirmed: now }).standing;
        const { bills, owed, paid, state, balance } = showStanding(deal);
        deepStrictEqual(total(bills, 'paid'), paid);
        for (const bill of bills.slice(0, -1)) ok(bill.paid >= 0 && bill.balance >= 0);
        const open = bills.filter(({ key }) => openBills(deal).some((bill) => bill.key === key));
        ok(deal.overdue <= total(open, 'balance'));
        if (deal.overdue > 0) seen.late++;
        deepStrictEqual(assess(deal, { now, confirmed: now }).standing.bills, deal.bills);
        if (state !== 'settled') return;
        seen.settled++;
        if (bills.at(-1).amount < 0) seen.returned++;
        deepStrictEqual(total(bills, 'amount'), owed);
        deepStrictEqual(
          total(open, 'balance'),
          Math.max(0, balance),
          'all that is left is billed, and no more',
        );
      });
    }),
    { seed: 24, numRuns: 600 },
  );
  t.ok(Math.min(...Object.values(seen)) >= 20, JSON.stringify(seen));
});

t.test(
  'a raise reopens no paid instalment, and an edit that is undone leaves no trace',
  async (t) => {
    let paidInFull = 0;
    const context = { now: DAY, confirmed: DAY };
    const after = (deal, change, id) => assess(draftAfter(deal, change, id), context).standing;
    const payment = record({
      pay: integer({ min: -300, max: 1500 }),
      bill: oneOf(undefined, '1', '2'),
    });
    const payments = fc.array(payment, { minLength: 1, maxLength: 4 });
    const fee = integer({ min: 100, max: 3000 });
    fc.assert(
      fc.property(terms, fee, payments, terms, fee, ({ instalments }, first, all, other, raise) => {
        const own = { fee: first, instalments };
        const booked = after({ ...NO_PAST, currency: 'USD' }, { terms: own });
        const deal = all.reduce((was, one, id) => after(was, one, id), booked);
        const raised = after(deal, { fee: first + raise });
        deal.bills.slice(0, -1).forEach(({ amount, paid }, place) => {
          const isRefunded = all.some(({ pay }) => pay < 0);
          if (paid === 0 || paid < amount || isRefunded || deal.scheduled > first) return;
          paidInFull++;
          deepStrictEqual(raised.bills[place], deal.bills[place]);
        });
        for (const slip of [
          { fee: raise },
          { instalments: other.instalments },
          { instalments: undefined },
        ]) {
          const slipped = after(raised, { terms: { ...raised.terms, ...slip } });
          deepStrictEqual(after(slipped, { terms: raised.terms }).bills, raised.bills);
        }
      }),
      { seed: 24, numRuns: 400 },
    );
    t.ok(paidInFull >= 50, `${paidInFull} were paid in full`);
  },
);
