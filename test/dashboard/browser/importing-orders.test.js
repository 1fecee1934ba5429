import t from 'tap';
import { videoIds } from '../../support/api.js';
import { START } from '../../support/simulation.js';
import { SHOPIFY, WOO, edited, shopAt } from '../../sales/files.js';
import { needsChromium, press, startEditing } from './chromium.js';

const [A, B] = videoIds(2);

async function startOnOrders(t) {
  const editing = await startEditing(t);
  const { page, api, youtube, runUntil } = editing;
  youtube.setVideo(A, { publishedAt: '2026-03-03T00:00:00Z' });
  youtube.setVideo(B, { publishedAt: '2026-03-01T00:00:00Z' });
  const terms = { salesDays: 30, commission: { percent: 10 }, agreed: { views: 1000 } };
  const deals = [
    { creator: 'Maya', videos: [A], codes: ['MAYA10'], ...terms },
    { creator: 'Leo', videos: [B], codes: ['LEO15'], ...terms },
  ];
  await api.put('/collections/a', { name: 'Spring', client: 'Shop', currency: 'USD', deals });
  await api.get('/collections/a/stats');
  await runUntil(START);
  await page.goto('/campaigns/a/orders');
  const drop = (text) =>
    page
      .getByLabel('Drop a sheet')
      .setInputFiles({ name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  const textOf = (selector) => page.locator(selector).innerText();
  return { ...editing, ...shopAt(api), drop, textOf };
}

t.test(
  'an export is previewed, imported, called complete and removed',
  needsChromium,
  async (t) => {
    const { page, drop, textOf, list, saveWith, assertAccessible, assertQuiet } =
      await startOnOrders(t);
    t.match(await textOf('#book'), /orders of Shop\. No orders are stored yet/);
    await drop(SHOPIFY);
    t.match(await textOf('#order-sums'), /\$472\.00 and €63\.00.*outside its days\s+1 order/s);
    t.match(await textOf('#attributed'), /Leo\s+Spring\s+2\s+\$131\.00/);
    t.match(await textOf('#unknown-codes'), /2 codes belong to no deal.*LEOSHIP.*SPRING5/s);
    t.match(await textOf('#estimates'), /2 orders.*1 has tax inside.*1 was partly refunded/s);
    t.match(await textOf('#complete'), 'You have not said');
    await assertAccessible();
    t.same(await list(), []);
    await saveWith('Import the orders');
    t.equal((await list()).length, 13);

    await page.goto('/campaigns/a/orders');
    t.equal(await page.getByLabel('All orders are in').inputValue(), '');
    await page.getByLabel('time zone').selectOption('America/New_York');
    await page.getByLabel('All orders are in').fill('2026-05-31');
    t.match(await textOf('#settling'), 'Leo, at $13.10');
    t.match(await textOf('#empty-months'), 'no orders in May 2026.');
    await saveWith('Mark them complete');

    await page.goto('/campaigns/a/orders');
    t.match(await textOf('#book'), /13 orders are stored.*up to 1 Jun 2026, 04:00 UTC/);
    await drop(edited(SHOPIFY, (row) => ({ ...row, 'Created at': '2026-06-10 10:00:00 +0000' })));
    t.match(await textOf('.question'), 'This file disagrees with earlier ones');
    await press(page, 'Remove all orders');
    t.match(await textOf('#confirm-text'), /13 orders of “Shop”/);
    await page.locator('#confirm [value=yes]').click();
    await page.getByText('No orders are stored yet').waitFor();
    t.same(await list(), []);
    assertQuiet();
  },
);

t.test(
  'questions are answered on a phone, and nothing is saved before',
  needsChromium,
  async (t) => {
    const { page, drop, textOf, list, saveWith, assertAccessible, assertQuiet } =
      await startOnOrders(t);
    const overflows = () => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
    await page.setViewportSize({ width: 360, height: 740 });
    await drop(SHOPIFY.replace(',50.00,7.00,', ',,7.00,'));
    t.match(await page.getByRole('alert').innerText(), /Row 5: .*Subtotal.*missing/);

    await drop(WOO.replace('"Order #"', 'Bestellung'));
    await page.getByText('once the questions are answered').waitFor();
    t.notMatch(await textOf('main'), /Buyer Rossi|\?\w+=/);
    await assertAccessible();
    t.notOk(await overflows());
    await press(page, 'The columns are right');
    await page.getByText('The proposal reads').waitFor({ state: 'detached' });
    await page.getByLabel('The shop’s currency').selectOption('USD');
    await page.getByText('once the question is answered').waitFor();
    t.equal(await page.locator('#save').count(), 0);
    await page.getByLabel('The shop’s time zone').selectOption('Europe/Berlin');
    t.match(await textOf('#order-sums'), '$1,346.33');
    t.notOk(await overflows());
    await saveWith('Import the orders');
    t.has((await list())[1], { id: '502', at: '2026-03-03T08:00:31.000Z', net: 45.83 });
    assertQuiet();
  },
);

t.test('a preview that has gone stale settles nothing', needsChromium, async (t) => {
  const { page, api, send, textOf, saveWith } = await startOnOrders(t);
  const order = { id: 1, at: '2026-03-10T10:00:00Z', codes: ['LEO15'], net: 100, currency: 'USD' };
  await send({ orders: [order] });
  await page.getByLabel('All orders are in').fill('2026-05-31');
  t.match(await textOf('#settling'), 'Leo, at $10.00');

  await send({ orders: [{ ...order, id: 2, net: 250 }] });
  await press(page, 'Mark them complete');
  t.match(await textOf('#failure'), 'changed since the last preview');
  t.match(await textOf('#settling'), 'Leo, at $35.00');
  t.equal((await api.get('/orders?client=Shop')).body.through, null);
  await saveWith('Mark them complete');
  t.equal((await api.get('/orders?client=Shop')).body.through, '2026-06-01T00:00:00.000Z');
});

t.test('an empty file is refused, and an older export is asked about', needsChromium, async (t) => {
  const { page, send, drop, textOf } = await startOnOrders(t);
  await send(SHOPIFY);
  await drop(edited(SHOPIFY, (row) => ({ ...row, 'Cancelled at': '' })));
  t.match(await textOf('.question'), /Order 1005\. It was refunded, cancelled or dropped/);
  t.equal(await page.locator('#save').count(), 0);
  await page.getByRole('button', { name: 'keep what is stored (revenue $0.00)' }).click();
  t.match(await textOf('#decided'), 'Your answers decide 1 order');
  await press(page, 'Forget my answers and start again');
  await page.getByRole('button', { name: 'go by this file' }).click();
  t.match(await textOf('#raised'), '1 stored order would rise');

  await page.getByLabel('All orders are in').fill('2026-05-31');
  await page.locator('#settling').waitFor();
  await drop('');
  t.match(await textOf('.fault'), 'The file is empty');
  t.equal(await page.locator('#save').count(), 0);
});

t.test('orders in doubt are decided one at a time, on a phone', needsChromium, async (t) => {
  const { page, send, drop, textOf, nets, saveWith, assertAccessible } = await startOnOrders(t);
  await page.setViewportSize({ width: 360, height: 740 });
  const sheet = (...rows) =>
    ['Order,Date,Code,Net,Currency', ...rows.map((row) => `${row},USD`)].join('\n');
  const sales = [1, 2, 3, 4].map((id) => `${id},2026-03-${id * 5 + 5}T10:00Z,LEO15,100`);
  await send(sheet(...sales, ...[1, 2, 3].map((id) => `${id},2026-03-2${id}T10:00Z,,-10`)));
  await drop(sheet(...sales));
  t.match(await textOf('.question'), /a stored refund of 3 orders.*less \$10\.00 on 21 Mar 2026/s);
  await assertAccessible();
  t.equal(
    await page.locator('.question').evaluate((box) => box.scrollWidth > box.clientWidth),
    false,
  );
  await page
    .getByRole('group', { name: 'Order 2', exact: true })
    .getByRole('button', { name: '$100.00' })
    .click();
  await page.getByText('a stored refund of 2 orders').waitFor();
  await page.getByRole('button', { name: 'No, that refund was made', exact: true }).click();
  t.match(await textOf('#refunds-kept'), '2 orders would keep a stored refund');
  await saveWith('Import the orders');
  t.same(await nets(), { 1: 90, 2: 100, 3: 90, 4: 100 });
});

t.test('an answer decides only the orders that it was given for', needsChromium, async (t) => {
  const { page, send, drop, textOf } = await startOnOrders(t);
  const sheet = (...rows) =>
    ['Order,Date,Code,Net,Currency', ...rows.map((row) => `${row},USD`)].join('\n');
  const sales = ['1,2026-03-10T10:00Z,LEO15,100', '2,2026-03-10T10:00Z,LEO15,100'];
  await send(sheet(...sales, '1,2026-03-12T10:00Z,,-10', '2,2026-03-28T10:00Z,,-10'));
  await drop(sheet(...sales, '1,2026-03-15T10:00Z,,-20', '2,2026-03-15T10:00Z,,-10'));
  await page.getByRole('button', { name: 'take it off once' }).click();
  await page.getByText('Order 2.').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'that refund was made' }).click();
  await page.getByText('told twice').waitFor();
  t.match(await textOf('.question'), 'A refund of order "1" may be told twice');
});

t.test('a file over the limit is not sent', needsChromium, async (t) => {
  const { page } = await startOnOrders(t);
  const sent = [];
  page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()));
  await page.getByLabel('Drop a sheet').evaluate((input) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([new Uint8Array(120 * 2 ** 20 + 1)], 'orders.csv'));
    input.files = chosen.files;
    input.dispatchEvent(new Event('change'));
  });
  t.match(await page.getByRole('alert').innerText(), 'over 120 MB');
  t.same(sent, []);
});
