import fc from 'fast-check';
import t from 'tap';
import { closed, costOf, deal, open, outcome } from './support.js';

t.test('owed is rounded half up to the minor unit, once', async (t) => {
  t.equal(outcome({ cpm: 1.005 }, [closed(1000)]).owed, 1.01);
  t.equal(outcome({ fee: 0.004, cpm: 1 }, [closed(1)]).owed, 0.01);
  t.equal(outcome({ cpm: 1500 }, [closed(1001)], 'JPY').owed, 1502);
  t.equal(outcome({ cpm: 1.5 }, [closed(1001)], 'KWD').owed, 1.502);
});

t.test('a guarantee is pooled, met early, and missed only at the end', async (t) => {
  const terms = { fee: 1, guaranteedViews: 100 };
  t.strictSame(outcome(terms, [closed(60), open(40)]).guarantee, { status: 'met', shortfall: 0 });
  t.strictSame(outcome(terms, [closed(60), open(30)]).guarantee, {
    status: 'pending',
    shortfall: 10,
  });
  t.strictSame(outcome({ ...terms, expectedVideos: 2 }, [closed(60)]).guarantee, {
    status: 'pending',
    shortfall: 40,
  });
  t.strictSame(outcome(terms, [closed(60), closed(30)]).guarantee, {
    status: 'missed',
    shortfall: 10,
  });
  t.strictSame(outcome(terms, [closed(60), closed(null, { views: 39 })]).guarantee, {
    status: 'unknown',
    shortfall: null,
  });
  t.hasStrict(outcome(terms, [closed(60), closed(null, { views: 40 })]), {
    views: null,
    state: 'settled',
    guarantee: { status: 'met' },
  });
});

t.test('a deal settles only when what it needs is known', async (t) => {
  t.hasStrict(outcome({ fee: 5 }, [closed(null)]), {
    state: 'settled',
    owed: 5,
    effectiveCpm: null,
  });
  t.hasStrict(outcome({ fee: 5, cpm: 1 }, [closed(null)]), { state: 'unresolved', owed: null });
  t.hasStrict(outcome({}, [closed(10)]), { state: 'unresolved', owed: null });
  t.hasStrict(outcome({ fee: 5 }, []), { state: 'booked', owed: 0 });
  t.hasStrict(outcome({ cpm: 2, agreed: { views: 3000 } }, [closed(null)]), {
    state: 'settled',
    views: 3000,
    owed: 6,
  });
});

t.test('cost ratios divide sums over the deals that have both a cost and a count', async (t) => {
  const deals = [
    deal({ fee: 100 }, [open(1000)]),
    deal({ fee: 300 }, [open(7000)]),
    deal({}, [open(5e6)]),
    deal({ fee: 900 }, []),
  ];
  t.strictSame(costOf(deals, 'USD'), {
    currency: 'USD',
    total: 400,
    booked: 900,
    complete: false,
    cpm: 50,
    cpv: 0.05,
    cpe: 20,
    paid: 0,
    windowCpm: 50,
    exposure: null,
    committed: 1300,
    proposed: 0,
    budget: null,
    billed: null,
    margin: null,
    billedComplete: false,
    remaining: null,
    sales: null,
  });
  t.equal(costOf([deals[2]], 'USD').total, null);
  t.hasStrict(costOf([deal({ fee: 900, agreed: { owed: 250 } }, [])], 'USD'), {
    total: 250,
    booked: 0,
  });
});

t.test('money never drifts by a cent, in any order', async (t) => {
  const cents = fc.integer({ min: 0, max: 1e9 });
  const rows = fc.array(
    fc.record({
      fee: cents,
      cpm: fc.integer({ min: 0, max: 1e5 }),
      views: fc.integer({ min: 0, max: 2 ** 32 }),
    }),
    { minLength: 1, maxLength: 60 },
  );
  const property = fc.property(rows, (list) => {
    const expected = list.reduce(
      (sum, row) => sum + BigInt(row.fee) + (BigInt(row.cpm) * BigInt(row.views) + 500n) / 1000n,
      0n,
    );
    const deals = list.map((row) =>
      deal({ fee: row.fee / 100, cpm: row.cpm / 100 }, [closed(row.views)]),
    );
    return [deals, deals.toReversed()].every(
      (order) => costOf(order, 'USD').total === Number(expected) / 100,
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 2 }));
});
