import { copyFileSync, readFileSync } from 'node:fs';
import t from 'tap';
import { DAY, HOUR, MINUTE, SECOND, iso } from '../../src/platform/time.js';
import { version } from '../../src/platform/version.js';
import { fixture } from '../cli/backup-contents.js';
import { reconnectingApiAt, until, videoIds } from '../support/api.js';
import { startCluster, startYouTube } from '../support/cluster.js';
import { freshDatabase, query, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { CHAT_FORMATS, FORMATS, startReceiver } from './receivers.js';

const [video] = videoIds(1);

async function start(t, format, { env, ...options } = {}) {
  const receiver = await startReceiver(t, format, () => sim.clock.time);
  const sim = await startSimulation(t, { env: { ...receiver.env, ...env }, ...options });
  const pass = (ms, step = SECOND) => sim.runUntil(sim.clock.time + ms, step);
  const status = async () => (await sim.api.get('/status')).body.webhook;
  return { sim, receiver, pass, status };
}

/** The same, with a video that is known to be gone: `raise` makes one event by adding it to a campaign. */
async function startRaising(t, format, options) {
  const started = await start(t, format, options);
  const { sim, receiver, pass } = started;
  const raise = (name) => sim.api.put(`/collections/${name}`, { videos: [video] });
  sim.youtube.setVideo(video, { state: 'deleted' });
  await raise('first');
  await pass(2 * MINUTE, 30 * SECOND);
  t.equal(receiver.messages.length, 1);
  receiver.requests.length = receiver.messages.length = 0;
  return { ...started, raise };
}

for (const format of CHAT_FORMATS) {
  t.test(`importing 300 readings is one message in ${format}`, async (t) => {
    const env = { WEBHOOK_EVENTS: 'deal.settled,deal.guarantee_*', RETENTION_DAYS: '90' };
    const { sim, receiver, pass, status } = await start(t, format, { env });
    const videos = videoIds(300);
    for (const id of videos)
      sim.youtube.setVideo(id, { publishedAt: START - 40 * DAY, views: 900 });
    const terms = { cpm: 20, guaranteedViews: 1000, windowDays: 30 };
    const deals = videos.map((id, index) => ({ id: `d${index}`, videos: [id], ...terms }));
    await sim.api.put('/collections/c', { currency: 'USD', deals });
    await pass(MINUTE, 30 * SECOND);
    const readings = videos.map((id) => ({ video: id, at: iso(START - 10 * DAY), views: 500 }));
    receiver.messages.length = 0;
    t.equal((await sim.api.post('/readings', { readings })).body.imported, 300);
    await pass(2 * MINUTE, 10 * SECOND);

    t.equal(receiver.messages.length, 1);
    const [headline, ...lines] = receiver.messages[0];
    t.match(headline.text, /^600 events: .*300 × deal settled/);
    t.equal(lines[0].url, `${sim.url}/campaigns/c/deals/d0/statement`);
    t.strictSame(lines.at(-1), { text: 'And 590 more.', url: `${sim.url}/campaigns/c` });
    for (const { url } of [lines[0], lines.at(-1)])
      t.equal((await sim.api.get(new URL(url).pathname)).status, 200, url);
    t.hasStrict(await status(), { state: 'ok', undelivered: 0 });
    const [{ url, headers }] = receiver.requests;
    t.equal(url, `/hook?token=a%3D${format === 'discord' ? '&wait=true' : ''}`);
    t.equal(headers['user-agent'], `influencer-stats/${version}`);
  });
}

testOnEachDatabase('commits a moment apart are one summary', async (t, database) => {
  const env = { API_TOKEN: 'an-invented-token', PUBLIC_URL: 'https://stats.example.com' };
  const { receiver, raise, pass } = await startRaising(t, 'slack', { database, env });
  const names = ['a', 'b', 'c', 'd'];
  for (const name of names) {
    await raise(name);
    await pass(3 * SECOND);
  }
  await pass(5 * SECOND);
  t.strictSame(
    receiver.messages.map((lines) => lines.map(({ url }) => url)),
    [[undefined, ...names.map((name) => `https://stats.example.com/campaigns/${name}`)]],
  );
});

t.test('a steady trickle keeps to the rate of Teams, and loses nothing', async (t) => {
  const { receiver, raise, pass } = await startRaising(t, 'teams');
  for (let index = 0; index < 45; index++) {
    await raise(`c${index}`);
    await pass(7 * SECOND);
  }
  await pass(MINUTE, 5 * SECOND);
  const urls = receiver.messages.flat().flatMap(({ url }) => url ?? []);
  t.equal(urls.length, 45);
  t.equal(new Set(urls).size, 45);
});

t.test('an outage ends in one summary', async (t) => {
  const { receiver, raise, pass } = await startRaising(t, 'google-chat');
  receiver.answer = () => [503];
  for (const name of ['a', 'b', 'c']) {
    await raise(name);
    await pass(10 * MINUTE, 30 * SECOND);
  }
  receiver.answer = null;
  await pass(2 * MINUTE, 10 * SECOND);
  t.equal(receiver.messages.length, 1);
  t.match(receiver.messages[0][0].text, /^3 events/);
});

testOnEachDatabase('a summary that is refused holds up no later one', async (t, database) => {
  const { receiver, raise, pass, status } = await startRaising(t, 'discord', { database });
  receiver.answer = (body) => body.includes('banned') && [400];
  await raise('banned1');
  await raise('banned2');
  const attempts = async () =>
    (await query(database, 'SELECT attempts FROM deliveries'))[1].attempts;
  for (let step = 0; step < 100 && (await attempts()) < 10; step++) await pass(MINUTE, MINUTE);
  await raise('later');
  await pass(90 * SECOND, 10 * SECOND);
  t.match(receiver.messages, [[{ text: /^later: / }]]);
  t.equal((await status()).undelivered, 2);
});

t.test('only the types in WEBHOOK_EVENTS are sent, and all are recorded', async (t) => {
  const env = { WEBHOOK_EVENTS: 'deal.*,video.restored' };
  const { sim, receiver, pass } = await start(t, 'json', { env });
  sim.youtube.setVideo(video, { state: 'private' });
  await sim.api.put('/collections/c', { videos: [video] });
  await pass(HOUR, 30 * MINUTE);
  sim.youtube.setVideo(video, { state: 'public' });
  await pass(2 * DAY, DAY);
  const typesOf = (events) => events.map(({ type }) => type);
  t.strictSame(typesOf((await sim.api.get('/events')).body.items), [
    'video.unavailable',
    'video.restored',
  ]);
  t.strictSame(typesOf(receiver.requests.map(({ body }) => JSON.parse(body))), ['video.restored']);
});

t.test('WEBHOOK_EVENTS can choose one flag', async (t) => {
  const env = { WEBHOOK_EVENTS: 'deal.flagged:channel_unknown' };
  const { sim, receiver, pass } = await start(t, 'json', { env });
  const deals = [{ channel: '@nobody', publishBy: '2001-01-01' }];
  await sim.api.put('/collections/c', { deals });
  await pass(HOUR, 30 * MINUTE);
  const codesOf = (events) => events.map(({ data }) => data.code).sort();
  t.same(codesOf((await sim.api.get('/events')).body.items), ['channel_unknown', 'video_overdue']);
  t.same(codesOf(receiver.requests.map(({ body }) => JSON.parse(body))), ['channel_unknown']);
});

for (const [format, header] of [
  ['json', () => '600'],
  ['slack', (now) => new Date(now + 10 * MINUTE).toUTCString()],
]) {
  t.test(`Retry-After holds every event, also across a restart, in ${format}`, async (t) => {
    const { sim, receiver, raise, pass, status } = await startRaising(t, format);
    receiver.answer = () => [429, { 'retry-after': header(sim.clock.time) }];
    await raise('a');
    await pass(10 * SECOND);
    receiver.answer = null;
    const allowedAt = receiver.requests[0].at + 10 * MINUTE;
    const detail = new RegExp(`429.*4 Jan 2027, ${iso(allowedAt).slice(11, 19)} UTC`);
    t.match(await status(), { state: 'failing', detail });
    await raise('b');
    await sim.restart();
    await sim.runUntil(allowedAt - 1, 30 * SECOND);
    t.equal(receiver.requests.length, 1);
    await pass(10 * SECOND);
    t.hasStrict(await status(), { state: 'ok', detail: null, since: null, undelivered: 0 });
  });
}

t.test('a wait of 43 s at the URL that Discord hands out lasts 43 s', async (t) => {
  const { sim, receiver, raise, pass } = await startRaising(t, 'discord');
  const { origin } = new URL(receiver.env.WEBHOOK_URL);
  await sim.restart({ WEBHOOK_URL: `${origin}/api/webhooks/1/invented?thread_id=2` });
  receiver.answer = () => {
    const isInSeconds = /^\/api\/v(8|9|10)\//.test(receiver.requests.at(-1).url);
    return [429, { 'retry-after': isInSeconds ? '43' : '43000' }];
  };
  await raise('a');
  await pass(10 * SECOND);
  receiver.answer = null;
  const [refused] = receiver.requests;
  t.equal(refused.url, '/api/v10/webhooks/1/invented?thread_id=2&wait=true');
  await sim.runUntil(refused.at + 42 * SECOND, SECOND);
  t.equal(receiver.requests.length, 1);
  await pass(10 * SECOND);
  t.equal(receiver.messages.length, 1);
});

testOnEachDatabase('the status and its page give Slack’s reason as text', async (t, database) => {
  const { sim, receiver, raise, pass, status } = await startRaising(t, 'slack', { database });
  receiver.answer = () => [403, { 'content-type': 'text/html' }, 'action_prohibited'];
  await raise('a');
  await pass(10 * SECOND);
  t.equal((await status()).detail, 'The receiver answered 403: “action_prohibited”.');

  receiver.answer = () => [403, {}, 'no\0 <b>entry</b>'];
  await pass(MINUTE, 10 * SECOND);
  const page = await sim.api.get('/service');
  t.match(page.body, 'no &lt;b&gt;entry&lt;/b&gt;');
});

for (const [format, gone] of [
  ['json', 410],
  ['discord', 404],
]) {
  t.test(`${gone} stops ${format}, and a new URL gets all that was kept`, async (t) => {
    const { sim, receiver, raise, pass, status } = await startRaising(t, format);
    receiver.answer = () => [gone];
    await raise('a');
    await pass(10 * SECOND);
    await raise('b');
    await pass(DAY, 3 * HOUR);
    t.equal(receiver.requests.length, 1);
    t.match(await status(), { state: 'failing', detail: /stopped.*WEBHOOK_URL/, undelivered: 2 });

    const next = await startReceiver(t, format);
    await sim.restart(next.env);
    await pass(10 * SECOND);
    t.equal(next.messages.flat().filter(({ url }) => url).length, 2);
    t.hasStrict(await status(), { state: 'ok', undelivered: 0, dropped: 0 });
  });
}

for (const format of FORMATS) {
  t.test(`what the release of format 1 queued is sent in ${format}`, async (t) => {
    const database = await freshDatabase();
    copyFileSync(fixture(1, 'db'), database);
    const queued = await query(database, 'SELECT body FROM deliveries');
    const { at } = JSON.parse(readFileSync(fixture(1, 'json')));
    const { receiver, pass, status } = await start(t, format, { database, at });
    await pass(2 * HOUR, HOUR);
    await pass(MINUTE, 20 * SECOND);
    const lines = receiver.messages.flat();
    t.equal(queued.length, 3);
    for (const { text } of queued.map(({ body }) => JSON.parse(body)))
      t.ok(lines.find((line) => line.text === text)?.url, text);
    t.equal((await status()).undelivered, 0);
  });
}

t.test('two workers send each event once, and a 410 is logged and outlasts a reload', async (t) => {
  const youtube = await startYouTube(t);
  const receiver = await startReceiver(t, 'json');
  const cluster = await startCluster(t, { ...receiver.env, YOUTUBE_URI: youtube.uri });
  const api = reconnectingApiAt(cluster.url);
  const status = async () => (await api.get('/status')).body;
  const raise = (name) => api.put(`/collections/${name}`, { videos: [video] });
  youtube.setVideo(video, { state: 'deleted' });
  const names = Array.from({ length: 30 }, (_, index) => `c${index}`);
  await Promise.all(names.map(raise));
  await until(async () => receiver.messages.length >= 30 && !(await status()).webhook.undelivered);
  t.strictSame(
    receiver.messages.map(([{ url }]) => url).sort(),
    names.map((name) => `${cluster.url}/campaigns/${name}`).sort(),
  );

  receiver.answer = () => [410];
  await raise('kept');
  await until(() => cluster.logged(/410.*sending has stopped/).length === 1);
  t.match(await cluster.reload(), /^Reloaded/);
  // The first reading of a new video shows that a new worker is doing the tracker's work.
  await api.put('/collections/read', { videos: videoIds(1, 'n') });
  await until(async () => (await status()).backlog.pending === 0);
  t.equal(receiver.requests.length, 31);
  t.match((await status()).webhook, { state: 'failing', undelivered: 1 });
});
