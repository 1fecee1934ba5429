import t from 'tap';
import { typedNumber } from '../../src/dashboard/typed/values.js';

t.test(
  'a sum as the pages write it needs no question, unless it could have three decimals',
  async (t) => {
    const meanings = (text, currency, role = 'fee') =>
      typedNumber(text, { kind: 'amount', role, currency });
    t.strictSame([meanings('1,500', 'USD'), meanings('1,500', 'EUR')], [[1500], [1500]]);
    t.strictSame(meanings('1,50', 'EUR'), [1.5]);
    for (const unclear of [
      ['1.500', 'EUR'],
      ['1,500', 'KWD'],
      ['1,500', ''],
      ['1,500', 'EUR', 'cpm'],
      ['1,500', 'EUR', 'commissionPerOrder'],
    ])
      t.strictSame(meanings(...unclear), [1500, 1.5], String(unclear));
    t.strictSame(meanings('€1,500', 'EUR'), [1500]);
    t.strictSame(meanings('1,250k', 'EUR'), [1_250_000, 1250]);
    const views = { kind: 'count', role: 'guaranteedViews', currency: 'EUR' };
    t.strictSame(typedNumber('1,250 Mio', views), [1_250_000_000, 1_250_000]);
  },
);

t.test('a sum of money is no percentage', async (t) => {
  t.strictSame(typedNumber('12.5', { kind: 'percent' }), [12.5]);
  for (const text of ['$10', '10 EUR'])
    t.throws(() => typedNumber(text, { kind: 'percent' }), /is a sum of money/);
});
