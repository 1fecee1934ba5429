// Sheets in the forms that people send. Each is answered as a person would, and must then be right.
import t from 'tap';
import { fixture, readReadings, send } from './support.js';

const [ONE, TWO] = ['kettle0001A', 'kettle0002A'];

/** Gives each question its first answer. */
async function answering(read, name) {
  const file = fixture(`as-sent/${name}.csv`);
  const questions = await read(file, { strict: true }).then(
    () => [],
    (error) => error.extra.questions,
  );
  const answers = questions.map(({ answers: [{ parameter, value }] }) => [parameter, value]);
  const result = await read(file, { strict: true, ...Object.fromEntries(answers) });
  return { asked: questions.map(({ code }) => code), ...result };
}

const CAMPAIGNS = {
  'already-paid': [['columns'], [{ fee: 600, invoice: 'INV-12' }, { fee: 900 }]],
  'ask-booked': [[], [{ fee: 500 }, { fee: 700 }, { fee: 300 }]],
  'ask-metrics': [
    ['columns'],
    [{ fields: { 'Creator tier': 'micro' } }, { fields: { 'Creator tier': 'macro' } }],
  ],
  'ask-obvious-price': [
    [],
    [
      { fee: 1000, cpm: undefined },
      { fee: 2000, cpm: undefined },
    ],
  ],
  'ask-thousands': [[], [{ fee: 500_000 }, { fee: 300_000 }]],
  'booked-elsewhere': [
    ['columns', 'unread_column'],
    [
      { videos: [ONE], deliverables: undefined },
      { videos: [] },
      { instagram: 'uma.example', deliverables: [{ format: 'post' }] },
    ],
  ],
  'buddhist-year': [['unread_column'], [{ publishBy: undefined }, { publishBy: undefined }]],
  bundle: [
    [],
    [{ fee: 6700, videos: [ONE, 'instagram:Dd82-0TktaH', 'tiktok:7691667953079943891'] }],
  ],
  'channel-is-platform': [
    ['columns'],
    [
      { creator: 'Ines Varga' },
      { creator: 'Tomas Reel', deliverables: [{ format: 'post' }] },
      { creator: 'Uma Frost' },
    ],
  ],
  'cjk-headings': [
    ['columns'],
    [
      { creator: '한여름', fee: 700_000, fields: undefined },
      { creator: '서가을', fee: 1_500_000 },
    ],
  ],
  'code-cell': [[], [{ mustContain: ['INES15'] }, { mustContain: ['TOMAS10', 'REEL10'] }]],
  'links-are-channels': [
    [],
    [
      { channel: '@mock1', videos: [] },
      { channel: '@mock2', videos: [] },
    ],
  ],
  'local-amounts': [['currency'], [{ fee: 45_000 }, { fee: 150_000 }, { fee: 0 }]],
  'not-the-video': [
    ['columns'],
    [
      { videos: [], fee: 900 },
      { videos: [], fee: 800 },
    ],
  ],
  'worked-out-cpm': [
    ['columns'],
    [
      { fee: 40_000, cpm: undefined },
      { fee: 30_000, cpm: undefined },
    ],
  ],
};

t.test('each campaign has its deals', async (t) => {
  for (const [name, [questions, wanted]] of Object.entries(CAMPAIGNS)) {
    const { asked, deals } = await answering(send, name);
    const shown = deals.map((deal, place) =>
      Object.fromEntries(Object.keys(wanted[place] ?? {}).map((term) => [term, deal[term]])),
    );
    t.strictSame([asked, shown], [questions, wanted], name);
  }
  const { payments } = await answering(send, 'already-paid');
  t.strictSame(
    [...payments],
    [['ines-varga', { amount: 600, paidAt: '2026-12-01T00:00:00.000Z' }]],
  );
});

t.test('each list has its videos, and no deal', async (t) => {
  const lists = {
    'price-not-fee': [ONE, TWO],
    'studio-footer': [ONE, TWO],
    'short-heading': [ONE],
  };
  for (const [name, wanted] of Object.entries(lists)) {
    const { asked, videos, deals } = await answering(send, name);
    t.strictSame([asked, videos, deals], [['columns'], wanted, []], name);
  }
});

t.test('each sheet of readings has its times', async (t) => {
  const sheets = {
    'readings-dates': ['2026-12-14T14 9000', '2026-12-14T20 4000'],
    'readings-heading': ['2026-12-14T03 9000'],
    'readings-wide': ['2026-11-21T03 9000', '2026-12-14T03 15000'],
  };
  const points = ({ readings }) =>
    readings.map(({ at, views }) => `${new Date(at).toISOString().slice(0, 13)} ${views}`);
  for (const [name, wanted] of Object.entries(sheets))
    t.strictSame(points(await answering(readReadings, name)), wanted, name);

  for (const headings of [
    '2026-12-01,2026-12-14',
    'Views on 1 Dec 2026,Views on 14 Dec 2026',
    '12/1/2026,12/14/2026',
  ]) {
    const sheet = [`Video,${headings}`, `${ONE},100,250`, `${TWO},,40`];
    t.strictSame(
      points(await readReadings(sheet)),
      ['2026-12-01T00 100', '2026-12-14T00 250', '2026-12-14T00 40'],
      headings,
    );
  }
});
