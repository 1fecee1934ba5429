import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { isVideoId, parseVideo, videoUrl } from '../../../src/networks/links.js';

const ID = '1FEFpk-uIYo';

t.test('each sample link gives its id, or a reason that names the cause', async (t) => {
  const samples = readFileSync(
    new URL('../../fixtures/sheets/video-links.tsv', import.meta.url),
    'utf8',
  );
  for (const line of samples.trimEnd().split('\n').slice(1)) {
    const [input, expected] = line.split('\t');
    const parsed = parseVideo(input);
    if (expected.startsWith('! ')) t.ok(parsed.reason.includes(expected.slice(2)), input);
    else t.strictSame(parsed, { id: expected }, input);
  }
});

t.test('any id comes back from any form of link, in any wrapping', async (t) => {
  const ids = fc.stringMatching(/^[\w-]{11}$/);
  const forms = fc.constantFrom(
    (id) => id,
    videoUrl,
    (id) => `youtu.be/${id}`,
    (id) => `https://youtu.be/${id}&t=3`,
    (id) => `http://music.youtube.com/watch?list=PLx&v=${id}#t=1`,
    (id) => `https://www.youtube.co.uk/shorts/${id}/`,
    (id) => `//www.youtube.com/v/${id}?version=3`,
    (id) => `https://www.youtube.com/attribution_link?u=${encodeURIComponent(`/watch?v=${id}`)}`,
    (id) =>
      `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(videoUrl(id))}`,
  );
  const wraps = fc.constantFrom(
    ['', ''],
    [' ', '\n'],
    ['<', '>'],
    ['"', '",'],
    ['\u200b', '\u00a0'],
  );
  fc.assert(
    fc.property(
      ids,
      forms,
      wraps,
      (id, form, [open, close]) => parseVideo(open + form(id) + close).id === id,
    ),
    { seed: 1, numRuns: 1000 },
  );
  t.pass();
});

t.test('what only looks like a video link is refused', async (t) => {
  const cases = {
    [`https://youtube.com.example.com/watch?v=${ID}`]: 'other_site',
    [`https://youtube.com@example.com/watch?v=${ID}`]: 'other_site',
    [`https://example.com/?url=https://youtu.be/${ID}`]: 'other_site',
    [`https://youtu.be/${ID}x`]: 'bad_id',
    [`https://youtu.be/${ID}?si=x\nhttps://youtu.be/-4lB5EKS5Uk`]: 'not_a_link',
    'https://www.youtube.com/embed/live_stream?channel=x': 'channel',
    'https://www.youtube.com/results?search_query=x': 'no_video',
    ['a.'.repeat(1_000_000)]: 'not_a_link',
    ' ': 'empty',
  };
  for (const [text, code] of Object.entries(cases))
    t.equal(parseVideo(text).code, code, text.slice(0, 60));
});

t.test('any text gives a well-formed id or a reason', async (t) => {
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.webUrl(),
    fc.string().map((path) => `https://youtube.com/${path}`),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const { id, reason } = parseVideo(text);
      return id === undefined ? reason.length > 0 : isVideoId(id);
    }),
    { seed: 2, numRuns: 1000 },
  );
  t.pass();
});
