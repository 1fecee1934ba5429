import fc from 'fast-check';
import t from 'tap';
import { openDatabase } from '../../src/platform/db/database.js';
import { VIDEO_SUMS_LIST, videoSumsIn } from '../../src/videos/sum-queries.js';
import { totalsFrom } from '../../src/videos/totals.js';
import { freshDatabase } from '../support/databases.js';

const db = await openDatabase(await freshDatabase());
t.teardown(() => db.close());

/** Runs the service's own sums over some videos. */
async function totalsOf(videos) {
  const columns = ['status', 'read_at', 'gone_at', 'views', 'likes', 'comments'];
  const rows = videos.map((v) => [v.status, v.readAt, null, v.views, v.likes, v.comments]);
  const [{ sums }] = await db.all(
    `SELECT json_array(${VIDEO_SUMS_LIST}) AS sums
     FROM (SELECT ${columns.map((name, place) => `value ->> ${place} AS ${name}`)} FROM json_each(?)) v`,
    JSON.stringify(rows),
  );
  return totalsFrom(videoSumsIn(JSON.parse(sums)));
}

const read = (views, likes, comments, more) => ({
  status: 'public',
  readAt: 1,
  views,
  likes,
  comments,
  ...more,
});
const pending = { status: 'pending', readAt: null, views: null, likes: null, comments: null };

t.test('a video that hides its likes adds to the sums but not to the rate', async (t) => {
  t.strictSame(await totalsOf([read(1000, null, 5), read(1000, 50, 10)]), {
    impressions: 2000,
    engagements: 65,
    score: 50,
    likes: 50,
    comments: 15,
    engagementRate: 0.06,
    videos: {
      total: 2,
      counted: 2,
      pending: 0,
      unavailable: 0,
      viewsHidden: 0,
      likesHidden: 1,
      commentsHidden: 0,
    },
    complete: true,
  });
});

t.test('no videos give 0, and videos with no such count give null', async (t) => {
  t.hasStrict(await totalsOf([]), {
    impressions: 0,
    engagements: 0,
    score: 0,
    engagementRate: null,
    complete: true,
  });
  t.hasStrict(await totalsOf([read(null, null, null)]), {
    impressions: null,
    engagements: null,
    score: null,
    engagementRate: null,
  });
  t.hasStrict(await totalsOf([read(10, 1, null), pending]), {
    comments: null,
    engagements: 1,
    engagementRate: 0.1,
    complete: false,
  });
});

const count = fc.option(fc.integer({ min: 0, max: 2 ** 36 }), { nil: null });
const video = fc.oneof(
  fc.constant(pending),
  fc
    .tuple(count, count, count, fc.record({ channelId: fc.constantFrom('a', 'b', 'c') }))
    .map((args) => read(...args)),
);

t.test('totals are exact, in any order, and creators add up to them', async (t) => {
  const property = fc.asyncProperty(fc.array(video, { minLength: 1 }), async (videos) => {
    const known = videos.filter(({ views }) => views !== null);
    const expected =
      known.length === 0 ? null : Number(known.reduce((sum, { views }) => sum + BigInt(views), 0n));
    const totals = await totalsOf(videos);
    const rows = await Promise.all(
      ['a', 'b', 'c'].map((id) => totalsOf(videos.filter(({ channelId }) => channelId === id))),
    );
    return (
      totals.impressions === expected &&
      JSON.stringify(await totalsOf(videos.toReversed())) === JSON.stringify(totals) &&
      rows.reduce((sum, row) => sum + (row.engagements ?? 0), 0) === (totals.engagements ?? 0)
    );
  });
  await t.resolves(fc.assert(property, { seed: 1 }));
});
