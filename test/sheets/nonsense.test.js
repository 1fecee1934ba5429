import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import t from 'tap';
import { videoIds } from '../support/api.js';
import { link, send, xlsx } from './support.js';

const VIDEOS = videoIds(6, 'aB');
const NAMES = ['Ada Example', 'Bo Sample', 'Cy Madeup', 'Di Invented', 'Ed Notreal', 'Fay Fictive'];

/** Each documented heading, with its role and the range of its numbers. */
const COLUMNS = {
  Creator: ['creator'],
  Video: ['video'],
  Fee: ['fee', 100, 4000],
  'CPM paid on top of fee': ['cpm', 10, 60],
  Cap: ['cap', 5000, 90_000],
  'Guaranteed views': ['guaranteedViews', 1000, 900_000],
  'Window days': ['windowDays', 20, 90],
};
const NUMERIC = Object.entries(COLUMNS).filter(([, [, least]]) => least);

/** None of these is in the docs. */
const SYNONYMS =
  `Talent, Name, Channel, Post link, Example video, Price, Honorar, Budget, Amount, Commercials, TKP, Ceiling,
  Min views, Window, Paid, Paid?, Payment date, Stage, Subscribers, Rate per video, Tiers, Add-ons, Invoice #, 광고비, Цена`.split(
    /,\s+/,
  );

const nonsense = fc.oneof(
  ...['bcdfghjklmnpqrstvwxz', 'бвгджзклмнпрстфх', '가나다라마바사'].map((letters) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 5, maxLength: 9 }),
  ),
);

const sheets = fc.record({
  headings: fc.subarray(Object.keys(COLUMNS).slice(3)).chain((more) => {
    const all = ['Creator', 'Video', 'Fee', ...more];
    return fc.shuffledSubarray(all, { minLength: all.length });
  }),
  rows: fc.array(
    fc.record({
      isBooked: fc.boolean(),
      ...Object.fromEntries(
        NUMERIC.map(([heading, [, min, max]]) => [heading, fc.integer({ min, max })]),
      ),
    }),
    { minLength: 1, maxLength: 6 },
  ),
  words: fc.uniqueArray(fc.oneof(nonsense, fc.constantFrom(...SYNONYMS)), {
    minLength: 7,
    maxLength: 7,
  }),
  replaced: fc.array(fc.boolean(), { minLength: 7, maxLength: 7 }),
  format: fc.constantFrom('plain', 'dollars', 'workbook'),
});

function make({ headings, rows, words, replaced, format }) {
  const deals = rows.map((row, n) => ({
    ...row,
    Creator: NAMES[n],
    Video: row.isBooked ? 'TBD' : link(VIDEOS[n]),
  }));
  const cellOf = (deal, heading) =>
    format === 'dollars' && ['Fee', 'Cap'].includes(heading)
      ? `$${deal[heading].toLocaleString('en')}`
      : deal[heading];
  const grid = [
    // At least the first is replaced.
    headings.map((heading, place) => (place === 0 || replaced[place] ? words[place] : heading)),
    ...deals.map((deal) => headings.map((heading) => cellOf(deal, heading))),
  ];
  return { deals, file: format === 'workbook' ? xlsx({ S: grid }) : stringify(grid) };
}

t.test(
  'under other headings, a sheet with prices is never stored unasked, and is asked about once',
  async (t) => {
    let asked = 0;
    const property = fc.asyncProperty(sheets, async (sheet) => {
      const { deals, file } = make(sheet);
      const mappings = new Map();
      const refusal = await send(file, { strict: true, mappings }).then(
        () => Promise.reject(new Error('It was stored.')),
        (error) => error.toJSON(),
      );
      const aboutColumns = (refusal.questions ?? []).filter(({ code }) =>
        /olumn|heading/.test(code),
      );
      if (aboutColumns.length > 1) return false;
      asked += aboutColumns.length;

      const roles = sheet.headings.map((heading, place) => [
        `${COLUMNS[heading][0]}Column`,
        'ABCDEFG'[place],
      ]);
      const answered = await send(file, {
        strict: true,
        mappings,
        cpm: sheet.headings.includes('CPM paid on top of fee') ? 'rate' : undefined,
        ...Object.fromEntries(roles),
      });
      const second = await send(file, { strict: true, mappings });
      return [answered, second].every((result) =>
        NUMERIC.filter(([heading]) => sheet.headings.includes(heading)).every(
          ([heading, [role]]) =>
            String(result.deals.map((deal) => deal[role])) ===
            String(deals.map((deal) => deal[heading])),
        ),
      );
    });
    await fc.assert(property, { seed: 13, numRuns: 600 });
    t.ok(asked > 550, 'nearly all get the question, and the rest an error');
  },
);
