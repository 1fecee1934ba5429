import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { startCluster, startYouTube } from '../support/cluster.js';
import { freshFolder } from '../support/databases.js';

t.test(
  'the demo has a month of history, uses none of the user’s settings and leaves nothing',
  async (t) => {
    const [temporary, youtube] = [freshFolder(), await startYouTube(t)];
    const env = {
      TMPDIR: temporary,
      DATABASE_URL: join(freshFolder(), 'real.db'),
      YOUTUBE_URI: youtube.uri,
      YOUTUBE_API_KEY: 'an-invented-key',
      WEBHOOK_URL: youtube.uri,
    };
    const { api, stop } = await startCluster(t, env, { args: ['demo'] });
    const get = async (path) => (await api.get(`/collections/moon-kettle/${path}`)).body;

    t.has(await get('stats'), {
      source: 'mock',
      stale: false,
      videos: { pending: 0, unavailable: 1 },
    });
    const views = (await get('history')).items.map((point) => point.impressions);
    t.ok(views.length > 30);
    t.same(
      views,
      views.toSorted((a, b) => a - b),
      'the present follows on from the past',
    );
    const types = (await get('events')).items.map((event) => event.type);
    for (const type of [
      'deal.guarantee_missed',
      'deal.guarantee_met',
      'deal.settled',
      'video.unavailable',
    ])
      t.ok(types.includes(type), type);
    const deals = new Map((await get('deals')).items.map((deal) => [deal.id, deal]));
    const flagsOf = (id) => deals.get(id).flags.map(({ code }) => code);
    t.equal(types.filter((type) => type === 'deal.live').length, 4, 'four posts were found');
    t.same([flagsOf('gus'), flagsOf('hal')], [['at_risk'], ['check_failed', 'breached']]);
    const { networks } = await get('stats');
    t.same(Object.keys(networks), ['youtube', 'instagram', 'tiktok']);
    t.ok(Object.values(networks).every(({ impressions }) => impressions > 0));
    const onThree = ({ evidence }) => new Set(evidence.map(({ network }) => network)).size === 3;
    t.ok([...deals.values()].some(onThree), 'one deal is on all three');
    t.match((await api.get('/campaigns/moon-kettle')).body, 'Simulated data.');
    t.equal((await api.get('/status')).body.webhook.state, 'off');

    t.equal(readdirSync(temporary).length, 1);
    t.equal(await stop('SIGINT'), 0);
    t.same(readdirSync(temporary), []);
    t.equal(youtube.calls().total, 0);
    t.notOk(existsSync(env.DATABASE_URL));
  },
);
