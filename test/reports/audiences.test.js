import t from 'tap';
import { shownTo } from '../../src/reports/audiences.js';

const deal = {
  id: 'ada',
  fee: 5,
  netDays: 10,
  channel: '@ada',
  agreed: { owed: 3, note: 'By phone' },
  paid: 2,
  flags: [{ code: 'overpaid' }],
  evidence: [{ video: 'a', addedLater: 'secret' }],
  addedLater: 'secret',
};

t.test('a field is hidden until it is named', async (t) => {
  const seen = (audience, costs) => shownTo({ audience, costs }, 'deal', deal);
  const delivery = { id: 'ada', evidence: [{ video: 'a' }] };
  t.strictSame(seen('team', true), deal);
  t.strictSame(seen('team', false), { ...delivery, channel: '@ada' });
  t.strictSame(seen('client', true), { ...delivery, fee: 5, agreed: deal.agreed });
  t.strictSame(seen('client', false), delivery);
});
