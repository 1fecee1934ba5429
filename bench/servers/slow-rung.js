// Rungs 1 to 3 of the ladder: the product's client, sums and logger with no cache and no store,
// so that every request goes to YouTube.
import Fastify from 'fastify';
import { destination, pino } from 'pino';
import { openLog } from '../../src/platform/telemetry/logging.js';
import { addKnown } from '../../src/videos/counts.js';
import { createYouTubeClient } from '../../src/networks/youtube/client.js';

const rung = Number(process.argv[2]);
const upstream = { uri: String(process.env.YOUTUBE_URI), key: process.env.YOUTUBE_API_KEY };
const log = rung === 1 ? pino(destination({ sync: true })) : openLog().log;
const pooled = createYouTubeClient(upstream);

/** @param {string} id */
async function fetchAlone(id) {
  const client = createYouTubeClient(upstream);
  return client.fetch('videos', [id]).finally(client.close);
}

/** @param {string[]} ids */
const fetchAll = (ids) =>
  Promise.all(rung < 3 ? ids.map(fetchAlone) : [pooled.fetch('videos', ids)]);

/** @type {Map<string, string[]>} */
const collections = new Map();
const app = Fastify();

app.addHook('onResponse', ({ method, url }, { statusCode: status, elapsedTime: ms }, done) => {
  log.info({ method, url, status, ms }, 'request');
  done();
});
app.get('/health', async () => ({ status: 'ok' }));
app.put('/collections/:id', async (/** @type {any} */ { params, body }, reply) => {
  collections.set(params.id, body.videos);
  return reply.code(201).send(body);
});
app.get('/collections/:id/stats', async (/** @type {any} */ { params }) => {
  const replies = await fetchAll(collections.get(params.id) ?? []);
  const counts = replies.flatMap((items) =>
    [...items.values()].flatMap((item) => item.counts ?? []),
  );
  /** @param {'views' | 'likes' | 'comments'} name */
  const sum = (name) => counts.map((known) => known[name]).reduce(addKnown, null);
  const likes = sum('likes');
  const engagements = addKnown(likes, sum('comments'));
  return {
    impressions: sum('views'),
    engagements,
    score: likes,
    videos: { counted: counts.length },
  };
});

await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
