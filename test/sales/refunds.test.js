import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { DAY, MINUTE, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { shopAt } from './files.js';

const ANSWERS = { timezone: 'UTC', currency: 'USD' };
const sheet = (...rows) => ['Order,Date,Code,Net,Currency,Status', ...rows].join('\n');
const SALE = '1,2026-04-15 10:00,MAYA10,100,USD,paid';
const refund = (date, amount, status = 'paid') => `1,${date},,-${amount},USD,${status}`;

const WOO_HEAD =
  'Date,Order #,Status,Customer,Customer type,Product(s),Items sold,Coupon(s),Net Sales';
const wooRow = (at, id, net, status = 'completed') => `${at},${id},${status},,new,,1,maya10,${net}`;

const FILE_IS_RIGHT = { changedOrders: 'file', missingRefunds: 'drop', similarRefunds: 'same' };

async function start(t, { answers, ...options } = {}) {
  const { send, list } = shopAt((await startSimulation(t, options)).api);
  let clients = 0;
  /** What some files, each alone or with its answers, leave a new client: its orders and the last reply. */
  async function after(...files) {
    const client = `Shop${++clients}`;
    let reply;
    for (const one of files) {
      const [file, query] = [one].flat();
      reply = await send(file, { ...ANSWERS, ...answers, ...query, client });
      if (reply.status !== 200) throw new Error(reply.body.detail);
    }
    return { orders: await list(client), reply: reply.body };
  }
  return { after, netAfter: async (...files) => (await after(...files)).orders[0].net };
}

testOnEachDatabase('a corrected file takes each refund off once', async (t, database) => {
  const { netAfter } = await start(t, { database, answers: FILE_IS_RIGHT });
  const reread = (file, name, wrong, right) => [
    [file, { [name]: wrong }],
    [file, { [name]: right }],
  ];
  const dated = sheet('1,04/05/2026,MAYA10,100,USD,paid', refund('04/06/2026', 30));
  const twice = sheet(SALE, refund('2026-04-20', 30), refund('2026-04-20', 30));
  const marks = 'Order;Date;Code;Net\n1;2026-04-15;A;2.500\n1;2026-04-20;;-1.200';
  const alone = sheet(refund('2026-05-02 10:00', 30));
  const refunded = (...rows) => sheet(SALE, ...rows);
  for (const [name, net, files] of [
    ['day or month first', 70, reread(dated, 'dates', 'day-first', 'month-first')],
    ['sum, then once', 70, reread(twice, 'repeated', 'sum', 'once')],
    ['comma, then point', 1.3, reread(marks, 'decimal', 'comma', 'point')],
    ['another zone', 70, [sheet(SALE), ...reread(alone, 'timezone', 'UTC', 'Asia/Tokyo')]],
    ['a typo', 91, [refunded(refund('2026-04-20', 90)), refunded(refund('2026-04-20', 9))]],
    [
      'one moment in two zones',
      70,
      [refunded(refund('2026-04-21T01:00Z', 30)), refunded(refund('2026-04-20T21:00-04:00', 30))],
    ],
    ['seconds dropped', 70, [refunded(refund('2026-05-02 10:00:44', 30)), alone]],
    ['seconds back', 70, [sheet(SALE), alone, sheet(refund('2026-05-02 10:00:44', 30))]],
    [
      'two on one day',
      70,
      [refunded(refund('2026-04-20 09:00', 10)), sheet(refund('2026-04-20 18:00', 20))],
    ],
    [
      'a row removed',
      100,
      [refunded(refund('2026-04-20', 30)), refunded('2,2026-04-30,,5,USD,paid')],
    ],
    [
      'the order’s date mended',
      70,
      [refunded(refund('2026-09-20', 30)), sheet(SALE.replace('-04-', '-08-'))],
    ],
    ['another shop, later', 100, [sheet(SALE), alone, sheet(SALE.replace('-04-', '-08-'))]],
    ['the order’s time mended', 70, [sheet(SALE), alone, sheet(SALE.replace('10:00', '12:00'))]],
  ])
    t.equal(await netAfter(...files), net, name);
});

t.test('a refund in a column and in a row does not come off twice', async (t) => {
  const { netAfter } = await start(t);
  const file = 'Order,Date,Code,Subtotal,Refunded\n1,2026-04-15,A,100,30\n1,2026-04-20,,-30,';
  await t.rejects(netAfter([file, { accept: 'columns' }]), /Row 3: .*come off twice/);
  t.equal(await netAfter([file, { accept: 'columns', refundedColumn: 'none' }]), 70);
  const alone = 'Order,Date,Code,Subtotal,Refunded\n1,2026-04-20,,-30,30';
  t.equal(await netAfter(sheet(SALE), [alone, { accept: 'columns', refundedColumn: 'E' }]), 70);
});

t.test('WooCommerce’s rules hold with only the columns that are needed', async (t) => {
  const { netAfter } = await start(t);
  const later = (codes) =>
    `Date,Order #,Status,${codes},Net sales\n2026-04-16 10:00,1,completed,A,0`;
  t.equal(await netAfter(sheet(SALE), later('Coupon(s)')), 100);
  t.equal(await netAfter(sheet(SALE), later('Coupon')), 0, 'any other sheet corrects the order');
});

t.test('only a refund that was made is taken off', async (t) => {
  const { netAfter } = await start(t, { answers: FILE_IS_RIGHT });
  const withStatus = (status) => sheet(SALE, refund('2026-04-20', 40, status));
  for (const status of ['failed', 'pending'])
    t.equal(await netAfter(withStatus(status)), 100, status);
  for (const status of ['refunded', 'succeeded', ''])
    t.equal(await netAfter(withStatus(status)), 60, status);
  t.equal(await netAfter(withStatus('paid'), sheet(refund('2026-04-20', 40, 'failed'))), 100);
  await t.rejects(netAfter(withStatus('cancelled')), /Row 3 .*its order or its refund/);
  t.equal(await netAfter([withStatus('cancelled'), { cancelledRows: 'order' }]), 60);
  t.equal(await netAfter([withStatus('voided'), { cancelledRows: 'refund' }]), 100);
  await t.rejects(netAfter(withStatus('disputed')), /Row 3 .*Are such refunds paid/);
  const ofCancelled = `${WOO_HEAD}\n${wooRow('2026-05-15 10:00:00', 1, -10, 'cancelled')}`;
  t.equal(await netAfter(sheet(SALE), ofCancelled), 90, 'in WooCommerce the status is the order’s');
});

t.test('a refund never comes off an order in another currency', async (t) => {
  const { after, netAfter } = await start(t, { answers: FILE_IS_RIGHT });
  const inYen = sheet('1,2026-05-02,,-50,JPY,paid');
  for (const files of [
    [sheet(SALE), inYen],
    [inYen, sheet(SALE)],
  ]) {
    t.has(await after(...files), {
      orders: [{ net: 100, currency: 'USD', estimated: true }],
      reply: { strayRefunds: 1 },
    });
  }
  const mended = await after(sheet(SALE), inYen, sheet(refund('2026-05-02', 50)));
  t.has(mended, { orders: [{ net: 50, estimated: false }], reply: { strayRefunds: 0 } });

  const unnamed = sheet(SALE, refund('2026-04-20', 30)).replaceAll('USD', '');
  t.equal(await netAfter(unnamed, [unnamed, { currency: 'JPY' }]), 70);
  for (const file of [
    'Order,Date,Code,Net,Refunded\n1,2026-04-15,A,$100,€30',
    'Order,Date,Code,Net,Refunded (EUR)\n1,2026-04-15,A,$100,30',
  ])
    await t.rejects(netAfter([file, { refundedColumn: 'E' }]), /Row 2: .*not in USD/);
});

t.test('a later row of 0 corrects an order, but in WooCommerce refunds its shipping', async (t) => {
  const { netAfter } = await start(t);
  for (const date of ['2026-04-15', '2026-04-16 10:00'])
    t.equal(await netAfter(sheet(SALE), sheet(`1,${date},MAYA10,0,USD,paid`)), 0);
  t.equal(await netAfter(sheet(SALE), `${WOO_HEAD}\n${wooRow('2026-04-16 10:00', 1, 0)}`), 100);
  t.equal(await netAfter(sheet(SALE), `${WOO_HEAD}\n${wooRow('2026-04-15 10:00', 1, 0)}`), 0);
});

t.test('files of any periods come to the same, in any order and however often', async (t) => {
  const { after } = await start(t);
  const FIRST = Date.parse('2026-03-01');
  const minutes = (min) => fc.integer({ min, max: (45 * DAY) / MINUTE });
  const order = fc.record({
    minute: minutes(0),
    net: fc.integer({ min: 1, max: 200 }),
    refunds: fc.uniqueArray(fc.record({ later: minutes(1), amount: fc.nat(60) }), {
      maxLength: 3,
      selector: ({ later }) => later,
    }),
  });
  const MONTHS = [
    [0, 31],
    [31, 61],
    [61, 92],
  ];
  const period = fc.tuple(fc.nat(91), fc.nat(60)).map(([from, days]) => [from, from + days + 1]);
  const periods = fc
    .array(fc.oneof(period, fc.constantFrom(...MONTHS)), { maxLength: 3 })
    .chain((more) => fc.shuffledSubarray([...MONTHS, ...more], { minLength: 3 + more.length }));

  let refunded = 0;
  async function check(orders, sent) {
    const rows = orders.flatMap(({ minute, net, refunds }, place) =>
      [{ later: 0, amount: -net }, ...refunds].map(({ later, amount }) => {
        const at = FIRST + (minute + later) * MINUTE;
        return { at, text: wooRow(iso(at), place + 1, -amount) };
      }),
    );
    const files = sent
      .map(([from, until]) =>
        rows.filter(({ at }) => at >= FIRST + from * DAY && at < FIRST + until * DAY),
      )
      .filter((own) => own.length > 0)
      .map((own) => [WOO_HEAD, ...own.map(({ text }) => text)].join('\n'));
    const expected = orders.map(({ minute, net, refunds }) => [
      iso(FIRST + minute * MINUTE),
      Math.max(0, net - refunds.reduce((sum, { amount }) => sum + amount, 0)),
      false,
    ]);
    // Only two refunds of one amount could be one, whose date was corrected.
    const hasTwins = orders.some(
      ({ refunds }) => new Set(refunds.map(({ amount }) => amount)).size < refunds.length,
    );
    const answers = hasTwins ? { similarRefunds: 'different' } : {};
    const stored = (await after(...files.map((file) => [file, answers]))).orders;
    refunded += orders.filter(({ refunds }) => refunds.length > 0).length;
    assert.deepEqual(
      stored.map(({ at, net, estimated }) => [at, net, estimated]),
      expected,
    );
  }
  const shop = fc.array(order, { minLength: 1, maxLength: 6 });
  await fc.assert(fc.asyncProperty(shop, periods, check), { seed: 1, numRuns: 50 });
  t.ok(refunded > 50, `${refunded} orders had refunds`);
});
