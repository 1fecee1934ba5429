import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';
import { A, B, C, CHANNEL, D, LINK, ROUND, ada, startWatching } from './watching-support.js';

testOnEachDatabase(
  'a deal that is never touched again is found, checked, warned of and payable',
  async (t, database) => {
    const terms = {
      ...ada,
      cpm: 10,
      guaranteedViews: 200_000,
      windowDays: 14,
      paidPromotion: true,
    };
    const sim = await startWatching(t, [terms], { database });
    await sim.startMachine();
    await sim.pass(DAY);
    const publishedAt = sim.clock.time;
    sim.upload(A, `Thanks!\nBuy at ${LINK}`, { finalViews: 50_000, paidPromotion: true });
    await sim.pass(ROUND);
    t.match(await sim.deal(), {
      state: 'running',
      videos: [A],
      forecast: null,
      checks: [
        {
          video: A,
          requirement: LINK,
          status: 'present',
          line: `Buy at ${LINK}`,
          missingSince: null,
        },
        { video: A, requirement: 'paidPromotion', status: 'present' },
      ],
    });

    sim.youtube.setVideo(A, { description: 'Thanks!' });
    await sim.runUntil(publishedAt + DAY);
    t.same(await sim.flags(), ['check_failed']);
    await sim.restart();
    sim.youtube.setVideo(A, { description: LINK });
    await sim.runUntil(publishedAt + 7 * DAY, DAY);
    const running = await sim.deal();
    t.same(await sim.flags(), ['at_risk']);
    t.equal(running.owed, 1000 + running.views / 100, 'the forecast is not in what is owed');
    t.equal(running.forecast.owed, 1000 + running.forecast.views / 100);

    await sim.restart();
    await sim.runUntil(publishedAt + 15 * DAY, DAY);
    const { views } = sim.youtube.countsAt(A, publishedAt + 14 * DAY);
    const { items } = (await sim.api.get('/deals?unpaid=true')).body;
    t.match(items, [
      {
        state: 'settled',
        views,
        balance: 1000 + views / 100,
        forecast: null,
        evidence: [{ basis: 'measured' }],
      },
    ]);
    t.same(await sim.events(), [
      'deal.live',
      'deal.check_failed',
      'check_failed',
      'deal.check_restored',
      'at_risk',
      'deal.guarantee_missed',
      'deal.settled',
      'guarantee_missed',
    ]);
  },
);

t.test('only a link or a code that fits one deal attaches an upload', async (t) => {
  const sim = await startWatching(t, [
    { ...ada, mustContain: [LINK, 'BOTH', '#ad'] },
    {
      id: 'two',
      fee: 5,
      channel: `https://www.youtube.com/channel/${CHANNEL}`,
      mustContain: ['TWO20', 'BOTH'],
    },
  ]);
  sim.upload(A, LINK, { publishedAt: START - HOUR });
  sim.upload(B, '#ad');
  await sim.pass(ROUND);
  sim.upload(C, 'Use BOTH');
  await sim.pass(ROUND);
  t.same(
    [await sim.suggested(), await sim.suggested('two')],
    [
      [C, B],
      [C, B],
    ],
    'one from before the booking does not count',
  );
  t.same(await sim.flags(), ['upload_suggested']);

  for (const id of ['ada', 'two'])
    await sim.api.delete(`/collections/c/deals/${id}/suggestions/${C}`);
  sim.upload(D, 'code: two20');
  await sim.pass(ROUND);
  t.has(await sim.deal('two'), { videos: [D], suggestions: { length: 0 } });
  t.same(await sim.suggested(), [B]);

  await sim.api.put('/collections/c/deals/ada', { ...ada, publishFrom: iso(START - DAY) });
  await sim.pass(0);
  t.same((await sim.deal()).videos, [A], 'an earlier start is looked through at once');
});

t.test('a suggestion is accepted or dismissed, and both are safe to repeat', async (t) => {
  const sim = await startWatching(t);
  const path = (video) => `/collections/c/deals/ada/suggestions/${video}`;
  sim.upload(A, 'One');
  sim.upload(B, 'Another');
  await sim.pass(ROUND);
  for (let turn = 0; turn < 2; turn++) t.equal((await sim.api.delete(path(A))).status, 204);
  sim.youtube.setVideo(A, { description: LINK });
  await sim.pass(2 * DAY);
  t.same(await sim.suggested(), [B], 'a dismissed one stays away, even with the link');
  for (const method of ['put', 'delete'])
    t.equal((await sim.api[method](path(C))).body.code, 'suggestion_not_found');
  for (let turn = 0; turn < 2; turn++)
    t.match(await sim.api.put(path(B)), { status: 200, body: { videos: [B] } });
  await sim.pass(ROUND);
  t.same(await sim.flags(), ['check_failed']);
});

t.test('a link that is added later is found by the daily look', async (t) => {
  const sim = await startWatching(t);
  sim.upload(A, 'No link yet');
  await sim.pass(ROUND);
  sim.youtube.setVideo(A, { description: LINK });
  await sim.pass(DAY);
  t.same((await sim.deal()).videos, [A]);
});

t.test('a channel is watched until the windows close', async (t) => {
  const sim = await startWatching(t, [{ ...ada, expectedVideos: 2, windowDays: 2 }]);
  for (const [place, video] of [A, B].entries())
    sim.upload(video, LINK, { publishedAt: START + place * 1000 });
  await sim.pass(ROUND);
  t.same((await sim.deal()).videos, [A, B]);
  const before = sim.youtube.calls().playlistItems;
  await sim.pass(2 * DAY);
  const { channels, playlistItems } = sim.youtube.calls();
  t.ok(playlistItems > before);
  await sim.pass(2 * DAY);
  t.has(sim.youtube.calls(), { channels, playlistItems });
});

t.test('an upload is found when the count lags, or beyond the first page', async (t) => {
  const sim = await startWatching(t, [{ ...ada, expectedVideos: 2 }]);
  sim.youtube.setChannel(CHANNEL, { videoCount: 1 });
  await sim.pass(ROUND);
  sim.upload(A, LINK);
  await sim.pass(2 * ROUND);
  t.same((await sim.deal()).videos, [A], 'the count moved first');

  sim.upload(B, LINK);
  await sim.pass(HOUR);
  for (const video of videoIds(70, 'u')) sim.upload(video, '');
  await sim.pass(DAY);
  t.same((await sim.deal()).videos, [A, B], 'the count never moved');
});

t.test('a video that is late is flagged until it comes', async (t) => {
  const publishBy = iso(START).slice(0, 10);
  const sim = await startWatching(t, [{ ...ada, publishBy }]);
  await sim.runUntil(Date.parse(publishBy) + DAY - HOUR, DAY);
  t.same(await sim.flags(), [], 'it has all of that day');
  await sim.pass(2 * HOUR, HOUR);
  t.same(await sim.flags(), ['video_overdue']);
  sim.upload(A, LINK);
  await sim.pass(ROUND);
  t.same(await sim.flags(), []);
});

t.test('terms that cannot be watched are refused, with the mend', async (t) => {
  const { api } = await startWatching(t);
  for (const [terms, pointer, reason] of [
    [{ channel: 'https://www.youtube.com/c/AdaExample' }, '/channel', /custom link.*@handle/],
    [{ channel: `https://youtu.be/${A}` }, '/channel', /not a channel/],
    [{ channel: 'https://instagram.com/@ada' }, '/channel', /not a channel/],
    [{ mustContain: ['ok', ' '] }, '/mustContain/1', /a link, a code or a hashtag/],
    [{ publishFrom: '2027-02-01', publishBy: '2027-01-01' }, '/publishBy', /before publishFrom/],
    [{ mustContain: [`${LINK}, ADA15`] }, '/mustContain/0', /an entry of its own/],
    [{ publishBy: 'soon' }, '/publishBy', /./],
  ])
    t.match((await api.put('/collections/c/deals/x', terms)).body, {
      status: 400,
      errors: [{ pointer, reason }],
    });
});

t.test('a share link shows nothing of the watching', async (t) => {
  const sim = await startWatching(t, [
    { ...ada, expectedVideos: 2, mustContain: [LINK, 'SECRET20'] },
  ]);
  sim.upload(A, LINK);
  sim.upload(B, '', { title: 'Only suggested' });
  await sim.pass(HOUR);
  for (const showCosts of [false, true]) {
    const { url } = (await sim.api.post('/collections/c/shares', { showCosts })).body;
    for (const part of ['', '/report.csv']) {
      const { body } = await sim.api.get(new URL(url).pathname + part);
      t.match(body, A);
      t.notMatch(body, /SECRET20|kettle\.example|Only suggested|@Ada/);
    }
  }
});

t.test('a disclosure attaches nothing, and a suggestion says how near it is', async (t) => {
  const sim = await startWatching(t, [{ ...ada, mustContain: [LINK, '#ad #paid', 'Sponsored'] }]);
  sim.upload(A, `Sponsored by others #ad #paid\n${LINK.toUpperCase()}`, { title: 'Nearly' });
  await sim.pass(ROUND);
  t.match(await sim.deal(), {
    videos: { length: 0 },
    suggestions: [{ video: A, nearMiss: /case/ }],
    flags: [{ detail: '“Nearly”' }],
  });
});

t.test('an upload that fitted two deals waits for a person, even after a gap', async (t) => {
  const sim = await startWatching(t, [ada, { ...ada, id: 'two' }]);
  sim.upload(A, LINK);
  await sim.pass(ROUND);
  await sim.api.put('/collections/c/deals/two', { ...ada, id: 'two', ended: true });
  for (const state of ['private', 'public']) {
    sim.youtube.setVideo(A, { state });
    await sim.pass(DAY);
  }
  t.same([(await sim.deal()).videos, await sim.suggested()], [[], [A]]);
});

t.test('a deal with an unknown check is not all well until it is paid', async (t) => {
  const sim = await startWatching(t, [{ ...ada, paidPromotion: true, windowDays: 1 }]);
  sim.upload(A, LINK);
  await sim.pass(ROUND);
  await sim.pass(2 * DAY);
  t.has(await sim.deal(), { state: 'settled', flags: { length: 0 } });
  const home = async () => (await sim.api.get('/', { accept: 'text/html' })).body;
  t.match(await home(), 'unknown check');
  await sim.api.put('/collections/c/deals/ada/payments/p', { amount: 1000 });
  t.match(await home(), 'All well');
});
