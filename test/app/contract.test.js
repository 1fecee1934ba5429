import { creatorIdFor } from '../../src/creators/creator.js';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';
import { b, c, campaign, payment, readings, share, startChecked } from './checked-client.js';

testOnEachDatabase("every route's real replies match /openapi.json", async (t, database) => {
  const { operations, call, seen, youtube, runUntil } = await startChecked(t, database);
  async function getEverything() {
    for (const { name, responses } of operations.filter(({ name }) => name.startsWith('GET'))) {
      const { headers } = await call(name);
      if (responses[304] && headers.etag)
        await call(name, { headers: { 'if-none-match': headers.etag } });
    }
  }
  const write = async (name, request, status) =>
    t.equal((await call(name, request)).status, status, name);

  // Unknown, unread, fresh, and then with history, events and a settlement.
  await getEverything();
  await write('GET /estimate', { query: { channel: '@sample', cpm: 20 } }, 200);
  await write('GET /estimate', { query: { channel: '@mock2' } }, 200);
  youtube.setFault({ kind: 'backend' });
  await write('PUT /collections/{id}', { body: campaign }, 201);
  await getEverything();
  youtube.setFault(null);
  await runUntil(START + HOUR, HOUR / 2);
  await getEverything();
  await write('POST /readings', { body: readings }, 200);
  const sheet = `Link,Date,Views\n${b},${iso(START - 2 * HOUR)},7\n${b},2099-01-01T00:00:00Z,8\n`;
  await write('POST /readings', { body: sheet }, 200);
  const { id: shareId } = (await call('POST /collections/{id}/shares', { body: share })).body;
  const member = { name: 'Ada Example', role: 'editor' };
  const person = { params: (await call('POST /people', { body: member })).body };
  const token = { params: (await call('POST /tokens', { body: { ...member, name: 'CI' } })).body };
  await write('PUT /people/{id}', { ...person, body: { role: 'viewer' } }, 200);
  await write('POST /people/{id}/link', person, 201);
  youtube.setVideo(c, { state: 'deleted' });
  await runUntil(START + 2 * DAY, 6 * HOUR);
  await getEverything();

  const rows = `Creator,Link,Fee\nCy Placeholder,https://youtu.be/${c},800\nTotal,,800\n`;
  await write('PUT /collections/{id}', { params: { id: 'sheet' }, body: rows }, 201);
  await write('PUT /collections/{id}', { body: campaign }, 200);
  await write('POST /collections/{id}/videos', { body: { videos: videoIds(1, 'x') } }, 200);
  const cy = { params: { dealId: 'cy' }, body: { fee: 5 } };
  await write('PUT /collections/{id}/deals/{dealId}', cy, 201);
  await write('PUT /collections/{id}/deals/{dealId}', cy, 200);
  await write('PATCH /collections/{id}/deals/{dealId}', { ...cy, body: { fee: 6 } }, 200);
  await write('PATCH /collections/{id}', { body: { client: 'Acme' } }, 200);
  const [payments, dismissals] = ['payments/{paymentId}', 'dismissals/{code}'].map(
    (part) => `/collections/{id}/deals/{dealId}/${part}`,
  );
  const deposit = { params: { dealId: 'eve' } };
  const instalments = [{ on: 'booking', amount: 20 }];
  const eve = { creator: 'Eve Sample', fee: 50, instalments };
  await write('PUT /collections/{id}/deals/{dealId}', { ...deposit, body: eve }, 201);
  await write('POST /collections/{id}/deals/{dealId}/shares', { ...deposit, body: {} }, 201);
  const run = { body: { bills: [{ collection: 'launch', deal: 'eve', key: '1' }] } };
  await write('PUT /runs/{id}', { ...run, params: { id: 'mistake' } }, 201);
  await write('DELETE /runs/{id}', { params: { id: 'mistake' } }, 204);
  for (const status of [201, 200]) await write('PUT /runs/{id}', run, status);
  await write('PATCH /payout-settings', { body: { dateOrder: 'day-first' } }, 200);
  await write('PATCH /creators/{id}', { body: { email: 'ada@example.com' } }, 200);
  const from = creatorIdFor('Cy Placeholder', 0);
  await write('POST /creators/{id}/merge', { body: { from } }, 200);
  await getEverything();
  await write('PUT /runs/{id}/paid', { body: {} }, 200);
  for (const status of [201, 200]) await write(`PUT ${payments}`, { body: payment }, status);
  await write(`PUT ${dismissals}`, { body: { note: 'By mistake' } }, 200);
  await getEverything();
  const [channel, uploads] = ['UCmock000000000000000001', videoIds(3, 'u')];
  const watched = {
    params: { dealId: 'di' },
    body: { channel, mustContain: ['DI20'], expectedVideos: 2 },
  };
  await write('PUT /collections/{id}/deals/{dealId}', watched, 201);
  for (const video of uploads) youtube.publish(channel, video);
  await runUntil(START + 2 * DAY + HOUR);
  const suggestion = '/collections/{id}/deals/{dealId}/suggestions/{videoId}';
  await write(`PUT ${suggestion}`, { params: { dealId: 'di', videoId: uploads[0] } }, 200);
  await write(`DELETE ${suggestion}`, { params: { dealId: 'di', videoId: uploads[1] } }, 204);
  await runUntil(START + 6 * DAY, DAY);
  await getEverything();
  await write(`DELETE ${dismissals}`, {}, 204);
  await write(`DELETE ${payments}`, {}, 204);
  await write('DELETE /collections/{id}/deals/{dealId}', { params: cy.params }, 204);
  await write('DELETE /videos/{videoId}/readings', { query: { at: iso(START - HOUR) } }, 204);
  await write('DELETE /collections/{id}/videos/{videoId}', {}, 204);
  const note = { params: { shareId }, body: { note: 'So far' } };
  await write('PATCH /collections/{id}/shares/{shareId}', note, 200);
  await write('PATCH /brand', { body: { name: 'An invented agency' } }, 200);
  await write('DELETE /collections/{id}/shares/{shareId}', { params: { shareId } }, 204);
  await write('DELETE /people/{id}', person, 204);
  await write('DELETE /tokens/{id}', token, 204);
  await write('POST /orders', { query: { client: '' }, body: { orders: [] } }, 200);
  const ordersSheet = 'Order,Date,Code,Net,Currency\n1,2027-01-02T10:00Z,ADA10,20,USD';
  await write('POST /orders', { query: { client: '' }, body: ordersSheet }, 200);
  await write('GET /orders', { query: { client: '' } }, 200);
  await write('DELETE /orders', { query: { client: '' } }, 200);
  await write('DELETE /collections/{id}', {}, 409);
  await write('DELETE /collections/{id}', { query: { force: true } }, 204);

  for (const { name, security } of operations) {
    const { status } = await call(name, { headers: { authorization: 'Bearer wrong' } });
    t.equal(status === 401, security === undefined, `${name} needs the token, or says otherwise`);
  }
  const promised = operations.flatMap(({ name, responses }) =>
    Object.keys(responses).flatMap((status) => (status === 'default' ? [] : `${name} ${status}`)),
  );
  t.same(
    promised.filter((reply) => !seen.has(reply)),
    [],
    `each of the ${promised.length} replies of ${operations.length} routes was seen`,
  );
});
