import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import t from 'tap';
import { SHOPIFY, edited, shopAt } from '../../sales/files.js';
import { startCluster, startYouTube } from '../../support/cluster.js';

const MB = 2 ** 20;

t.test('orders have a limit of their own, and other routes keep theirs', async (t) => {
  const YOUTUBE_URI = (await startYouTube(t)).uri;
  const { url, api } = await startCluster(t, { WORKERS: '1', YOUTUBE_URI });
  const { send } = shopAt(api);

  /** The reply to a request that sends only its headers. */
  async function announce(path, length, type = 'text/csv') {
    const headers = { 'content-length': length, 'content-type': type };
    const sent = request(url + path, { method: 'POST', headers });
    sent.flushHeaders();
    const [reply] = await once(sent, 'response');
    const { detail } = await json(reply);
    sent.destroy();
    return `${reply.statusCode} ${detail}`;
  }
  t.match(await announce('/orders', 120 * MB + 1), /^413 .*at most 120 MB/);
  t.match(await announce('/campaigns/a/orders/preview', 120 * MB + 1), /^413 .*at most 120 MB/);
  t.match(await announce('/orders', 32 * MB + 1, 'application/json'), /^413 .*at most 32 MB/);
  t.match(await announce('/readings', 10 * MB + 1), /^413 .*at most 10 MB/);

  const large = edited(SHOPIFY, (row) => ({ ...row, Notes: 'x'.repeat(0.7 * MB) }));
  t.ok(large.length > 11 * MB);
  t.has((await send(large)).body, { orders: 13, revenue: [{ amount: 472 }] });

  const orders = [{ id: 1, at: '2026-03-02', net: 1, currency: 'USD' }];
  const padded = (size) => JSON.stringify({ orders }).padStart(size);
  const chunked = request(`${url}/orders`, { method: 'POST' });
  chunked.write(' ');
  const [reply] = await once(chunked.end(padded(11 * MB)), 'response');
  t.has(await json(reply), { added: 1 }, 'with no Content-Length');
  t.match((await api.post('/orders', padded(33 * MB))).body.detail, /at most 32 MB/);
  t.match((await send('PK\x03\x04'.padEnd(11 * MB))).body.detail, /workbook can be at most 10 MB/);

  const rows = Array.from({ length: 200_001 }, (_, id) => `${id},2026-03-02,,1`);
  const tooMany = await send(['Order,Date,Code,Net', ...rows].join('\n'), { currency: 'USD' });
  t.equal(tooMany.status, 413);
  t.match(tooMany.body.detail, /at most 200,000 orders/);
});
