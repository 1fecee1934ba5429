import t from 'tap';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { SHOPIFY, edited, shopAt } from './files.js';

const sheet = (...rows) => ['Order,Date,Code,Net,Currency,Status', ...rows].join('\n');
const sale = (net = 100, status = 'paid') => `1,2026-04-15 10:00,MAYA10,${net},USD,${status}`;
const refund = (day, amount) => `1,2026-${day},,-${amount},USD,paid`;
const otherOrder = (day) => `2,2026-${day},,5,USD,paid`;
const inColumn = (refunded) =>
  `Order,Date,Code,Subtotal,Refunded\n1,2026-04-15 10:00,MAYA10,100,${refunded}`;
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
  /** A new client that has been sent some files, none of which raised a question. */
  return async function clientWith(...files) {
    const client = `Shop${++clients}`;
    const settings = { client, timezone: 'UTC', currency: 'USD', accept: 'columns' };
    const send = (file, query) => shop.send(file, { ...settings, ...query });
    for (const file of files) {
      const { status, body } = await send(file);
      if (status !== 200) throw new Error(body.detail);
    }
    const list = () => shop.list(client);
    return { send, list, net: async () => (await list())[0].net };
  };
}

const FIRST = sheet(sale(), refund('04-28', 30));

/** What is stored, the file that disagrees with it, and the order's revenue by each answer. */
const DISPUTES = {
  trustRefunds: [
    ['a date corrected', [FIRST], sheet(sale(), refund('04-18', 30)), [70, 70, 40]],
    ['date and amount corrected', [FIRST], sheet(sale(), refund('04-18', 20)), [80, 70, 50]],
    ['a date corrected to a later one', [FIRST], sheet(refund('05-03', 30)), [70, 70, 40]],
    ['an amount corrected', [FIRST], sheet(sale(), refund('04-28', 3)), [97, 70, 67]],
    ['a late row', [FIRST], sheet(sale(), otherOrder('05-30')), [100, 70, 70]],
    ['another time, and no refund', [FIRST], sheet(sale().replace('10:', '12:')), [100, 70, 70]],
    ['a column, then a row', [inColumn(30)], sheet(refund('04-28', 30)), [70, 70, 40]],
    ['a row for part of a column', [inColumn(50)], sheet(refund('04-28', 20)), [50, 50, 30]],
    [
      'rows for more than a column',
      [inColumn(30)],
      sheet(refund('04-28', 30), refund('04-29', 20)),
      [50, 70, 20],
    ],
    ['JSON, then a row', [asJson(70)], sheet(refund('04-28', 30)), [70, 70, 40]],
    [
      'Shopify, then a row',
      [partlyRefunded('9.72')],
      sheet('1002,2026-04-28,,-9,USD,paid'),
      [36, 36, 27],
    ],
    ['a row, then a lower amount', [FIRST], sheet(sale(70)), [70, 70, 40]],
    [
      'a lower amount, then a row',
      [sheet(sale()), sheet(sale(70))],
      sheet(refund('04-28', 30)),
      [70, 70, 40],
    ],
    [
      'partly refunded, then a row',
      [sheet(sale(70, 'partially refunded'))],
      sheet(refund('04-28', 30)),
      [70, 70, 40],
    ],
    [
      'a row, then partly refunded',
      [sheet(refund('04-28', 30))],
      sheet(sale(70, 'partially refunded')),
      [70, 40, 40],
    ],
  ],
  trustOrders: [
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
    ['a column, then none', [inColumn(30)], sheet(sale()), [100, 70]],
    ['a row, then an empty column', [FIRST], inColumn(''), [100, 70]],
    ['only a row, then an empty column', [sheet(refund('04-28', 30))], inColumn(''), [100, 70]],
    ['another shop', [FIRST], sheet(sale(20).replace('-04-', '-08-')), [20, 70]],
    ['another currency', [sheet(sale())], sheet(sale(20).replace('USD', 'EUR')), [20, 100]],
  ],
};

testOnEachDatabase(
  'a file that disagrees stores nothing until it is decided',
  async (t, database) => {
    const clientWith = await start(t, { database });
    for (const [parameter, cases] of Object.entries(DISPUTES))
      for (const [name, files, last, nets] of cases)
        for (const [place, net] of nets.entries()) {
          const side = ['file', 'stored', 'both'][place];
          const client = await clientWith(...files);
          const before = await client.list();
          const { status, body } = await client.send(last);
          t.has({ status, ...body }, { status: 400, code: 'ambiguous_sheet', parameter }, name);
          t.equal(body.questions.length, 1);
          t.equal(
            body.questions[0].orders[0][side].net,
            net,
            `${name}: the question shows ${side}`,
          );
          t.strictSame(await client.list(), before);
          for (const time of ['once', 'again']) {
            const answered = await client.send(last, { [parameter]: side });
            t.equal(answered.status, 200, answered.body.detail);
            t.equal(await client.net(), net, `${name}: ${side}, sent ${time}`);
          }
        }
  },
);

t.test('a file that only has later news is not asked about', async (t) => {
  const clientWith = await start(t);
  for (const [name, net, ...files] of [
    ['the same', 70, FIRST, FIRST],
    ['a shorter period', 70, FIRST, sheet(sale())],
    ['a further refund', 50, FIRST, sheet(refund('05-03', 20))],
    ['the month before', 50, sheet(refund('05-03', 20)), FIRST],
    ['paid since', 100, sheet(sale(100, 'pending')), sheet(sale())],
    ['paid since, in Shopify', 45, shopify({ 'Financial Status': 'authorized' }), shopify({})],
    ['refunded further', 27, shopify({}), partlyRefunded('9.72'), partlyRefunded('19.44')],
    ['cancelled since', 0, FIRST, sheet(sale(100, 'cancelled'), otherOrder('05-30'))],
    ['a row, then its column', 70, FIRST, inColumn(30)],
    ['a column, then the order and its row', 70, inColumn(30), FIRST],
    ['an empty column, then a row', 70, inColumn(''), sheet(refund('04-28', 30))],
    ['JSON, which always replaces', 120, FIRST, asJson(120)],
  ])
    t.equal(await (await clientWith(...files)).net(), net, name);
});

t.test('an answer decides only the orders in doubt', async (t) => {
  const clientWith = await start(t);
  const row = (id, status) => `${id},2026-04-15 10:00,,10,USD,${status}`;
  const ids = Array.from({ length: 120 }, (_, place) => 100 + place);
  const client = await clientWith(FIRST, sheet(...ids.map((id) => row(id, 'cancelled'))));
  const older = sheet(sale(), otherOrder('05-30'), ...ids.map((id) => row(id, 'paid')));

  const { body } = await client.send(older, { through: '2026-05-31' });
  t.has(body.questions, [
    { parameter: 'trustRefunds', orderCount: 1 },
    { parameter: 'trustOrders', orderCount: 120, orders: { length: 100 } },
  ]);
  t.equal(
    body.questions[0].detail,
    '1 stored order would lose a refund, as this file covers its date and lacks it. Order "1" comes to 70.00 USD as it is stored, and 100.00 USD by this file, or 70.00 USD by both.',
  );
  t.has((await client.send(older, { trustOrders: 'stored' })).body, { parameter: 'trustRefunds' });

  const reply = await client.send(older, { trustOrders: 'stored', trustRefunds: 'both' });
  t.has(reply.body, { added: 1, replaced: 0, keptAsStored: 120, refundsKept: 1, through: null });
  t.strictSame(reply.body.revenue, [{ currency: 'USD', amount: 75 }]);
});
