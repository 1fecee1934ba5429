// This runs the real processes, since their log and their files are the subject.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { startCluster, startYouTube } from '../support/cluster.js';
import { freshFolder } from '../support/databases.js';
import { SHOPIFY, WOO, WOO_ANSWERS, shopAt } from './files.js';

const AT = '2026-03-02T10:00:00Z';

t.test('nothing about a buyer reaches the store, the log or a reply', async (t) => {
  const folder = freshFolder();
  const { api, stop, logs, stderr } = await startCluster(t, {
    WORKERS: '1',
    YOUTUBE_URI: (await startYouTube(t)).uri,
    DATABASE_URL: join(folder, 'stats.db'),
    LOG_LEVEL: 'debug',
    ACCESS_LOG: 'true',
  });
  const { send } = shopAt(api);
  const PRIVATE = /Buyer|@example|Example Road|Exampleville|5550100|at the door/i;
  const rows = [1, 2, 3].map(
    (id) => `Buyer No,buyer@example.com,+15550100,Leave at the door,${id},${AT},KEPT${id},20,USD`,
  );
  const sheet = ['Name,Mail,Phone,Note,Ref,When,Voucher,Takings,Currency', ...rows].join('\n');
  const roles = { accept: 'columns', netColumn: 'H' };
  const order = { id: 7, at: AT, net: 1, currency: 'USD' };
  const replies = [];
  for (const [status, file, query] of [
    [200, SHOPIFY],
    [400, SHOPIFY.replace(',LEOSHIP,', ',buyer@example.com,')],
    [200, SHOPIFY.replace(',LEOSHIP,', ',buyer@example.com,'), { changedOrders: 'file' }],
    [400, SHOPIFY.replace(',36.00,', ',,')],
    [400, SHOPIFY.replace('then ring ""twice"""', '')],
    [400, WOO],
    [400, WOO, WOO_ANSWERS],
    [200, WOO, { ...WOO_ANSWERS, missingOrders: 'keep' }],
    [400, Buffer.from(WOO, 'latin1')],
    [400, sheet],
    [400, sheet.replace(',20,', ',1,200,'), roles],
    [400, rows.join('\n'), roles],
    [400, sheet, { ...roles, idColumn: 'Name' }],
    [400, sheet, { ...roles, idColumn: 'Mail' }],
    [400, sheet, { ...roles, codesColumn: 'Mail' }],
    [400, sheet, { ...roles, netColumn: 'Name' }],
    [400, sheet, { ...roles, atColumn: 'Name' }],
    [200, `${sheet}\nBuyer No pays in cents`, roles],
    [400, { orders: [{ ...order, email: 'buyer@example.com' }] }],
  ]) {
    const reply = await send(file, query);
    t.equal(reply.status, status, reply.body.detail);
    replies.push(reply.bytes);
  }
  await api.put('/collections/a', { videos: [] });
  for (const file of [SHOPIFY, sheet])
    replies.push((await api.post('/campaigns/a/orders/preview?netColumn=H', file)).bytes);
  t.match(String(replies.at(-1)), 'KEPT1');
  t.notMatch(replies.join(), PRIVATE);

  await stop();
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
  t.match(stored.join(), /KEPT1/, 'the orders are in these bytes');
  t.match(stored.join(), /takings/, 'and so is the mapping');
  t.notOk(PRIVATE.test(stored.join()));
  t.ok(logs.some(({ url }) => url === '/orders'));
  t.notMatch(JSON.stringify(logs) + stderr(), PRIVATE);
});
