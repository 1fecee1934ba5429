import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import {
  findInDescription,
  identifiesSponsor,
} from '../../src/deals/watching/descriptions/search.js';

const LINK = 'https://kettle.example/moon';
const TRACKED = `${LINK}?ref=ada&utm_source=yt`;
const PRESENT = Symbol('present');
const ABSENT = null;

/** Each one-line description is PRESENT, ABSENT, or a near miss with the given clause. */
function judge(t, requirement, expected, descriptions) {
  for (const description of descriptions) {
    t.strictSame(
      findInDescription(description, requirement),
      expected === PRESENT
        ? { status: 'present', line: description, nearMiss: null }
        : { status: 'missing', line: expected && description, nearMiss: expected },
      `${requirement} in ${description}`,
    );
  }
}

t.test(
  'a link or a code identifies a sponsor, and what any sponsor may ask for does not',
  async (t) => {
    const links = [LINK, ' kettle.example ', 'HTTP://Kettle.Com', 'чайник.рф/луна'];
    for (const text of [...links, 'MOON15', 'MOON.15', 'ADA', 'Use code MOON15', '#ad 15OFF'])
      t.ok(identifiesSponsor(text), text);
    const tags = ['#ad', '＃ＰＲ', '#광고', '#विज्ञापन', '#ad #sponsored', '#ad,#moon15', '(#ad)'];
    const words = [
      'Kettle',
      'SPONSORED',
      '[WERBUNG]',
      'Publicité',
      'Paid partnership',
      'Get 20% off',
      '',
    ];
    for (const text of [...tags, ...words]) t.notOk(identifiesSponsor(text), text);
  },
);

t.test('a link is present however it is spelt or surrounded', async (t) => {
  judge(t, LINK, PRESENT, [
    'kettle.example/moon',
    'HTTP://WWW.Kettle.Example/moon/',
    'https://kettle.example:443/m%6Fon',
    `${LINK}?si=1#top`,
    `Buy it (here: ${LINK}).`,
    `[Kettle](${LINK})`,
    `“${LINK}”, <b>`,
    `*${LINK}*`,
    `_Buy at ${LINK}_`,
    '_kettle.example/moon_',
    `Kettle.${LINK}...`,
    '▶️kettle.example/moon👈',
    `\u202a${LINK}\u202c\u200b`,
    `詳しくは${LINK}をご覧ください。`,
    '请访问kettle.example/moon（官网）',
    `${LINK}(광고)`,
    `https://other.example/aと${LINK}`,
    `${LINK}2 ${LINK.toUpperCase()} ${LINK}`,
  ]);
  judge(t, 'kettle.example', PRESENT, ['At Kettle.example!', 'https://kettle.example/?a=1']);
  judge(t, `${LINK}_(red)`, PRESENT, [`(${LINK}_(red))`]);
  judge(t, `${LINK}-`, PRESENT, [`- ${LINK}-`]);
});

t.test('a link to another host or page is absent', async (t) => {
  judge(t, LINK, ABSENT, [
    '',
    ...['2', '-deals', '_', '.html', 'é', 'ы', '%20', ',x', '\u200b2'].map((end) => LINK + end),
    ...['my', 'my-', 'my_', 'shop.', 'é', 'ada@', 'my\u200b'].map((s) => `${s}kettle.example/moon`),
    'https://偽kettle.example/moon',
    'https://kettle.example.org/moon',
    'https://kettle.example@other.example/moon',
    'https://kettle.example:8443/moon',
    'https://kеttle.example/moon',
    'https://kettle.example/moo',
    'https://kettle.example/ moon',
    'https://other.example/?u=kettle.example/moon2',
    'https://youtu.be/a1B2c3D4e5F https://instagram.com/Ada99',
  ]);
  judge(t, 'kettle.example', ABSENT, ['ada@kettle.example', 'kettle.examples']);
  judge(t, `${LINK}/a`, ABSENT, [`${LINK}%2Fa`]);
});

t.test('a link that nearly matches says how', async (t) => {
  judge(t, LINK, 'its letter case differs', ['kettle.example/Moon']);
  judge(t, LINK, 'it leads to another page', [`${LINK}/deals`, `${LINK}/セール`]);
  judge(t, LINK, 'it is cut off', ['https://www.kettle.example/mo…', 'https://kettle.ex...']);
  judge(t, LINK, 'an invisible character breaks it', ['https://kettle.example/mo\u200bon']);
  judge(t, LINK, 'a short link may lead to it', ['bit.ly/kettle', 'https://k.example/7Gq2']);
  judge(t, LINK, 'it is inside another link', [
    `https://www.youtube.com/redirect?q=${encodeURIComponent(LINK)}&v=1`,
    `https://archive.example/2026/${LINK}`,
    'other.example/?to=www.kettle.example/moon',
    'ftp://kettle.example/moon',
  ]);
  t.match(findInDescription('bit.ly/kettle\nkettle.example/MOON', LINK), {
    line: 'kettle.example/MOON',
  });
});

t.test('required parameters and fragments must be there, in any order', async (t) => {
  judge(t, TRACKED, PRESENT, [
    `${LINK}/?utm_source=yt&x=1&ref=ada.`,
    `${LINK}?ref=%61da&amp;utm_source=yt#buy`,
  ]);
  judge(t, TRACKED, 'its tracking parameter ref is missing', [
    `${LINK}?utm_source=yt&xref=ada`,
    `${LINK}#?ref=ada&utm_source=yt`,
  ]);
  judge(t, TRACKED, 'its tracking parameter ref has another value', [
    `${LINK}?ref=adam&utm_source=yt`,
    `${LINK}?ref=ADA&utm_source=yt`,
    `${TRACKED}&ref=bo`,
  ]);
  judge(t, `${LINK}#ada`, PRESENT, [`${LINK}?a=1#ada`]);
  judge(t, `${LINK}#ada`, 'its part after # is missing or differs', [LINK, `${LINK}#adam`]);
});

t.test('an international link matches in either spelling', async (t) => {
  for (const forms of [
    ['https://bücher.example/café', 'xn--bcher-kva.example/caf%c3%a9', 'BÜCHER.example/café'],
    ['https://例え.jp/2026年', '例え.jp/2026年', 'https://xn--r8jz45g.jp/2026%E5%B9%B4'],
    ['https://kettle.example/やかん', 'https://kettle.example/%E3%82%84%E3%81%8B%E3%82%93'],
  ]) {
    for (const form of forms) judge(t, form, PRESENT, forms);
  }
  judge(t, 'https://bücher.example/a', ABSENT, ['https://bucher.example/a']);
});

t.test('a code is a whole word, in any case or width', async (t) => {
  judge(t, 'MOON15', PRESENT, [
    'code=moon15!',
    '_MOON15_',
    'Use MOON15.Enjoy',
    '❤️MOON15™',
    'İyi fiyat: ＭＯＯＮ１５',
    '𝐌𝐎𝐎𝐍𝟏𝟓',
    '输入MOON15即可',
    'クーポンMOON15で',
    `${LINK}/MOON15 MOON150 MOON15`,
  ]);
  judge(t, 'MOON15', ABSENT, [
    ...['0', 'X', 'é', '-VIP', '_2', '.5', '\u200b0'].map((end) => `MOON15${end}`),
    ...['X', '2', 'Ж', 'NEW-', 'NEW_'].map((start) => `${start}MOON15`),
    'MOON 15',
  ]);
  judge(t, 'MOON15', 'the code is only inside a link', [
    `${LINK}?code=MOON15`,
    'kettle.store/moon15',
    'moon15.store',
    'moon15@kettle.example',
  ]);
  judge(t, 'MOON15', 'the code is only in a hashtag or a handle', ['#moon15', '@Moon15']);
  judge(t, '달빛15', ABSENT, ['보름달빛15']);
  judge(t, 'ケトル', ABSENT, ['ケトルベル']);
  judge(t, 'İNDİRİM', PRESENT, ['indirim']);
  judge(t, ' \u200b', ABSENT, ['any text']);
});

t.test('a phrase matches whatever its spacing and quotes', async (t) => {
  judge(t, "Ada's pick (15% off)", PRESENT, ['ADA’S\u00a0pick \t(15% off)!']);
  judge(t, '15% off', ABSENT, ['115% off', '0.15% off', '15% offer']);
  judge(t, 'Buy at kettle.example', PRESENT, ['Buy at kettle.example.']);
  judge(t, 'Buy at kettle.example', 'the code is only inside a link', [
    'Buy at kettle.example.org',
  ]);
});

t.test('a hashtag is the whole tag', async (t) => {
  judge(t, '#ad', PRESENT, ['(#Ad)', '#tea#ad#kettle', '_#ad_', '紹介します＃ａｄ。', '#ad❤️']);
  judge(t, '#ad', ABSENT, ['#adventure', '#ad_', '#ad2', '#ad-free', '#ad動画', 'ad', '# ad']);
  judge(t, '#ad', 'the hashtag is only inside a link', ['kettle.example/#ad', `${LINK}#ad`]);
  judge(t, '#ad', 'it is joined to the word before it', ['kettle#ad']);
});

t.test('the line is the one that matches, as written and fit to store', async (t) => {
  const lineOf = (description) => findInDescription(description, 'moon15').line;
  t.equal(lineOf('MOON150\r\n\r\n Code:  ＭＯＯＮ15\r\nBye'), ' Code:  ＭＯＯＮ15');
  t.equal(lineOf('a\0b \ud83d MOON15'), 'a\ufffdb \ufffd MOON15');
  for (const filler of ['a ', '😀', '\u200b', '𝐌', 'ﷺ', '   ', 'e\u0301', '각'.normalize('NFD')]) {
    for (const wanted of ['MOON15', LINK]) {
      const description = `${filler.repeat(700)} ${wanted} ${filler.repeat(700)}`;
      const { line } = findInDescription(description, wanted);
      t.ok(line.length <= 300 && line.length >= 298, `${line.length} characters`);
      t.ok(line.includes(wanted) && description.includes(line) && line.isWellFormed());
    }
  }
});

t.test('any text gets an answer whose line can be stored', async (t) => {
  const pieces = fc.constantFrom(LINK, 'MOON15', '#ad', '://', '\ud83d', ...'\0\n %.?=/(_@あ');
  const text = fc.array(pieces, { maxLength: 80, size: 'max' }).map((parts) => parts.join(''));
  const requirement = fc.oneof(fc.constantFrom(LINK, TRACKED, 'MOON15', '#ad'), text);
  const isStorable = fc.property(text, requirement, (description, wanted) => {
    const { status, line, nearMiss } = findInDescription(description, wanted);
    if (line === null) return status === 'missing' && nearMiss === null;
    const isClean = line.length <= 300 && line.isWellFormed() && !line.includes('\0');
    return isClean && (status === 'present') === (nearMiss === null);
  });
  t.doesNotThrow(() => fc.assert(isStorable, { seed: 1, numRuns: 2000 }));
});

t.test("a description of YouTube's full length is searched, however repetitive", async (t) => {
  const units = [...'a.-_(/% あ', 'a.', 'a-', '://', '\u0301\u0316', `${LINK}/`];
  for (const start of ['kettle ', 'https://kettle', `${LINK}?`]) {
    for (const unit of units) {
      const description = `${start}${unit.repeat(5000 / unit.length)}! x.y #ad MOON15 ${TRACKED}`;
      const found = [TRACKED, 'MOON15', '#ad'].map(
        (text) => findInDescription(description, text).status,
      );
      t.strictSame(found, ['present', 'present', 'present'], `${start}${unit}`);
    }
  }
});

const forms = new URL('../../../shared/inputs/descriptions.tsv', import.meta.url);
const skip = !existsSync(forms) && "the table of descriptions is not this project's to ship";

t.test('each form in the reference table gets its verdict', { skip }, async (t) => {
  const rows = readFileSync(forms, 'utf8').trimEnd().split('\n').slice(1);
  t.ok(rows.length > 0);
  for (const [description, wanted, result, why] of rows.map((row) => row.split('\t'))) {
    const { status, nearMiss } = findInDescription(description.replaceAll('\\n', '\n'), wanted);
    t.equal(status, result, why);
    if (/near miss|review/.test(why)) t.type(nearMiss, 'string', why);
  }
});
