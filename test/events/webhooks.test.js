import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { HOUR, MINUTE } from '../../src/platform/time.js';
import { until, videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const KEY = Buffer.from('an invented signing key!');
const [video, other] = videoIds(2);

async function startWithReceiver(t, database) {
  const receiver = { requests: [], status: 204 };
  const server = createServer(async (request, response) => {
    receiver.requests.push({ headers: request.headers, body: await text(request) });
    if (receiver.status) response.writeHead(receiver.status).end();
    else receiver.unanswered = response;
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const env = {
    WEBHOOK_URL: `http://127.0.0.1:${server.address().port}/hook`,
    WEBHOOK_SECRET: `whsec_${KEY.toString('base64')}`,
  };
  const sim = await startSimulation(t, { env, database });
  sim.youtube.setVideo(video, { title: '<!channel> @everyone [x](https://example.com)' });
  await sim.api.put('/collections/c', { name: 'R&D', videos: [video, other] });
  await sim.api.get('/collections/c/stats');
  sim.youtube.setVideo(video, { state: 'deleted' });
  return { sim, receiver };
}

testOnEachDatabase(
  'an event is signed, and retried with back-off across a restart until it is taken',
  async (t, database) => {
    const { sim, receiver } = await startWithReceiver(t, database);
    receiver.status = 500;
    await sim.runUntil(START + HOUR, MINUTE);
    t.ok(
      receiver.requests.length >= 5 && receiver.requests.length <= 15,
      `${receiver.requests.length} attempts in 55 minutes`,
    );
    t.match((await sim.api.get('/status')).body.webhook, {
      state: 'failing',
      detail: /500/,
      undelivered: 1,
    });

    receiver.status = 204;
    const failed = receiver.requests.length;
    await sim.restart();
    await sim.runUntil(START + 4 * HOUR, HOUR);
    t.equal(receiver.requests.length, failed + 1);
    t.hasStrict((await sim.api.get('/status')).body.webhook, { state: 'ok', undelivered: 0 });

    const { headers, body } = receiver.requests.at(-1);
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    t.equal(
      headers['webhook-signature'],
      `v1,${createHmac('sha256', KEY).update(signed).digest('base64')}`,
    );
    t.equal(headers['webhook-id'], receiver.requests[0].headers['webhook-id']);
    t.hasStrict(JSON.parse(body), (await sim.api.get('/collections/c/events')).body.items[0]);
    t.match(JSON.parse(body).text, /^R&amp;D: The post “&lt;!channel&gt; .* is unavailable/);
    t.notMatch(JSON.parse(body).text, /@everyone|\]\(|:\/\//);
  },
);

t.test('readings go on while the receiver hangs', async (t) => {
  const { sim, receiver } = await startWithReceiver(t);
  receiver.status = null;
  sim.clock.time += 5 * MINUTE;
  sim.service.tracker.start();
  await until(() => receiver.requests.length === 1);
  sim.youtube.setVideo(other, { views: 3 });
  sim.clock.time += 5 * MINUTE;
  await until(async () => (await sim.api.get('/collections/c/videos')).body.items[1].views === 3);
  t.hasStrict(
    (await sim.api.get('/status')).body.webhook,
    { state: 'ok', undelivered: 1 },
    'the first attempt is still under way',
  );
});

t.test('a stop does not wait for a receiver that hangs, and the event is sent again', async (t) => {
  const { sim, receiver } = await startWithReceiver(t);
  await sim.restart({}, { webhookMs: HOUR });
  receiver.status = null;
  sim.clock.time += 5 * MINUTE;
  sim.service.tracker.start();
  await until(() => receiver.requests.length === 1);
  await sim.restart();
  t.hasStrict((await sim.api.get('/status')).body.webhook, { state: 'ok', undelivered: 1 });

  receiver.status = 204;
  await sim.runUntil(sim.clock.time);
  const [first, second] = receiver.requests.map(({ headers }) => headers['webhook-id']);
  t.equal(second, first);
});

t.test('a worker that loses its lease to another ends its round', async (t) => {
  const { sim, receiver } = await startWithReceiver(t);
  sim.youtube.setVideo(other, { state: 'deleted' });
  receiver.status = null;
  const slowRound = sim.runUntil(START + 5 * MINUTE);
  await until(() => receiver.unanswered);

  receiver.status = 204;
  sim.clock.time += MINUTE;
  const successor = await sim.startMachine();
  await successor.service.tracker.catchUp();
  receiver.unanswered.writeHead(204).end();
  await slowRound;
  const videos = receiver.requests.map(({ body }) => JSON.parse(body).video);
  t.strictSame(videos, [video, video, other], 'only the request that was under way is repeated');
});
