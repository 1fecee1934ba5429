import { setTimeout as sleep } from 'node:timers/promises';
import { CLOCK_TOLERANCE } from '../../../src/platform/clock.js';
import { reconnectingApiAt, until, videoIds } from '../../support/api.js';
import { startCluster, startYouTube, withTimings } from '../../support/cluster.js';
import { testOnEachDatabase } from '../../support/databases.js';

const NO_REFRESH = { REFRESH_SECONDS: '604800' };
/** On a busy machine, 20 calls can outlast the usual waits. The tracker would drop a longer claim. */
const PATIENT = withTimings({ youtubeCallMs: 120_000, claimMs: 0.75 * CLOCK_TOLERANCE });

testOnEachDatabase('after an acknowledged write, every worker sees it', async (t, DATABASE_URL) => {
  const cluster = await startCluster(t, { DATABASE_URL, ...NO_REFRESH });
  const { api } = cluster;
  const anyWorker = reconnectingApiAt(cluster.url);
  const workers = await cluster.eachWorker();
  const videos = videoIds(50);
  await api.put('/collections/all', { videos });
  await until(async () => (await api.get('/collections/all/stats')).body.complete);

  let reading = true;
  const others = Array.from({ length: 3 }, async () => {
    for (; reading; await sleep(1)) await api.get('/collections/busy/stats');
  });
  const wrong = [];
  for (let round = 0; round < 1000; round++) {
    const total = round % 10 === 9 ? undefined : 1 + (round % 49);
    const { status } = await (total
      ? anyWorker.put('/collections/busy', { videos: videos.slice(0, total) })
      : anyWorker.delete('/collections/busy'));
    if (status >= 300) wrong.push({ round, status });
    const reads = await Promise.all(workers.map((worker) => worker.get('/collections/busy/stats')));
    for (const { status, body } of reads)
      if (total ? body.videos?.total !== total : status !== 404) wrong.push({ round, body });
  }
  reading = false;
  await Promise.all(others);

  t.same(wrong, [], 'in each of 1,000 rounds');
  const hits = (await cluster.metrics())['cache_lookups_total{result="hit"}'];
  t.ok(hits > 100, `with the cache in use (${hits} hits)`);
});

testOnEachDatabase(
  '200 first readers of 1,000 videos cost 20 calls, and later readers none',
  async (t, DATABASE_URL) => {
    const youtube = await startYouTube(t);
    const env = { DATABASE_URL, YOUTUBE_URI: youtube.uri, ...NO_REFRESH };
    const cluster = await startCluster(t, env, PATIENT);
    const api = reconnectingApiAt(cluster.url);
    const videos = videoIds(1000);
    videos.forEach((id, index) =>
      youtube.setVideo(id, { views: index + 1, likes: 3, comments: 2 }),
    );
    const readAll = async (id) => {
      const reads = Array.from({ length: 200 }, () => api.get(`/collections/${id}/stats`));
      const totals = (await Promise.all(reads)).map(({ body }) =>
        [body.impressions, body.engagements, body.complete].join(),
      );
      return [...new Set(totals)];
    };

    await api.put('/collections/empty', { videos: [] });
    t.same(await readAll('empty'), ['0,0,true']);
    t.equal(youtube.calls().total, 0, 'an empty collection costs none');

    youtube.setLatency(100);
    await api.put('/collections/launch', { videos });
    for (const readers of ['first', 'later']) {
      t.same(
        await readAll('launch'),
        ['500500,5000,true'],
        `all ${readers} readers get the totals`,
      );
      t.match(youtube.calls(), { total: 20, ids: 1000 });
    }
  },
);

testOnEachDatabase(
  'with two workers, a video that vanishes and returns makes one event of each kind',
  async (t, DATABASE_URL) => {
    const youtube = await startYouTube(t, { dailyQuota: Infinity });
    const { api } = await startCluster(t, {
      DATABASE_URL,
      YOUTUBE_URI: youtube.uri,
      REFRESH_SECONDS: '1',
      DAILY_QUOTA: '1000000000',
    });
    const videos = videoIds(2);
    for (const id of videos) youtube.setVideo(id, { views: 1000 });
    const stats = async () => (await api.get('/collections/launch/stats')).body;
    const moreReadings = () => {
      const before = youtube.calls().total;
      return until(() => youtube.calls().total >= before + 3);
    };
    await api.put('/collections/launch', { videos });
    await until(async () => (await stats()).complete);

    youtube.setVideo(videos[0], { state: 'private', views: 5000 });
    await until(async () => (await stats()).videos.unavailable === 1);
    await moreReadings();
    t.match(await stats(), { impressions: 2000, complete: false }, 'its last counts are kept');

    youtube.setVideo(videos[0], { state: 'public' });
    await until(async () => (await stats()).impressions === 6000);
    await moreReadings();
    const { items } = (await api.get('/collections/launch/events')).body;
    t.same(
      items.map(({ type, video }) => [type, video]),
      [
        ['video.unavailable', videos[0]],
        ['video.restored', videos[0]],
      ],
    );
  },
);
