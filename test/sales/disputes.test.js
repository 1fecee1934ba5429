import t from 'tap';
import { withSpan } from '../../src/sales/reported.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { SHOPIFY, edited, shopAt } from './files.js';

const sheet = (...rows) => ['Order,Date,Code,Net,Currency,Status', ...rows].join('\n');
const sale = (net = 100, status = 'paid') => `1,2026-04-15 10:00,MAYA10,${net},USD,${status}`;
const refund = (day, amount) => `1,2026-${day},,-${amount},USD,paid`;
const otherOrder = (day) => `2,2026-${day},,5,USD,paid`;
const inColumn = (refunded) =>
  `Order,Date,Code,Subtotal,Refunded\n1,2026-04-15 10:00,MAYA10,100,${refunded}`;
const woo = (...rows) =>
  ['Date,Order #,Status,Coupon(s),Net sales', ...rows.map((row) => `2026-${row}`)].join('\n');
const asJson = (net) => ({
  orders: [{ id: 1, at: '2026-04-15T10:00:00Z', codes: ['MAYA10'], net, currency: 'USD' }],
});
const shopify = (cells) =>
  edited(SHOPIFY, (row) => (row.Name === '#1002' ? { ...row, ...cells } : []));
const partlyRefunded = (amount) =>
  shopify({ 'Financial Status': 'partially_refunded', 'Refunded Amount': amount });

async function start(t, options) {
  const shop = shopAt((await startSimulation(t, options)).api);
  let clients = 0;
  /** A new client that has been sent some files, each alone or with all the answers that it needs. */
  return async function clientWith(...files) {
    const client = `Shop${++clients}`;
    const settings = { client, timezone: 'UTC', currency: 'USD', accept: 'columns' };
    const send = (file, query) => shop.send(file, { ...settings, ...query });
    for (const file of files) {
      const { status, body } = await send(...[file].flat());
      if (status !== 200) throw new Error(body.detail);
    }
    const list = () => shop.list(client);
    return { send, list, net: async () => (await list())[0].net, nets: () => shop.nets(client) };
  };
}

const FIRST = sheet(sale(), refund('04-28', 30));
const inMay = (...rows) => sheet(otherOrder('05-01'), ...rows, '3,2026-05-30,,5,USD,paid');
const WOO_ENDS = ['04-01 10:00,8,completed,,5', '04-30 10:00,9,completed,,5'];

/** What is stored, the file that disagrees with it, and order 1's revenue by each answer. */
const DISPUTES = {
  changedOrders: [
    ['Shopify before a refund', [partlyRefunded('9.72')], shopify({}), [45, 36]],
    ['Shopify before a second', [partlyRefunded('19.44')], partlyRefunded('9.72'), [36, 27]],
    [
      'Shopify before cancelling',
      [shopify({ 'Cancelled at': '2026-03-09' })],
      shopify({}),
      [45, 0],
    ],
    ['Shopify before payment', [shopify({})], shopify({ 'Financial Status': 'pending' }), [0, 45]],
    ['a sheet before cancelling', [sheet(sale(100, 'cancelled'))], sheet(sale()), [100, 0]],
    [
      'cancelled, and two older files',
      [sheet(sale(100, 'cancelled')), sheet(sale(100, 'pending'))],
      sheet(sale()),
      [100, 0],
    ],
    ['a sheet before payment', [sheet(sale())], sheet(sale(100, 'on hold')), [0, 100]],
    ['a payment that failed at first', [sheet(sale())], sheet(sale(100, 'failed')), [0, 100]],
    [
      'a typo that was corrected',
      [sheet(sale(10)), [sheet(sale()), { changedOrders: 'file' }]],
      sheet(sale(10)),
      [10, 100],
    ],
    ['a code corrected', [sheet(sale())], sheet(sale(90).replace('MAYA10', 'LEO15')), [90, 100]],
    [
      'no code, and a new refund',
      [sheet(sale())],
      sheet(sale(90).replace('MAYA10', ''), refund('04-28', 30)),
      [60, 70],
    ],
    ['a code left blank', [sheet(sale())], sheet(sale().replace('MAYA10', '')), [100, 100]],
    [
      'a refund that was taken out',
      [FIRST, [sheet(sale(), otherOrder('05-30')), { missingRefunds: 'drop' }]],
      FIRST,
      [70, 100],
    ],
    [
      'a cancellation that was taken back',
      [sheet(sale(100, 'cancelled')), [sheet(sale()), { changedOrders: 'file' }]],
      sheet(sale(100, 'cancelled')),
      [0, 100],
    ],
    [
      'a typo in a column',
      [inColumn(80), [inColumn(8), { changedOrders: 'file' }]],
      inColumn(80),
      [20, 92],
    ],
    [
      'Shopify before an edit',
      [shopify({ Subtotal: 55, Total: 63.6, 'Lineitem price': 60 })],
      shopify({}),
      [45, 55],
    ],
    [
      'WooCommerce before cancelling',
      [woo(...WOO_ENDS)],
      woo('04-15 10:00,1,completed,A,100', ...WOO_ENDS),
      [100, 0],
    ],
    ['a column, then none', [inColumn(30)], sheet(sale()), [100, 70]],
    ['another shop', [sheet(sale())], sheet(sale(20).replace('-04-', '-08-')), [20, 100]],
    ['another currency', [sheet(sale())], sheet(sale(20).replace('USD', 'EUR')), [20, 100]],
  ],
  missingOrders: [
    [
      'deleted from the first day',
      [sheet('1,2026-04-01,A,100,USD,paid', otherOrder('04-01'))],
      sheet(otherOrder('04-01'), '9,2026-04-30,A,5,USD,paid'),
      [0, 100],
    ],
    [
      'deleted from the last day',
      [sheet('1,2026-04-30,A,100,USD,paid')],
      sheet(otherOrder('04-01'), '9,2026-04-30,A,5,USD,paid'),
      [0, 100],
    ],
    [
      'cancelled in WooCommerce',
      [woo('04-15 10:00,1,completed,A,100')],
      woo(...WOO_ENDS),
      [0, 100],
    ],
    [
      'its number mended',
      [sheet(sale())],
      sheet(otherOrder('04-01'), `7${sale()}`, '9,2026-04-30,,5,USD,paid'),
      [0, 100],
    ],
  ],
  missingRefunds: [
    [
      'moved to another creator’s order',
      [FIRST],
      sheet('4,2026-04-01,LEO,50,USD,paid', `4${refund('04-28', 30).slice(1)}`),
      [100, 70],
    ],
    ['a late row', [FIRST], sheet(sale(), otherOrder('05-30')), [100, 70]],
    ['its row deleted', [sheet(sale()), inMay(refund('05-10', 30))], inMay(), [100, 70]],
    [
      'moved to another order',
      [sheet(sale()), inMay(refund('05-10', 30))],
      inMay(`4${refund('05-10', 30)}`),
      [100, 70],
    ],
    ['a row, then an empty column', [FIRST], `${inColumn('')}\n2,2026-05-01,,5,`, [100, 70]],
  ],
  similarRefunds: [
    [
      'a date corrected within the file',
      [FIRST],
      sheet(sale(), refund('04-27', 30), otherOrder('05-30')),
      [70, 40],
    ],
    [
      'one of two corrected',
      [sheet(sale(), refund('04-20', 10), refund('04-25', 20), otherOrder('04-30'))],
      sheet(refund('04-27', 20)),
      [70, 50],
    ],
    ['a date corrected', [FIRST], sheet(sale(), refund('04-18', 30)), [70, 40]],
    ['date and amount corrected', [FIRST], sheet(sale(), refund('04-18', 20)), [80, 50]],
    ['a date corrected to a later one', [FIRST], sheet(refund('05-03', 30)), [70, 40]],
    [
      'both corrected, in a later month',
      [sheet(sale()), sheet(otherOrder('05-01'), refund('05-20', 30))],
      sheet(otherOrder('05-01'), refund('05-12', 20)),
      [80, 50],
    ],
    ['a column, then a row', [inColumn(30)], sheet(refund('04-28', 30)), [70, 40]],
    ['a row for part of a column', [inColumn(50)], sheet(refund('04-28', 20)), [50, 30]],
    [
      'rows for more than a column',
      [inColumn(30)],
      sheet(refund('04-28', 30), refund('04-29', 20)),
      [50, 20],
    ],
    ['a row, then a larger column', [sheet(refund('05-03', 20))], inColumn(30), [70, 50]],
    ['a row, then a smaller column', [sheet(refund('05-03', 40))], inColumn(30), [60, 30]],
    ['JSON, then a row', [asJson(70)], sheet(refund('04-28', 30)), [70, 40]],
    [
      'Shopify, then a row',
      [partlyRefunded('9.72')],
      sheet('1002,2026-04-28,,-9,USD,paid'),
      [36, 27],
    ],
    [
      'a lower amount, with its row',
      [sheet(sale())],
      sheet(sale(70), refund('04-28', 30)),
      [70, 40],
    ],
    ['a row, then a lower amount', [FIRST], sheet(sale(70)), [70, 40]],
    [
      'a lower amount, then a row',
      [sheet(sale()), sheet(sale(70))],
      sheet(refund('04-28', 30)),
      [70, 40],
    ],
    [
      'partly refunded, then a row',
      [sheet(sale(70, 'partially refunded'))],
      sheet(refund('04-28', 30)),
      [70, 40],
    ],
    [
      'a row, then partly refunded',
      [sheet(refund('04-28', 30))],
      sheet(sale(70, 'partially refunded')),
      [70, 40],
    ],
  ],
};

testOnEachDatabase(
  'a file that disagrees stores nothing until it is decided',
  async (t, database) => {
    const clientWith = await start(t, { database });
    for (const [parameter, cases] of Object.entries(DISPUTES))
      for (const [name, files, last, nets] of cases)
        for (const [place, net] of nets.entries()) {
          const client = await clientWith(...files);
          const before = await client.list();
          const { status, body } = await client.send(last);
          t.has({ status, ...body }, { status: 400, code: 'ambiguous_sheet', parameter }, name);
          t.equal(body.questions.length, 1);
          const answer = body.options[place];
          t.has(body.questions[0].orders[0].outcomes[place], { answer, net }, `${name}: ${answer}`);
          t.strictSame(await client.list(), before);
          const answered = await client.send(last, { [parameter]: answer });
          t.equal(answered.status, 200, answered.body.detail);
          t.equal(await client.net(), net, `${name}: ${answer}`);
          for (const again of [{}, { [parameter]: answer }]) await client.send(last, again);
          t.equal(await client.net(), net, `${name}: ${answer}, sent again`);
        }
  },
);

t.test('a file that only has later news is not asked about', async (t) => {
  const clientWith = await start(t);
  const april = woo('04-15 10:00,1,refunded,A,100', '04-20 10:00,1,refunded,A,-100');
  const ofLeo = sheet('8,2026-04-01,LEO,5,USD,paid', '9,2026-04-30,LEO,5,USD,paid');
  for (const [name, net, ...files] of [
    ['the same', 70, FIRST, FIRST],
    ['a shorter period', 70, FIRST, sheet(sale())],
    ['a further refund', 50, FIRST, sheet(refund('05-03', 20))],
    ['the month before', 50, sheet(refund('05-03', 20)), FIRST],
    ['paid since', 100, sheet(sale(100, 'pending')), sheet(sale())],
    ['paid at the second try', 100, sheet(sale(100, 'failed')), sheet(sale())],
    ['paid since, in Shopify', 45, shopify({ 'Financial Status': 'authorized' }), shopify({})],
    ['refunded further', 27, shopify({}), partlyRefunded('9.72'), partlyRefunded('19.44')],
    ['cancelled since', 0, FIRST, sheet(sale(100, 'cancelled'), otherOrder('05-30'))],
    ['a typo, and then a refund', 70, sheet(sale(1000)), sheet(sale()), sheet(refund('05-03', 30))],
    ['a refund, and then a lower price', 60, FIRST, sheet(sale(90))],
    ['partly refunded, at the same amount', 70, FIRST, sheet(sale(100, 'partially refunded'))],
    ['a row, then its column', 70, FIRST, inColumn(30), inColumn(30), sheet(refund('04-28', 30))],
    ['a column, then the order and its row', 70, inColumn(30), FIRST],
    ['an empty column, then a row', 70, inColumn(''), sheet(refund('04-28', 30))],
    ['a row, then an older export', 70, sheet(refund('04-28', 30)), inColumn('')],
    ['shipping refunded later', 0, april, woo('05-09 10:00,1,refunded,A,0'), april],
    ['a sheet for each code', 70, FIRST, ofLeo],
    [
      'the rest of a day',
      100,
      sheet('1,2026-04-15,A,100,USD,paid'),
      sheet('3,2026-04-15,A,5,USD,paid', otherOrder('04-22')),
    ],
    ['a first code', 100, sheet(sale().replace('MAYA10', '')), sheet(sale())],
    ['the next report', 100, woo(...WOO_ENDS), woo('05-15 10:00,1,completed,A,100')],
    [
      'a file of refunds alone',
      100,
      sheet(sale()),
      sheet(`5${refund('04-01', 1)}`, `6${refund('04-30', 1)}`),
    ],
    [
      'a filtered Shopify export',
      90,
      SHOPIFY,
      edited(SHOPIFY, (row) => (row.Name === '#1003' ? [] : row)),
    ],
    ['JSON, which always replaces', 120, FIRST, asJson(120)],
  ])
    t.equal(await (await clientWith(...files)).net(), net, name);
});

t.test('refunds are asked about before their order is known or paid', async (t) => {
  const clientWith = await start(t);
  for (const before of [[], [sheet(sale(100, 'pending'))]]) {
    const client = await clientWith(...before, sheet(refund('05-03', 30)));
    const redated = sheet(refund('05-13', 30));
    t.has((await client.send(redated)).body, { parameter: 'similarRefunds' });
    await client.send(redated, { similarRefunds: 'same' });
    t.has((await client.send(sheet(refund('05-13', 3)))).body, { parameter: 'missingRefunds' });
    await client.send(sheet(sale()));
    t.equal(await client.net(), 70);
  }
});

t.test('an order’s amount and its refunds are decided one after the other', async (t) => {
  const clientWith = await start(t);
  const file = sheet(sale(120), refund('04-28', 3));
  for (const [changedOrders, missingRefunds, similarRefunds, net] of [
    ['file', 'drop', undefined, 117],
    ['stored', 'drop', undefined, 97],
    ['file', 'keep', 'same', 90],
    ['stored', 'keep', 'different', 67],
  ]) {
    const client = await clientWith(FIRST);
    const answers = {};
    for (const [name, answer] of Object.entries({
      changedOrders,
      missingRefunds,
      similarRefunds,
    })) {
      if (!answer) continue;
      const { questions } = (await client.send(file, answers)).body;
      t.strictSame(
        questions.map(({ parameter }) => parameter),
        [name],
      );
      answers[name] = answer;
    }
    t.has((await client.send(file, answers)).body, { decided: 1 });
    t.equal(await client.net(), net);
  }
});

t.test('an answer is for all the orders in doubt, or for one', async (t) => {
  const clientWith = await start(t);
  const row = (id, status) => `${id},2026-04-15 10:00,,10,USD,${status}`;
  const ids = Array.from({ length: 120 }, (_, place) => 100 + place);
  const client = await clientWith(FIRST, sheet(...ids.map((id) => row(id, 'cancelled'))));
  const older = sheet(sale(), otherOrder('05-30'), ...ids.map((id) => row(id, 'paid')));

  const { body } = await client.send(older, { through: '2026-05-31', changedOrders: 'file:100' });
  t.has(body.questions, [
    {
      parameter: 'missingRefunds',
      orders: [
        {
          id: '1',
          stored: '$100.00 on 15 Apr 2026, with MAYA10, less $30.00 on 28 Apr 2026',
          file: '$100.00 on 15 Apr 2026, with MAYA10',
        },
      ],
    },
    { parameter: 'changedOrders', orderCount: 119, orders: { length: 100 } },
  ]);
  t.match(
    (await client.send(older, { changedOrders: 'both' })).body.detail,
    'is not file or stored',
  );

  t.match((await client.send(older, { changedOrders: 'file:' })).body.detail, 'is for no order');
  const reply = await client.send(older, {
    changedOrders: 'file:#0100,stored',
    missingRefunds: 'keep',
  });
  t.has(reply.body, { added: 1, replaced: 1, decided: 121, refundsKept: 1, through: null });
  t.has(await client.nets(), { 1: 70, 2: 5, 100: 10, 101: 0 });
});

t.test('the times that reports have covered are joined, and bounded', async (t) => {
  const spansOf = (pairs) =>
    pairs
      .reduce((spans, [first, last]) => withSpan(spans, { first, last }), [])
      .map(({ first, last }) => [first, last]);
  t.strictSame(
    spansOf([
      [7, 9],
      [1, 2],
      [4, 5],
    ]),
    [
      [1, 2],
      [4, 5],
      [7, 9],
    ],
  );
  t.strictSame(
    spansOf([
      [7, 9],
      [1, 2],
      [4, 5],
      [5, 8],
    ]),
    [
      [1, 2],
      [4, 9],
    ],
  );
  const many = spansOf(Array.from({ length: 500 }, (_, day) => [3 * day, 3 * day + 1]));
  t.strictSame([many.length, many[0], many.at(-1)], [400, [0, 301], [1497, 1498]]);
});
