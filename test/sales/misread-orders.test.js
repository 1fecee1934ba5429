// Files and JSON that could lose an order, give it a wrong amount, or store a buyer.
import { zipSync } from 'fflate';
import t from 'tap';
import { xlsx } from '../sheets/support.js';
import { startSimulation } from '../support/simulation.js';
import { SHOPIFY, edited, shopAt } from './files.js';

const ANSWERS = { timezone: 'UTC', currency: 'USD' };
const HEAD = 'Order,Date,Code,Net';
const lines = (...rows) => rows.join('\n');
const row = (id, net = 100) => `${id},2026-04-15,MAYA10,${net}`;
const json = (more) => ({
  orders: [{ id: 1, at: '2026-04-15T10:00:00Z', net: 5, currency: 'USD', ...more }],
});

/** One order of one line, with no shipping, discount or tax but those given. */
function shopify(cells) {
  const plain = { Shipping: 0, 'Discount Amount': 0, Taxes: 0, Subtotal: 100, Total: 100 };
  const order = { ...plain, 'Lineitem price': 100, ...cells };
  return edited(SHOPIFY, (one) => (one.Name === '#1007' ? { ...one, ...order } : []));
}

const { api } = await startSimulation(t);
const shop = shopAt(api);
const ordersOf = (files, query) => shop.ordersOf(files, { ...ANSWERS, ...query });
const tried = async (file, query, headers) =>
  (await shop.send(file, { ...ANSWERS, ...query, dryRun: true }, headers)).body;

t.test('a file that would lose or misread orders is refused with its cause', async (t) => {
  const [shopifyHead, shopifyRow] = shopify().split('\n');
  const form = `--x\r\nContent-Disposition: form-data; name="f"\r\n\r\n${SHOPIFY}\r\n--x--`;
  const bad = Array.from({ length: 150 }, (_, id) => row(id + 2, ''));
  const inCells = [row(1), HEAD, row(2)].map((text) => text.split(','));
  for (const [file, cause, query] of [
    [lines(row(1), row('XKBK'), HEAD, row(3)), /Rows 1 and 2 look like orders.*headings in row 3/],
    [lines(shopifyRow, shopifyHead), /Row 1 looks like an order/],
    [xlsx({ A: inCells }), /Row 1 looks like an order/],
    [HEAD, /headings, but no orders/, { through: '2026-04-30' }],
    [lines(HEAD, 'Total,,,0'), /headings, but no orders/],
    [
      lines(`${HEAD},Tax`, row(1, '100,8'), 'Order,Date,Code,Tax,Net', row(2, '8,100')),
      /Row 3: it has other headings/,
      { accept: 'columns' },
    ],
    [lines(HEAD, row(1), 'Ref,Created,Voucher,Total', row(2)), /Row 3: it has other headings/],
    [lines(HEAD, row(1), '1,2026-06-15,LEO,100'), /Row 3: .*on another day/, { repeated: 'once' }],
    [lines(HEAD, '1,2062-04-15,A,5'), /Row 2: .*15 Apr 2062, which is still to come/],
    [json({ at: '9999-12-31T23:59:59Z' }), /still to come/],
    [shopify({ Subtotal: 10000 }), /Row 2: .*"Subtotal".*more than both/],
    [shopify({ Taxes: 2000 }), /Row 2: .*"Taxes".*more than/],
    [shopify(), /columns cannot be chosen.*netColumn/, { netColumn: 'Total' }],
    [shopify() + shopify({ Total: 101 }), /otherwise; keep only the rows of the newer export/],
    [form, /form with a file in it.*--data-binary/],
    [lines(HEAD, `1,2026-04-15,${'A'.repeat(2 ** 21)},5`), /Row 2: it is longer than 1 MB/],
    ['[{"id":1}]', /JSON array/],
    [zipSync({ 'orders.csv': Buffer.from(SHOPIFY) }), /one at a time\.$/],
    [lines(HEAD, row(1), ...bad), /The list stops at 100 faults/],
  ])
    t.match(
      (await tried(file, query, { 'content-type': file.orders ? 'application/json' : 'text/csv' }))
        .detail,
      cause,
    );
});

t.test('titles with dates and dated totals are no orders, and ids may be letters', async (t) => {
  const title = ['From,2026-04-01,To,2026-04-30', 'Total,2026-04-30,,150'];
  const totals = ['Total,2026-04-30,,150', 'Total April 2026,2026-04-30,,150'];
  const file = lines(
    ...title,
    HEAD,
    row('XKBKNABJK'),
    row('OHSATSERP', 50),
    row('SUM-1', 1),
    ...totals,
  );
  t.same(
    (await ordersOf(file)).map(({ id, net }) => `${id} ${net}`),
    ['OHSATSERP 50', 'SUM-1 1', 'XKBKNABJK 100'],
  );
});

t.test('refunds are not proposed to come off revenue that is headed Net', async (t) => {
  const file = (net) => `Order,Date,Code,Gross sales,Refunds,${net}\n1,2026-04-15,A,100,30,70`;
  t.match((await tried(file('Net sales'))).detail, /"Refunds"\) are not taken off .*"Net sales"/);
  t.match((await tried(file('Subtotal'))).detail, /"Refunds"\) are taken off .*"Subtotal"/);
  t.has(await ordersOf(file('Subtotal'), { accept: 'columns' }), [{ net: 40 }]);
  t.has(await ordersOf(file('Net sales'), { accept: 'columns' }), [{ net: 70 }]);
  t.has(await ordersOf(file('Net sales')), [{ net: 70 }], 'and that is remembered');
  t.has(await ordersOf(file('Net sales'), { refundedColumn: 'E' }), [{ net: 40 }]);
});

t.test('the reply counts the orders whose revenue an export moves', async (t) => {
  const query = { client: 'Older', changedOrders: 'file' };
  const send = async (cells) => (await shop.send(shopify(cells), query)).body;
  t.has(await send({ 'Financial Status': 'refunded' }), { raised: 0, lowered: 0 });
  t.has(await send(), { raised: 1, lowered: 0 });
  t.has(await send(), { raised: 0, lowered: 0 });
  t.has(await send({ 'Financial Status': 'pending' }), { raised: 0, lowered: 1 });
});

t.test('where Shopify’s lines do not add up, its totals tell where the tax is', async (t) => {
  const edit = { 'Lineitem price': 60, Subtotal: 120, Taxes: 20 };
  for (const [name, cells, net, estimated] of [
    ['inside', { ...edit, Total: 120 }, 100, true],
    ['inside, with a tip', { ...edit, Total: 125 }, 100.8, true],
    ['on top', { ...edit, Shipping: 5, Total: 145 }, 120, false],
    [
      'on top, shipped free',
      { ...edit, Shipping: 5, 'Discount Amount': 5, Total: 140 },
      120,
      false,
    ],
    ['duties, or tax on top', { ...edit, Total: 150 }, 120, true],
    ['duties and no tax', { Total: 130 }, 100, false],
    ['a gift card', { Total: 40 }, 100, true],
  ])
    t.has(await ordersOf(shopify(cells)), [{ net, estimated }], name);
});

t.test('Shopify’s statuses are asked about and answered as any others', async (t) => {
  const withStatus = (status) => shopify({ 'Financial Status': status });
  t.match((await tried(withStatus(''))).detail, /Row 2 has no status/);
  t.match((await tried(withStatus('bezahlt'))).detail, /the status "bezahlt"/);
  t.has(await ordersOf(withStatus('bezahlt'), { keepStatuses: 'bezahlt' }), [{ net: 100 }]);
  t.has(await ordersOf(withStatus('paid'), { skipStatuses: 'paid' }), [{ net: 0 }]);
});

t.test('JSON and a sheet give the same order', async (t) => {
  const sent = json({ id: '#000123', at: '2026-04-09', codes: ['A', 'jane@example.com'] });
  const file = lines(HEAD, '123,2026-04-09,A + jane@example.com,5');
  const inSydney = { timezone: 'Australia/Sydney' };
  const orders = await ordersOf([sent, file], inSydney);
  t.has(orders, [{ id: '123', at: '2026-04-09T13:59:59.999Z' }]);
  t.same(orders[0].codes, ['A']);
  t.same(await ordersOf(sent, inSydney), orders);
});

t.test('a date for through ends in the zone given, or else in the latest order’s', async (t) => {
  const through = '2026-04-30';
  const ahead = shopify({ 'Created at': '2026-04-15 10:00:00 +1000' });
  const summer = shopify({ Name: '#2', 'Created at': '2026-03-15 10:00:00 +1100' });
  for (const [file, query, end] of [
    [ahead + summer, { through, timezone: '' }, '2026-04-30T14:00'],
    [ahead, { through }, '2026-05-01T00:00'],
    [{ ...json({ at: '2026-04-15T10:00+10:00' }), through }, { timezone: '' }, '2026-04-30T14:00'],
    [{ orders: [], through }, { timezone: 'Australia/Sydney' }, '2026-04-30T14:00'],
  ])
    t.equal((await tried(file, query)).through, `${end}:00.000Z`);
  const asJson = { 'content-type': 'application/json' };
  t.equal((await tried('', { through }, asJson)).through, '2026-05-01T00:00:00.000Z');
});

t.test('a random id that looks like a first name is kept among others', async (t) => {
  const ids = ['Kqzmwt', 'aB3xQp', 'x9KmTr'];
  const file = lines(HEAD, ...ids.map((id) => row(id)));
  t.same(
    (await ordersOf(file)).map(({ id }) => id),
    ids,
  );
  t.has(await ordersOf(json({ id: 'Kqzmwt' })), [{ id: 'Kqzmwt' }]);
  t.equal((await tried(lines(HEAD, row('Jane'), row('Ada')))).status, 400);
});

t.test('a buyer is neither taken for an order’s number nor shown', async (t) => {
  for (const [file, query] of [
    [json({ id: 'jane@example.com' })],
    [json({ id: 'Jane Doe' })],
    [{ orders: ['Jane Doe'] }],
    [lines(HEAD, row('Jane Doe'))],
    [lines(HEAD, row('jane doe'))],
    [lines(HEAD, row(1), row(2), row('Jane Doe'))],
    [`Who,${HEAD}\nJane Doe,${row(1)}`, { idColumn: 'Who' }],
  ]) {
    const reply = await tried(file, query);
    t.equal(reply.status, 400);
    t.notMatch(JSON.stringify(reply), /jane/i);
  }

  await api.put('/collections/a', { videos: [] });
  const file = `Order name,Ordered by,Number,When,Code,Net\nJane Doe,Jane Doe,${row(7)}`;
  for (const query of ['', 'idColumn=A', 'atColumn=B'])
    t.notMatch(
      String((await api.post(`/campaigns/a/orders/preview?${query}`, file)).bytes),
      /Jane/,
    );
  t.has(await ordersOf(file, { accept: 'columns' }), [{ id: '7', net: 100 }]);
});
