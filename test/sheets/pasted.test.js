import fc from 'fast-check';
import t from 'tap';
import { isJson } from '../../src/platform/http/json-body.js';
import { slugOf } from '../../src/platform/slug.js';
import { typedNumber, typedVideos } from '../../src/dashboard/typed/values.js';
import { A, B, C, fixture, link, refusal, send, warned } from './support.js';

/** A sheet and a form must agree. */
async function videosOf(text) {
  const [sent, typed] = [(await send(text)).videos, typedVideos(text).videos];
  return String(sent) === String(typed) ? sent : { sent, typed };
}

t.test('a chat gives its four links, and no word beside them', async (t) => {
  t.strictSame(await videosOf(fixture('misread/pasted-chat.txt').toString()), [
    'aB3dEfGh1j0',
    'aB3dEfGh1j4',
    'aB3dEfGh1j8',
    'kP7wQz2LmN4',
  ]);
});

t.test('a link is found whatever touches it', async (t) => {
  const before = [
    '',
    '<',
    '(',
    '[watch](',
    '"',
    '“',
    '*',
    '•',
    '👉',
    '動画',
    'here:',
    'see',
    '- ',
    '1.',
    'a,',
    '\u200b',
    'BlackFriday ',
  ];
  const after = [
    '',
    '>',
    ')',
    ').Thanks',
    '"',
    '”',
    '*',
    '🎉',
    'です。',
    '.',
    '!!',
    ',next',
    '|watch>',
    "'s",
    '…',
    '?',
    ' ADA20OFF123',
  ];
  const forms = [
    link,
    (id) => `https://www.youtube.com/watch?v=${id}&t=40s`,
    (id) => `https://youtube.com/shorts/${id}?si=x_1`,
  ];
  const line = fc.tuple(...[before, forms, after].map((list) => fc.constantFrom(...list)));
  const property = fc.asyncProperty(line, line, async (...lines) => {
    const [one, two] = lines.map(([head, form, tail], n) => head + form([A, C][n]) + tail);
    return (
      String(await videosOf(`Hi all, as promised\n${one}\n${two}\nThanks!`)) === String([A, C])
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
  t.strictSame(await videosOf(`_${link(A)}_ and youtu.be/${B},www.youtube.com/watch?v=${C}`), [
    A,
    B,
    C,
  ]);
});

t.test("a mail's other links are listed, and a damaged one is refused", async (t) => {
  const mail = (video) =>
    [
      'Hello,',
      '',
      `it is "live: ${video}`,
      'SPRING20off',
      '--',
      'https://example.com | youtube.com/@example',
    ].join('\r\n');
  t.strictSame(await videosOf(mail(link(A))), [A]);
  t.strictSame(
    (await send(mail(link(A)))).skipped.map(({ row }) => row),
    [1, 4, 5, 6],
  );
  t.match(await refusal(send(mail(`${link(A)} ${link('4lB5EKS5Uk')}`))), { errors: [{ row: 3 }] });
  const chat = `[10:42, 03/12/2026] Bo: ${link(A)}\n[10:43, 03/12/2026] Ada: thanks`;
  t.strictSame(
    [await videosOf(chat), isJson(Buffer.from(chat)), isJson(Buffer.from('[1.5, 2] '))],
    [[A], false, false],
  );
});

t.test(
  'a list may mix links and ids, but in a cell an id beside a link is only warned of',
  async (t) => {
    t.strictSame(await videosOf(`Videos\n${link(A)}\n${B}`), [A, B]);
    const result = await send(['Video,Fee', `${link(A)} ${C},5`]);
    t.strictSame([result.videos, warned(result)], [[A], ['doubtful_row 2']]);
    t.throws(() => typedVideos(`${A}\n4lB5EKS5Uk`), /ten characters/);
  },
);

t.test('a mail with commas is no table, and a list with a remark keeps its ids', async (t) => {
  const [a, b] = [A, B].map(link);
  for (const text of [
    `Hi Sam,\nAda, ${a}\nBo, ${b}\nThanks, Jo`,
    `${a}, thanks\nand also, ${b}`,
    `${a} (Ada)\n${B}`,
    `watch...youtu.be/${A} and ${b}`,
    `${a}/${b}`,
    `${a}/youtu.be/${B}`,
  ])
    t.strictSame(await videosOf(text), [A, B], text);
  t.strictSame(warned(await send(`Both are up: ${a}, ${B}`)), ['doubtful_row 1']);
  t.throws(() => typedVideos(`${a}, ${B}`), /beside a link/);
  t.throws(() => typedVideos(`${a}\nChristopher`), /looks like a word/);
});

t.test('a form reads a number as a sheet does', async (t) => {
  const amount = (text) => typedNumber(text, { kind: 'amount', role: 'fee', currency: 'EUR' });
  t.strictSame(['12,50', '100k', '1.250,50 €', '-', '1.500', '-20'].map(amount), [
    [12.5],
    [100_000],
    [1250.5],
    [],
    [1500, 1.5],
    [-20],
  ]);
  t.strictSame(typedNumber('100.000', { kind: 'count' }), [100_000]);
  t.throws(() => amount('$5'), /not in EUR/);
  t.throws(() => amount('lots'), /not an amount/);
});

t.test('a name in any script gives an id', async (t) => {
  t.strictSame(['Zoë 🔥', 'Мара Квилл', '하늘상자', '山田 太郎', 'Ελένη', '🔥'].map(slugOf), [
    'zoe',
    'mara-kvill',
    'haneulsangja',
    'shan-tian-tai-lang',
    'eleni',
    '',
  ]);
});
