import t from 'tap';
import { readReadingsSheet } from '../../src/sheets/readings-sheet.js';
import { A, link, refusal, xlsx } from './support.js';

const read = (lines, choices) => readReadingsSheet(Buffer.from(lines.join('\n')), { choices });
const isoTimes = ({ readings }) => readings.map(({ at }) => new Date(at).toISOString());
const times = async (dates, choices) =>
  isoTimes(await read(['Video\tDate\tViews', ...dates.map((date) => `${A}\t${date}\t5`)], choices));

t.test('each row is a reading, and an unknown count is null', async (t) => {
  const { readings, report } = await read([
    'Link,Published,Date,Time,Views,Likes',
    `${link(A)},2026-01-01,2026-03-01,2:30 PM,"1,200",`,
    `${link(A)},2026-01-01,2026-03-02,,,`,
    'Total,,,,1200,',
  ]);
  t.strictSame(readings, [
    {
      row: 2,
      video: A,
      at: Date.parse('2026-03-01T14:30Z'),
      views: 1200,
      likes: null,
      comments: null,
    },
  ]);
  t.strictSame(
    report.skipped.map(({ code }) => code),
    ['no_counts', 'total'],
  );
});

t.test('dates are read in their usual spellings', async (t) => {
  const days =
    '2026-03-15|2026/3/15|20260315|15.03.2026|3/15/26|15-Mar-26|15th March 2026|Sun, Mar 15, 2026|46096';
  for (const date of days.split('|'))
    t.strictSame(await times([date]), ['2026-03-15T00:00:00.000Z'], date);
  const moments = [
    '2026-03-15T12:00:00Z',
    '2026-03-15T17:30:00+05:30',
    '2026-03-15 07:00:00 -0500',
    '2026-03-15T14:00:00+0200',
    '2026-03-15 12:00 UTC',
    '2026-03-15 13:00 Europe/Berlin',
    'March 15, 2026 at 12:00 pm',
    'Sun, 15 Mar 2026 12:00:00 GMT',
    '1773576000',
  ];
  for (const date of moments) t.strictSame(await times([date]), ['2026-03-15T12:00:00.000Z'], date);
});

t.test('01/02/2026 is settled by its column or a choice, never guessed', async (t) => {
  t.match(await refusal(times(['01/02/2026'])), { code: 'ambiguous_sheet', parameter: 'dates' });
  t.match(await refusal(times(['13/02/2026', '02/13/2026'])), { parameter: 'dates' });
  t.match(await times(['01/02/2026', '13/02/2026']), [/2026-02-01/, /2026-02-13/]);
  t.match(await times(['01/02/2026', '02/13/2026']), [/2026-01-02/, /2026-02-13/]);
  t.match(await times(['01/02/2026'], { dates: 'day-first' }), [/2026-02-01/]);
});

t.test('a chosen time zone applies to the times that name none', async (t) => {
  for (const timezone of ['Europe/Berlin', 'UTC+2', 'UTC 2', '+02:00']) {
    t.match(await times(['2026-07-01 12:00', '2026-07-01T12:00Z'], { timezone }), [
      /T10:00/,
      /T12:00/,
    ]);
  }
  t.match(await refusal(times(['2026-07-01'], { timezone: 'Mars/Base' })), {
    detail: /not a time zone/,
  });
  const book = xlsx({
    One: [
      ['Video', 'At', 'Views'],
      [A, { value: 46_096.5, format: 'm/d/yy h:mm' }, 5],
    ],
  });
  t.match(isoTimes(await readReadingsSheet(book, { choices: { timezone: 'UTC-5' } })), [
    /03-15T17:00/,
  ]);
});

t.test('every bad row is named', async (t) => {
  const rows = [
    `${A},2026-02-30,1`,
    `${A},2026-03-01,-1`,
    ',2026-03-01,1',
    `${A},,1`,
    `${A},2026-03-01 10:00 CST,1`,
  ];
  const { errors } = await refusal(read(['Video,Date,Views', ...rows]));
  t.strictSame(
    errors.map(({ row, column }) => column + row),
    ['B2', 'C3', 'A4', 'B5', 'B6'],
  );
  t.match(await refusal(read(['Video,Views', `${A},1`])), { detail: /\?atColumn=/ });
});
