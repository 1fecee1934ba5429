import { setFlagsFromString } from 'node:v8';
import { Zip, ZipDeflate, strToU8, zipSync } from 'fflate';
import t from 'tap';
import { MAX_UNPACKED_MB } from '../../src/sheets/formats/xlsx-parts.js';
import { A, B, C, link, refusal, send, xlsx } from './support.js';

t.test('links are found behind text and in HYPERLINK formulas', async (t) => {
  const rows = [
    ['Post', 'Key'],
    [{ value: 'Watch', link: link(A) }],
    [{ value: 'Watch', formula: `HYPERLINK("${link(B)}","Watch")` }],
    [{ formula: 'HYPERLINK("https://youtu.be/"&B4)' }, C],
  ];
  t.strictSame((await send(xlsx({ One: rows }))).videos, [A, B, C]);
});

t.test('a cell that shows one video and links to another is an error', async (t) => {
  const file = xlsx({ One: [['Video'], [{ value: link(A), link: link(B) }]] });
  t.match(await refusal(send(file)), { errors: [{ row: 2, reason: /but links to/ }] });
});

t.test('number formats give the currency and the dates', async (t) => {
  const rows = (serial) => [
    ['Video', 'Fee', 'Window start'],
    [
      A,
      { value: 1.1 * 3, format: '#,##0.00\\ [$€-407]' },
      { value: serial, format: 'dd/mm/yy hh:mm' },
    ],
    [B, { value: 1.125, format: '_("€"* #,##0.00_);_("€"* \\(#,##0.00\\)' }],
  ];
  for (const file of [
    xlsx({ One: rows(46_082.5) }),
    xlsx({ One: rows(44_620.5) }, { date1904: true }),
  ]) {
    const { currency, deals } = await send(file);
    t.strictSame([currency, deals[0].fee, deals[1].fee], ['EUR', 3.3, 1.125]);
    t.strictSame(deals[0].startsAt, { [A]: '2026-03-01T12:00:00.000Z' });
  }
});

t.test('a date, a percentage or a formula that never ran is not a fee', async (t) => {
  for (const cell of [
    { value: 46_082, format: 'd-mmm' },
    { value: 0.1, format: '0%' },
    { formula: 'C2*2' },
  ]) {
    t.match(
      await refusal(
        send(
          xlsx({
            One: [
              ['Video', 'Fee'],
              [A, cell],
            ],
          }),
        ),
      ),
      { errors: [{ row: 2 }] },
    );
  }
});

t.test('a merged fee is paid once, and a merged name holds for each row', async (t) => {
  const rows = [['Title'], ['Creator', 'Video', 'Fee'], ['Ada', A, 800], [null, B], [null, C, 50]];
  const { deals } = await send(xlsx({ One: { rows, merges: ['A1:C1', 'A3:A5', 'C3:C4'] } }));
  t.strictSame(deals, [
    { id: 'ada', videos: [A, B], creator: 'Ada', fee: 800 },
    { id: 'ada-2', videos: [C], creator: 'Ada', fee: 50 },
  ]);
});

t.test('the worksheet with videos is read, and two such are asked about', async (t) => {
  const one = xlsx({
    Notes: [['Read me']],
    Old: { rows: [[link(C)]], hidden: true },
    May: [[link(A)]],
  });
  t.has(await send(one), { sheet: 'May', videos: [A] });

  const two = xlsx({ May: [[link(A)]], June: [[link(B)]] });
  t.match(await refusal(send(two)), { parameter: 'sheet', options: ['May', 'June'] });
  t.match(await refusal(send(two, { sheet: 'July' })), { parameter: 'sheet' });
  const { videos, choices: remembered } = await send(two, { sheet: '2' });
  t.strictSame([videos, (await send(two, { remembered })).videos], [[B], [B]]);
  t.strictSame((await send(one, { remembered })).videos, [A]);
});

t.test('a file that unpacks past the limit is refused, though it declares no size', async (t) => {
  // The tests run without the optimiser, and this would take ten times as long.
  setFlagsFromString('--opt');
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const megabyte = new Uint8Array(2 ** 20).fill(32);
  const part = new ZipDeflate('xl/worksheets/sheet1.xml', { level: 1 });
  zip.add(part);
  for (let count = 0; count <= MAX_UNPACKED_MB; count++)
    part.push(megabyte, count === MAX_UNPACKED_MB);
  zip.end();
  t.match(await refusal(send(Buffer.concat(chunks))), {
    code: 'too_large',
    detail: /128 MB once unpacked/,
  });
});

t.test('a damaged or outsized workbook is refused with the cause', async (t) => {
  const good = xlsx({ One: [[link(A)]] });
  const withSheet = (xml) => xlsx({ One: [] }, { parts: { 'xl/worksheets/s0.xml': xml } });
  const cases = [
    [good.subarray(0, 150), /damaged|cut short/],
    [zipSync({ 'word/document.xml': strToU8('<a/>') }), /not an XLSX workbook/],
    [withSheet('<worksheet><row>'), /damaged/],
    [withSheet('<a>'.repeat(1000)), /nested too deeply/],
    [withSheet(`<a>${'x'.repeat(3e6)}</a>`), /million characters/],
    [withSheet('<a><row><c r="XFD1"><v>1</v></c></row></a>'), /702 columns/],
    [xlsx({ One: { rows: [[link(A)]], merges: Array(9).fill('B1:B1048576') } }), /3,000,000 cells/],
  ];
  for (const [file, detail] of cases)
    t.match(await refusal(send(file)), { detail }, String(detail));
});
