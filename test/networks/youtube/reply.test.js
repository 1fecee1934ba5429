import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { readRefusal } from '../../../src/networks/youtube/refusal.js';
import { readReply } from '../../../src/networks/youtube/reply.js';

const ID = 'video-00001';
const list = (items) => JSON.stringify({ kind: 'youtube#videoListResponse', items });
const read = (item) => readReply('videos', list([{ id: ID, ...item }]), [ID]).get(ID);

t.test('a 200 that is no list of the asked videos fails, and is never empty', async (t) => {
  for (const body of [
    ...[
      '',
      'null',
      '[]',
      '{}',
      '{"items":[]}',
      '{"kind":"youtube#channelListResponse","items":[]}',
    ],
    ...[undefined, null, {}, [null], [{}], [{ id: 7 }], [{ id: 'other-video' }]].map(list),
    ...[null, 'many', []].map((statistics) => list([{ id: ID, statistics }])),
  ]) {
    t.throws(() => readReply('videos', body, [ID]), { kind: 'bad_reply' }, body || 'no body');
  }
});

t.test('a count is a decimal string that a number holds exactly', async (t) => {
  t.equal(read({ statistics: { viewCount: '9007199254740991' } }).counts.views, 2 ** 53 - 1);
  for (const likeCount of ['', '-1', '1.5', '1e3', '0x10', ' 1', '9007199254740992', null, ['1']]) {
    t.throws(() => read({ statistics: { likeCount } }), {
      kind: 'bad_reply',
      message: /likeCount/,
    });
  }
});

t.test('strays, duplicates and private videos add nothing', async (t) => {
  const hidden = { id: 'video-00002', status: { privacyStatus: 'private' } };
  const body = list([{ id: 'other-video' }, { id: ID }, { id: ID }, hidden]);
  t.strictSame([...readReply('videos', body, [ID, hidden.id]).keys()], [ID]);
});

t.test('batchGetStats may leave an empty list out', async (t) => {
  t.equal(readReply('batchGetStats', '{"kind":"youtube#batchGetStatsResponse"}', [ID]).size, 0);
});

t.test('details that are missing or unreadable are null', async (t) => {
  t.strictSame(read({ snippet: { title: 7, channelId: '', publishedAt: 'episode 1' } }).details, {
    status: 'public',
    title: null,
    channelId: null,
    channelTitle: null,
    publishedAt: null,
    startedAt: null,
    format: null,
    blocked: null,
  });
});

t.test('a video of at most three minutes is a Short, unless it is known to be wide', async (t) => {
  const size = (embedWidth, embedHeight) => ({ player: { embedWidth, embedHeight } });
  for (const [duration, more, format] of [
    ['PT3M', size('405', '720'), 'short'],
    ['PT45S', size('720', '720'), 'short'],
    ['PT45S', { player: {} }, 'short'],
    ['PT45S', size('1280', '720'), 'video'],
    ['PT3M1S', size('405', '720'), 'video'],
    ['P1DT2M', {}, 'video'],
    ['P0D', {}, 'stream'],
    ['PT2H', { liveStreamingDetails: { actualStartTime: '2026-01-01T00:00:00Z' } }, 'stream'],
    [undefined, size('405', '720'), null],
    ['soon', {}, null],
  ])
    t.equal(read({ contentDetails: { duration }, ...more }).details.format, format, duration);
});

t.test('any title comes out fit for a database, and an ordinary one unchanged', async (t) => {
  t.equal(read({ snippet: { title: '<b>猫</b> "🎬"' } }).details.title, '<b>猫</b> "🎬"');
  const unit = fc.constantFrom('\0', '\ud83c', '\udfac', '🎬', 'a');
  const fit = fc.property(fc.string({ unit, maxLength: 900, size: 'max' }), (title) => {
    const text = read({ snippet: { title } }).details.title ?? '';
    return text.isWellFormed() && !text.includes('\0') && text.length <= 300;
  });
  t.doesNotThrow(() => fc.assert(fit, { seed: 1 }));
});

const folder = new URL('../../../../shared/youtube/', import.meta.url);
const skip = !existsSync(folder) && "the recorded replies are not this project's to ship";
const recorded = (name) => readFileSync(new URL(name, folder), 'utf8');

t.test('real replies are read', { skip }, async (t) => {
  const counts = (name, id) =>
    readReply('videos', recorded(`recorded/videos_${name}.json`), [id]).get(id)?.counts;
  t.strictSame(counts('statistics_2025', 'F75k4Oc6g9Q'), {
    views: 13105,
    likes: 371,
    comments: 31,
  });
  t.equal(counts('over_int32_2020', '9bZkp7q19f0').views, 3_507_573_655);
  t.equal(counts('unknown_id_2023', ID), undefined);
  t.throws(() => counts('fields_removed_video_2023', ID), { kind: 'bad_reply' }, 'it has no kind');
});

t.test('real error bodies are told apart', { skip }, async (t) => {
  const kindOf = (body) => readRefusal(body.error.code, JSON.stringify(body), String).kind;
  const reported = Object.entries(JSON.parse(recorded('errors.json')));
  t.strictSame(Object.fromEntries(reported.map(([name, { body }]) => [name, kindOf(body)])), {
    missingKey: 'key_missing',
    expiredKey: 'key_invalid',
    invalidKey: 'key_invalid',
    refererBlocked: 'key_restricted',
    ipBlocked: 'key_restricted',
    quotaExceeded: 'quota_exceeded',
    granularDailyQuota_search: 'quota_exceeded',
    perMinute: 'rate_limited',
    tooManyIds_videosList: 'rejected',
    tooManyIds_batchGetStats: 'rejected',
    noFilter: 'rejected',
    backendError_legacy: 'backend',
  });
  t.equal(kindOf(JSON.parse(recorded('recorded/error_403_api_not_enabled.json'))), 'api_disabled');
});
