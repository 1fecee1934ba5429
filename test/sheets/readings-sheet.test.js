import t from 'tap';
import { A, C, fixture, link, refusal, warned, xlsx, readReadings } from './support.js';

const read = (lines, choices) => readReadings(Buffer.from(lines.join('\n')), choices);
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
    '2026-03-15|2026/3/15|20260315|15.03.2026|3/15/26|15-Mar-26|15th March 2026|Sun, Mar 15, 2026|46096|15Mar2026|2026年3月15日|2026. 3. 15.';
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
    'March 15, 2026 1:00 PM (GMT+1)',
    'Sun Mar 15 2026 09:00:00 GMT-0300 (Brasilia Standard Time)',
  ];
  for (const date of moments) t.strictSame(await times([date]), ['2026-03-15T12:00:00.000Z'], date);
});

t.test('an hour that no clock has is refused', async (t) => {
  for (const time of ['13:00 am', '99:00 pm'])
    t.match(JSON.stringify(await refusal(times([`2026-03-15 ${time}`]))), 'is not a date', time);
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
  t.match(isoTimes(await readReadings(book, { timezone: 'UTC-5' })), [/03-15T17:00/]);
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

const daily = (views) => [
  'Video,Date,Views',
  ...views.map((count, day) => `${A},2026-03-0${day + 1},${count}`),
];
const points = ({ readings }) =>
  readings.map(({ at, views }) => `${new Date(at).toISOString().slice(5, 13)} ${views}`);

t.test('a series that keeps falling is asked about, and one that dips is not', async (t) => {
  for (const views of [
    [5000, 3000],
    [1000, 960, 930, 900],
    [10, 50, 40, 300, 200],
  ])
    t.match(
      await refusal(read(daily(views))),
      { parameter: 'series', detail: /fall from/ },
      String(views),
    );
  for (const views of [
    [900, 899],
    [100, 900, 850, 1000],
    [100, 900, 899, 1000, 998],
  ])
    t.equal((await read(daily(views))).readings.length, views.length);
  t.strictSame(points(await read(daily([50, 30]), { series: 'totals' })), [
    '03-01T00 50',
    '03-02T00 30',
  ]);
});

t.test("gains are added up, each day's total standing at its end", async (t) => {
  const [head, ...rows] = daily([50, 30, 0]);
  const sheet = [head, ...rows.toReversed(), `${A},2026-03-02,5`];
  t.strictSame(points(await read(sheet, { series: 'gained' })), [
    '03-02T08 50',
    '03-03T08 85',
    '03-04T08 85',
  ]);
  const spring = ['Video,Date,Views', `${A},2026-03-07,1`, `${A},2026-03-08,2`];
  const pacific = await read(spring, { series: 'gained', timezone: 'America/Los_Angeles' });
  t.strictSame([points(pacific), warned(pacific)], [['03-08T08 1', '03-09T07 3'], []]);

  t.strictSame(warned(await read([...daily([5, 4]), `${A},2026-03-05,1`], { series: 'gained' })), [
    'missing_days 4',
  ]);
  const weekly = ['Video,Date,Views', ...['01', '08', '15'].map((day) => `${A},2026-03-${day},5`)];
  t.match(await refusal(read(weekly, { series: 'gained' })), { detail: /export them daily/ });
});

t.test("Studio's chart is read in any language, and never as totals unasked", async (t) => {
  const chart = (headings, published) => [
    headings,
    ...[1, 2].map((day) => `2026-03-0${day},${C},Title,"${published}",300,${day}00`),
  ];
  for (const [headings, published] of [
    ['Date,Content,Video title,Video publish time,Duration,Views', 'Mar 1, 2026'],
    [
      'Дата,Контент,Название видео,Время публикации видео,Продолжительность,Просмотры',
      '1 мар. 2026 г.',
    ],
    ['日付,コンテンツ,動画のタイトル,動画公開時刻,長さ,視聴回数', '2026/03/01'],
    ['Tarehe,Maudhui,Jina la video,Wakati wa kuchapisha,Muda,Mara ambazo imetazamwa', '1 Mac 2026'],
  ]) {
    t.match(await refusal(read(chart(headings, published))), { parameter: 'series' }, headings);
    const result = await read(chart(headings, published), { accept: 'columns', series: 'gained' });
    t.strictSame([points(result), warned(result)], [['03-02T08 100', '03-03T08 300'], []]);
  }
  const late = chart('Date,Content,Video title,Video publish time,Duration,Views', 'Feb 20, 2026');
  t.match((await read(late, { series: 'gained' })).warnings, [
    { code: 'starts_late', detail: /publication on 20 Feb 2026/ },
  ]);
  t.strictSame(warned(await read(late, { series: 'gained', accept: 'starts_late' })), []);
});

t.test('impressions are not views, and a date is found under an odd heading', async (t) => {
  t.match(await refusal(read(['Date,Video,Impressions', `2026-03-01,${A},9`])), {
    parameter: 'viewsColumn',
  });
  t.equal(
    (await read(['Date,Video,Impressions,Views', `2026-03-01,${A},9,2`])).readings[0].views,
    2,
  );
  t.match(await refusal(read(['Video,Erschienen,Views', `${A},2026-03-01,9`], { strict: true })), {
    options: ['columns'],
  });
  for (const name of ['readings-soft-hyphens.csv', 'readings-date-heading.csv'])
    t.has((await readReadings(fixture(`misread/${name}`))).readings, [{ views: 900 }], name);
});

t.test('gains are asked about after one fall that lasts, and each day counts once', async (t) => {
  const byDay = (views) => [
    'Video,Date,Views,Likes',
    ...views.map((count, day) => `${A},2026-03-0${day + 1},${count},1`),
  ];
  for (const views of [
    [3000, 5000, 9000, 400],
    [9000, 0, 0, 0, 0],
  ])
    t.match(await refusal(read(byDay(views))), { parameter: 'series' });
  t.equal((await read(byDay([3000, 5000, 0, 9000]))).readings.length, 4, 'a slip in totals');

  const gained = { series: 'gained' };
  t.strictSame(warned(await read([...byDay([5, 4]), `${A},2026-03-02,4,1`], gained)), [
    'repeated_days 4',
  ]);
  t.strictSame(warned(await read(byDay([5, '', 4]), gained)), ['missing_days 3']);
  t.strictSame(
    await times(['2026-03-01T00:00:00Z'], { ...gained, timezone: 'America/Los_Angeles' }),
    ['2026-03-02T08:00:00.000Z'],
  );
});

t.test("the day of publication does not pass for a reading's date", async (t) => {
  const table = [fixture('misread/studio-table.csv')];
  t.strictSame(warned(await read(table, { atColumn: 'C', accept: 'columns' })), [
    'publication_date C',
  ]);
});

t.test(
  'of several readings in a row, each keeps its own date when another is dropped',
  async (t) => {
    const sheet = [
      'video,views_7d,taken_7d,views_30d,taken_30d',
      `${A},90,2026-11-21,150,2026-12-14`,
    ];
    for (const choices of [{ viewsColumn: 'D' }, { ignoreColumns: 'B' }])
      t.match((await readReadings(sheet, { ...choices, series: 'totals' })).readings, {
        length: 1,
        0: { views: 150, at: Date.parse('2026-12-14') },
      });
  },
);

t.test('a title or an id beside the link is no second column of videos', async (t) => {
  const sheet = [
    'Video,Video ID,Link,Date,Views',
    `Unboxing,${A},https://youtu.be/${A},2026-12-14,5`,
  ];
  t.match((await readReadings(sheet, { strict: true })).readings, [{ video: A, views: 5 }]);
});
