import { readFileSync } from 'node:fs';
import t from 'tap';
import { FAULTS } from '../../mock-youtube/replies.js';
import { startMock } from '../../mock-youtube/server.js';

const NOW = Date.UTC(2026, 11, 1);
const ID = 'video-00001';
const CHANNEL = 'UCinvented00000000000001';

async function start(t) {
  const mock = await startMock({ now: () => NOW });
  t.teardown(mock.close);
  async function send(method, path, body) {
    const reply = await fetch(`${mock.url}/control/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: body === undefined ? {} : { 'content-type': 'application/json' },
    });
    return { status: reply.status, body: reply.status === 204 ? null : await reply.json() };
  }
  async function call(method = 'videos') {
    const reply = await fetch(`${mock.uri}/${method}?key=k&part=id&id=${ID}`);
    await reply.text();
    return reply.status;
  }
  return { ...mock, send, call };
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

t.test('changes to a video merge, and null undoes one', async (t) => {
  const { send, control } = await start(t);
  const natural = control.countsAt(ID, NOW);
  await send('PUT', `videos/${ID}`, { views: 7 });
  t.strictSame((await send('PUT', `videos/${ID}`, { likes: 3 })).body, { views: 7, likes: 3 });
  await send('PUT', `videos/${ID}`, { views: null });
  t.strictSame((await send('GET', `videos/${ID}/counts`)).body, { ...natural, likes: 3 });
});

t.test('a glitch changes the count that is shown for a while, and not the true one', async (t) => {
  const { send, control, uri } = await start(t);
  const shown = async () =>
    (await (await fetch(`${uri}/videos?key=k&part=statistics&id=${ID}`)).json()).items[0].statistics
      .viewCount;
  const glitch = { from: '2026-12-01T00:01:00Z', to: '2026-12-01T00:05:00Z', views: 301 };
  await send('PUT', `videos/${ID}`, { views: 9000, glitch });
  for (const [advanceSeconds, views] of [
    [0, '9000'],
    [60, '301'],
    [240, '9000'],
  ]) {
    control.setClock({ advanceSeconds });
    t.same([await shown(), control.countsAt(ID).views], [views, 9000]);
  }
  for (const bad of [{ views: 0 }, { ...glitch, to: glitch.from }, 7])
    t.equal((await send('PUT', `videos/${ID}`, { glitch: bad })).status, 400);
});

t.test('a shape is given only for a player of bounded size, and only if known', async (t) => {
  const { control, uri } = await start(t);
  async function shown(changes, query) {
    control.setVideo(ID, changes);
    const reply = await fetch(`${uri}/videos?key=k&part=player,contentDetails&id=${ID}${query}`);
    const [{ player, contentDetails }] = (await reply.json()).items;
    return [contentDetails.duration, player.embedWidth, player.embedHeight];
  }
  const none = [undefined, undefined];
  t.strictSame(await shown({ seconds: 3725 }, '&maxHeight=720'), ['PT1H2M5S', '1280', '720']);
  t.strictSame(await shown({ seconds: 40, shape: 'upright' }, ''), ['PT0M40S', ...none]);
  t.strictSame(await shown({}, '&maxWidth=405'), ['PT0M40S', '405', '720']);
  t.strictSame(await shown({ shape: 'unknown', live: true }, '&maxHeight=720'), ['P0D', ...none]);
  t.strictSame(await shown({ live: null, state: 'upcoming' }, ''), [undefined, ...none]);
});

t.test('a channel is made, and a video published on it, over HTTP', async (t) => {
  const { send } = await start(t);
  const channel = await send('PUT', `channels/${CHANNEL}`, { handle: 'ada', title: 'Ada' });
  t.strictSame(channel.body, { id: CHANNEL, title: 'Ada', handle: '@ada' });
  const upload = await send('PUT', `channels/${CHANNEL}/uploads/${ID}`);
  t.strictSame(upload.body, { channelId: CHANNEL, publishedAt: NOW });
});

t.test('moving the clock moves the counts, and reset undoes everything', async (t) => {
  const { send, call, control } = await start(t);
  const today = control.countsAt(ID);
  const later = (await send('GET', `videos/${ID}/counts?at=2026-12-31`)).body;
  t.ok(later.views > today.views);
  await send('PUT', 'clock', { advanceSeconds: 30 * 86_400 });
  t.strictSame(control.countsAt(ID), later);
  await send('PUT', 'fault', { kind: 'backend' });
  t.equal(await call(), 503);
  await send('POST', 'reset');
  t.strictSame(control.countsAt(ID), today);
  t.equal(await call(), 200);
  t.equal(control.calls().total, 1);
});

t.test('a fault can be held to one method and a number of calls', async (t) => {
  const { send, call } = await start(t);
  await send('PUT', 'fault', { kind: 'backend', method: 'batchGetStats', count: 1 });
  await call();
  await call('videos:batchGetStats');
  await call('videos:batchGetStats');
  await send('PUT', 'fault', { kind: 'backend' });
  await send('DELETE', 'fault');
  await call();
  const entry = (method, status) => ({ method, ids: [ID], at: NOW, status });
  t.strictSame((await send('GET', 'calls')).body, {
    total: 4,
    videos: 2,
    batchGetStats: 2,
    channels: 0,
    playlistItems: 0,
    ids: 4,
    recent: [
      entry('videos', 200),
      entry('batchGetStats', 503),
      entry('batchGetStats', 200),
      entry('videos', 200),
    ],
  });
});

t.test('latency holds a call while a later one passes, and closing ends it', async (t) => {
  const { send, call, control, close } = await start(t);
  await send('PUT', 'latency', { ms: 600_000 });
  const slow = call().catch(() => 'cut');
  await until(() => control.calls().total === 1);
  control.setLatency(0);
  control.setFault({ kind: 'hang', count: 1 });
  const hanging = call().catch(() => 'cut');
  await until(() => control.calls().total === 2);
  t.equal(await call(), 200);
  await close();
  t.strictSame([await slow, await hanging], ['cut', 'cut']);
});

t.test('bad input is a 400 naming the cause, and changes nothing', async (t) => {
  const { send, call, control } = await start(t);
  const before = control.countsAt(ID);
  for (const [path, body, message] of [
    ['videos/short', {}, /video id must be 11/],
    [`videos/${ID}`, { views: 1, likes: -1 }, /likes must be a whole number/],
    [`videos/${ID}`, { veiws: 1 }, /veiws is not one of/],
    [`videos/${ID}`, { publishedAt: 'day 1' }, /publishedAt must be an ISO time/],
    [`videos/${ID}`, [], /Expected an object/],
    [`videos/${ID}`, { description: 'x'.repeat(5001) }, /description must be .* 5000/],
    [`videos/${ID}`, { regionRestriction: { allowed: [], blocked: [] } }, /regionRestriction must/],
    [`videos/${ID}`, { regionRestriction: { blocked: ['Germany'] } }, /regionRestriction must/],
    ['channels/UCshort', {}, /channel id must be UC/],
    [`channels/${CHANNEL}`, { handle: 'two words' }, /handle must be/],
    [`channels/${CHANNEL}`, { handle: 'MOCK7' }, /@MOCK7 belongs to UCmock0+7/],
    [`channels/UCshort/uploads/${ID}`, { views: 1 }, /channel id must be UC/],
    [`channels/${CHANNEL}/uploads/${ID}`, { views: 1, membersOnly: 1 }, /membersOnly must be/],
    ['clock', {}, /either now or advanceSeconds/],
    ['latency', { ms: '5' }, /ms must be a number/],
    ['fault', {}, /kind must be one of .*hang/],
    ['order', { order: 'random' }, /asked, reversed/],
  ]) {
    t.match(await send('PUT', path, body), { status: 400, body: { message } });
  }
  t.strictSame(control.countsAt(ID), before);
  t.equal(await call(), 200);
});

t.test('the manual lists every fault', async (t) => {
  const manual = readFileSync(new URL('../../docs/mock.md', import.meta.url), 'utf8');
  t.strictSame(
    Object.keys(FAULTS).filter((kind) => !manual.includes(`\`${kind}\``)),
    [],
  );
});
