import { zipSync } from 'fflate';
import t from 'tap';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { SHOPIFY, WOO, WOO_ANSWERS, edited, shopAt } from './files.js';

const start = async (t, options) => shopAt((await startSimulation(t, options)).api);
const rowsOf = ({ body }) => body.errors.map(({ row }) => row);

testOnEachDatabase('Shopify’s export gives the net revenue of the rule', async (t, database) => {
  const { send, list, nets } = await start(t, { database });
  const { body } = await send(SHOPIFY);
  t.same(await nets(), {
    ...{ 1001: 90, 1002: 45, 1003: 51, 1004: 0, 1005: 0, 1006: 0, 1007: 90 },
    ...{ 1008: 80, 1009: 63, 1010: 30, 1011: 50, 1012: 0, 1013: 36 },
  });
  t.same(body.revenue, [
    { currency: 'USD', amount: 472 },
    { currency: 'EUR', amount: 63 },
  ]);
  t.has(body.file, { source: 'shopify', estimates: { taxIncluded: 1, partlyRefunded: 1 } });
  const orders = new Map((await list()).map((order) => [order.id, order]));
  t.same(
    [...orders.values()].filter(({ estimated }) => estimated).map(({ id }) => id),
    ['1003', '1007'],
  );
  t.same(orders.get('1008').codes, ['LEO15', 'SPRING5']);
  t.equal(orders.get('1013').at, '2026-04-01T03:30:00.000Z');
  t.has((await send(SHOPIFY)).body, { orders: 13, added: 0, replaced: 0 }, 'again, nothing is new');
});

t.test('tax inside the prices and a refund are taken off with one rounding', async (t) => {
  const { ordersOf } = await start(t);
  const netOf = async (cells) => {
    const change = (row) => (row.Name === '#1007' ? { ...row, ...cells } : []);
    return (await ordersOf(edited(SHOPIFY, change)))[0].net;
  };
  const order = {
    ...{ 'Lineitem price': '10.00', 'Discount Amount': '0.00', Subtotal: '10.00' },
    ...{ Shipping: '5.00', Total: '15.00', Taxes: '2.02' },
  };
  t.equal(await netOf(order), 8.65, '10 × (1 − 2.02 / 15) = 8.6533');
  t.equal(await netOf({ ...order, 'Refunded Amount': '0.03' }), 8.63, 'not 8.65 × 0.997 = 8.624');
  t.equal(await netOf({ ...order, 'Refunded Amount': '12.00' }), 0, 'more than the goods');
  const half = { ...order, Subtotal: '2.01', Taxes: '0.00', Total: '7.01' };
  t.equal(await netOf({ ...half, 'Refunded Amount': '1.005' }), 1.01, 'half a cent goes up');
  t.equal(await netOf({ ...half, Subtotal: '0.00', 'Refunded Amount': '1.00' }), 0);
});

t.test('Shopify’s export gives the same however it was saved', async (t) => {
  const { ordersOf } = await start(t);
  const clean = await ordersOf(SHOPIFY);
  const eachCell = (change) => (row) =>
    Object.fromEntries(Object.entries(row).map(([name, text]) => [name, change(text, name)]));
  const withCommas = eachCell((text) => text.replace(/^(\d+)\.(\d\d)$/, '$1,$2'));
  const reversed = [];
  edited(SHOPIFY, (row) => reversed.unshift(row) && []);
  const accented = SHOPIFY.replaceAll('Buyer', 'Büyer');
  for (const [name, file] of Object.entries({
    'semicolons and decimal commas': edited(SHOPIFY, withCommas, { delimiter: ';' }),
    'long ids in scientific notation': edited(SHOPIFY, (row) => ({ ...row, Id: '9E+12' })),
    'UTF-16 with tabs': Buffer.from(
      `\ufeff${edited(SHOPIFY, (row) => row, { delimiter: '\t' })}`,
      'utf16le',
    ),
    'buyers’ names in Windows-1252': Buffer.from(accented, 'latin1'),
    'sorted, with lines above their totals': edited(SHOPIFY, () => reversed.shift()),
    'two exports in one file': SHOPIFY + SHOPIFY,
    'a stray quotation mark': SHOPIFY.replace('Trail Mug', 'Trail 5" Mug'),
    'without the buyers’ columns': edited(SHOPIFY, ({ Email, Notes, ...row }) => row),
  }))
    t.same(await ordersOf(file), clean, name);
});

t.test('a file is read across the pieces that it is taken in', async (t) => {
  const { send, nets } = await start(t);
  const copies = Array.from({ length: 150 }, (_, copy) => copy + 1);
  const file = edited(SHOPIFY, (row) =>
    copies.map((copy) => ({
      ...row,
      Name: `${row.Name}-${copy}`,
      'Billing Name': 'é\n'.repeat(40),
    })),
  );
  t.ok(file.length > 2 ** 20);
  t.same((await send(file)).body.revenue[0], { currency: 'USD', amount: 472 * 150 });
  t.equal((await nets())['1003-77'], 51);
});

t.test('a damaged export is refused with its cause, and nothing is stored', async (t) => {
  const { send, list } = await start(t);
  const changing = (names, cells) =>
    edited(SHOPIFY, (row) => (names.includes(row.Name) && row.Total ? { ...row, ...cells } : row));

  const missing = await send(changing(['#1011', '#1002'], { Subtotal: '' }), {
    through: '2026-04-30',
  });
  t.equal(missing.body.code, 'invalid_sheet');
  t.match(missing.body.detail, /Row 5: in column I \("Subtotal"\), the amount is missing/);
  t.same(rowsOf(missing), [5, 15]);

  const headless = edited(SHOPIFY, (row) => (row.Name === '#1013' && row.Total ? [] : row));
  t.match((await send(headless)).body.detail, /Row 2: .*the order has no totals/);
  t.match(
    (await send(changing(['#1010'], { Taxes: '02. Apr' }))).body.detail,
    /Row 6: .*not an amount/,
  );
  t.match(
    (await send(SHOPIFY + changing(['#1010'], { 'Refunded Amount': '5.00' }))).body.detail,
    /row 6 has this order otherwise/,
  );
  t.match(
    (await send(edited(SHOPIFY, ({ 'Discount Code': _, ...row }) => row))).body.detail,
    /from Shopify.*"Discount Code"/,
  );
  t.match(
    (await send(SHOPIFY.slice(0, SHOPIFY.indexOf('then ring')))).body.detail,
    /Row 16: a quotation/,
  );
  t.match(
    (await send(zipSync({ 'orders_export_1.csv': Buffer.from(SHOPIFY) }))).body.detail,
    /ZIP file of CSV files\. Unpack it/,
  );
  t.same(await list(), []);
});

t.test('WooCommerce’s export is asked its currency and its zone, and no more', async (t) => {
  const { send, list } = await start(t);
  const { body } = await send(WOO);
  t.same(
    body.questions.map(({ parameter }) => parameter),
    ['timezone', 'currency'],
  );
  t.same(await list(), []);

  t.equal((await send(WOO, WOO_ANSWERS)).body.file.source, 'woocommerce');
  t.same(
    (await list()).map(({ id, at, codes, net }) => [id, at.slice(0, 16), codes, net]),
    [
      ['501', '2026-03-02T15:15', ['MAYA10'], 90 - 20],
      ['502', '2026-03-03T14:00', ['LEO15', 'SPRING5'], 45.83],
      ['503', '2026-03-14T11:05', [], 30],
      ['504', '2026-03-20T17:00', ['MAYA10'], 0],
      ['505', '2026-03-25T22:45', ['MAYA10'], 0],
      ['506', '2026-04-01T04:30', ['LEO15'], 1200.5],
    ],
  );
});

t.test('WooCommerce’s monthly files come to the same in any order', async (t) => {
  const { ordersOf } = await start(t);
  const since = (from, until = '2027') =>
    edited(WOO, (row) => (row.Date >= from && row.Date < until ? row : []));
  const [march, april, overlap] = [
    since('2026-03', '2026-04'),
    since('2026-04'),
    since('2026-03-15'),
  ];
  const whole = await ordersOf(WOO, WOO_ANSWERS);
  for (const files of [
    [march, april],
    [april, march],
    [april, overlap, march, april],
    [WOO, march, march, overlap],
  ])
    t.same(await ordersOf(files, WOO_ANSWERS), whole);
  t.has((await ordersOf(april, WOO_ANSWERS))[0], { id: '501', at: null, net: null });

  const GERMAN =
    'Datum,Bestellung #,N. Umsatz (formatiert),Status,Kunde,Kundentyp,Produkt(e),Verkaufte Artikel,Gutschein(e),Nettoumsatz,Zuordnung';
  const translated = [april, march, april].map((file) => file.replace(/.*/, GERMAN));
  await t.rejects(ordersOf(translated, WOO_ANSWERS), /Are the columns right/);
  t.same(await ordersOf(translated, { ...WOO_ANSWERS, accept: 'columns' }), whole, 'translated');
});

t.test('a status that a plugin has added is asked about', async (t) => {
  const { send, nets } = await start(t);
  const file = WOO.replace('processing', 'wc-out-for-delivery');
  const [question] = (await send(file, WOO_ANSWERS)).body.questions;
  t.match(question.detail, /Row 4 has the status "wc-out-for-delivery"/);
  for (const [place, net] of [1200.5, 0].entries()) {
    const { parameter, value } = question.answers[place];
    await send(file, { ...WOO_ANSWERS, [parameter]: value });
    t.equal((await nets())[506], net);
  }
});
