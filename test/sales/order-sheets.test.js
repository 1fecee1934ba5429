import { readFileSync } from 'node:fs';
import t from 'tap';
import { ORDER_HEADINGS } from '../../src/sheets/orders/order-kinds.js';
import { xlsx } from '../sheets/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { shopAt } from './files.js';

async function start(t, options) {
  const { api } = await startSimulation(t, options);
  return { api, ...shopAt(api) };
}
const HEAD = 'Order,Date,Code,Net,Currency';
const AT = '2026-03-02T10:00:00Z';
const sheet = (...rows) => [HEAD, ...rows].join('\n');
const asked = ({ body }) => body.questions?.map(({ code }) => code);
const UTC = { timezone: 'UTC' };

testOnEachDatabase('other headings are asked about once, and remembered', async (t, database) => {
  const { send, nets } = await start(t, { database });
  const file = (id) =>
    `Ref,Customer,Created,Voucher,Total,Subtotal,Currency\n${id},Ada Buyer,${AT},MAYA10,60,45.50,EUR`;
  const first = await send(file(1));
  t.same(asked(first), ['columns']);
  t.same(
    first.body.columns.map(({ role }) => role),
    ['id', null, 'at', 'codes', null, 'net', 'currency'],
  );
  t.same(await nets(), {});
  await send(file(1), { accept: 'columns', dryRun: true });
  t.same(asked(await send(file(1))), ['columns'], 'a dry run remembers nothing');
  await send(file(1), { accept: 'columns', netColumn: 'Total' });
  await send(file(2));
  t.same(await nets(), { 1: 60, 2: 60 });
});

t.test('a total, and a heading in cents, are put into the question', async (t) => {
  const { send, nets } = await start(t);
  const file = `id,Created,Coupon,Amount (cents),Amount Refunded (cents),Currency\nch_1,${AT},A,4550,550,usd`;
  t.match((await send(file)).body.detail, /includes tax or shipping.*read times 0\.01/);
  await send(file, { accept: 'columns' });
  t.same(await nets(), { ch_1: 40 });
});

t.test('the manual lists the headings that need no question', async (t) => {
  const manual = readFileSync(new URL('../../docs/orders.md', import.meta.url), 'utf8');
  for (const list of Object.values(ORDER_HEADINGS)) t.match(manual, list);
});

t.test('what a sheet leaves open is asked all at once', async (t) => {
  const { send, list } = await start(t);
  const file = 'Order;Date;Code;Net\n1;02/03/2026 10:00;A;1.250\n2;03/03/2026;;$20';
  t.same(asked(await send(file)).sort(), ['currency', 'dates', 'decimal', 'timezone']);
  const answers = { dates: 'day-first', decimal: 'comma', timezone: 'Europe/Berlin' };
  t.match(
    (await send(file, { ...answers, currency: 'EUR' })).body.detail,
    /Row 3: .*not that of EUR/,
  );
  await send(file, { ...answers, currency: 'CAD' });
  t.has(await list(), [
    { at: '2026-03-02T09:00:00.000Z', net: 1250, currency: 'CAD' },
    { at: '2026-03-03T22:59:59.999Z', net: 20, currency: 'CAD' },
  ]);
});

t.test('a row’s own currency holds, whatever is chosen for the others', async (t) => {
  const { ordersOf } = await start(t);
  const file = sheet(`1,${AT},,10,JPY`, `2,${AT},,€10,`, `3,${AT},,10,`);
  t.same(
    (await ordersOf(file, { currency: 'GBP' })).map(({ currency }) => currency),
    ['JPY', 'EUR', 'GBP'],
  );
});

t.test('several rows of one order count once or add up, as is answered', async (t) => {
  const { send, ordersOf } = await start(t);
  const netOf = async (file, query) => (await ordersOf(file, query)).map(({ net }) => net);
  const equal = sheet(`1,${AT},A,20,USD`, `2,${AT},A,5,USD`, `#1,${AT},A,20,USD`);
  t.same(asked(await send(equal)), ['repeated']);
  t.same(await netOf(equal, { repeated: 'once' }), [20, 5]);
  t.same(await netOf(equal, { repeated: 'sum' }), [40, 5]);

  const lines = sheet(`1,${AT},A,0.10,USD`, '1,,,0.20,');
  t.same(await netOf(lines, { repeated: 'sum' }), [0.3]);
  await t.rejects(netOf(lines, { repeated: 'once' }), /Row 3: .*row 2 has another amount/);

  const totalOnTop = sheet(`1,${AT},A,20,USD`, `1,${AT},,,`);
  t.same(await netOf(totalOnTop), [20]);
  await t.rejects(netOf(totalOnTop, { repeated: 'sum' }), /Row 3: .*the amount is missing/);
});

t.test('an order that is sent again as cancelled or free loses its revenue', async (t) => {
  const { send, nets } = await start(t);
  const file = (...rows) => [`${HEAD},Status`, ...rows].join('\n');
  await send(file(`1,${AT},A,20,USD,Paid`, `2,${AT},A,20,USD,Paid`, `3,${AT},A,20,USD,Paid`));
  const later = file('1,2026-03-09T10:00Z,A,0,USD,Cancelled', `2,${AT},A,0,USD,Paid`);
  await send(later, { changedOrders: 'file', missingOrders: 'keep' });
  t.same(await nets(), { 1: 0, 2: 0, 3: 20 });
  t.match((await send(file(`3,${AT},A,20,USD,`))).body.detail, /Row 2 has no status/);
});

t.test('titles, totals and notes are no orders', async (t) => {
  const { send, nets } = await start(t);
  const rows = [
    `0001,${AT},A,20,USD`,
    HEAD,
    `2,${AT},A,5,USD`,
    'Total,,,25,',
    'Made on 1 April',
    '3,Total,,25,',
  ];
  const { body } = await send(`Orders of March\n\n${sheet(...rows)}`);
  t.same(await nets(), { 1: 20, 2: 5 });
  t.same(
    body.file.skipped.map(({ row, code }) => `${row} ${code}`),
    ['5 repeated_header', '7 total', '8 no_order', '9 total'],
  );
});

t.test('a workbook is read by its cells’ values', async (t) => {
  const { send, list } = await start(t);
  const date = { value: 46083.5, format: 'dd/mm/yyyy hh:mm' };
  const rows = (id) => [HEAD.split(','), [id, date, 'A', 0.1 + 0.2, 'USD']];
  await send(xlsx({ Notes: [['Read me']], March: rows(9000000001013) }), UTC);
  t.has(await list(), [{ id: '9000000001013', at: '2026-03-02T12:00:00.000Z', net: 0.3 }]);
  const two = xlsx({ March: rows(1), April: rows(2) });
  t.same((await send(two, UTC)).body.options, ['March', 'April']);
  t.has((await send(two, { ...UTC, sheet: 'April' })).body, { added: 1, file: { sheet: 'April' } });
  t.match((await send(xlsx({ A: rows(1.23456789012345e17) }), UTC)).body.detail, /has rewritten/);
});

t.test('letters are asked about only where a cell that is read has them', async (t) => {
  const { send, list } = await start(t);
  const file = Buffer.from(sheet(`1,${AT},JÖRG10,20,USD`), 'latin1');
  t.same(asked(await send(file)), ['assumed_encoding']);
  await send(file, { charset: 'windows-1252' });
  t.same((await list())[0].codes, ['JÖRG10']);
});

t.test('a sheet that cannot be read for certain is refused whole', async (t) => {
  const { send, list } = await start(t);
  const good = `1,${AT},A,20,USD`;
  for (const [file, cause, query] of [
    [sheet(good, `2,${AT},A,,USD`), /Row 3: .*the amount is missing/],
    [sheet(good, `2,${AT},A,n/a,USD`), /Row 3: .*the amount is missing/],
    [sheet(good, '1,2026-03-09T10:00Z,,,USD'), /Row 3: .*the amount is missing/],
    [sheet(good, `,${AT},A,20,USD`), /Row 3: .*number is missing/],
    [sheet(good, ',,,20,USD'), /Row 3: .*number is missing/],
    [sheet(good, '2,,A,20,USD'), /Row 3: .*the date is missing/],
    [sheet(good, `9.00E+12,${AT},A,20,USD`), /Row 3: .*rewritten/],
    [sheet(good, `2,${AT},A,1,500,USD`), /Row 3: it has 6 cells/],
    [sheet(good, `2,${AT},A,20,Dollarz`), /Row 3: .*not a currency/],
    [sheet(good, `2,${AT},A,1e20,USD`), /Row 3: .*too large/],
    [sheet(good, `2,${AT},${'A'.repeat(256)},1,USD`), /Row 3: .*255 characters/],
    [sheet(good, `1,${AT},A,-5,EUR`), /Row 3: .*otherwise in USD/],
    [`Order,Date,Net,Currency\n1,${AT},20,USD`, /No column holds the promo codes/],
    [sheet(good), /No column holds the promo codes/, { codesColumn: 'none' }],
    [`${HEAD},Order date\n${good},${AT}`, /Only one of column B .* and column F/],
    ['// orders\n{"orders":[]}', /JSON with other text before it/],
    [good, /no row of headings/],
    ['', /no row of headings/],
    [sheet(good), /not a time zone/, { timezone: 'Mars' }],
    [sheet(good), /still to come/, { through: '2030-01-01' }],
  ]) {
    const { status, body } = await send(file, query);
    t.equal(status, 400);
    t.match(body.detail, cause);
  }
  t.same(await list(), []);
});

t.test('a date in ?through= ends in the shop’s zone, with or without orders', async (t) => {
  const { send } = await start(t);
  const through = async (file, query) => (await send(file, query)).body.through;
  t.equal(await through(sheet(`1,${AT},A,20,USD`)), null);
  t.equal(await through('', { through: '2026-03-07' }), '2026-03-08T00:00:00.000Z');
  const inNewYork = { through: '2026-03-08', timezone: 'America/New_York' };
  t.equal(await through('', inNewYork), '2026-03-09T04:00:00.000Z', 'a day of 23 hours');
  t.equal(
    await through({ orders: [] }, { through: '2026-04-01T12:00+02:00' }),
    '2026-04-01T10:00:00.000Z',
  );
  const twice = await send({ orders: [], through: '2026-05-01' }, { through: '2026-06-01' });
  t.match(twice.body.detail, /give only one/);
});
