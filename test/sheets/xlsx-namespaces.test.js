import { strToU8, unzipSync, zipSync } from 'fflate';
import t from 'tap';
import { dateReader } from '../../src/sheets/cells/dates.js';
import { openXlsx } from '../../src/sheets/formats/xlsx.js';
import { fixture, xlsx } from './support.js';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const COMPATIBILITY = 'http://schemas.openxmlformats.org/markup-compatibility/2006';
const NAMESPACES = `xmlns="${MAIN}" xmlns:o="urn:other" xmlns:mc="${COMPATIBILITY}"`;

const cellsOf = (file) =>
  openXlsx(file)[0]
    .read()
    .flatMap(({ cells }) => cells);
const withParts = (parts) => cellsOf(xlsx({ One: [] }, { parts }));
const worksheet = (xml) => ({
  'xl/worksheets/s0.xml': `<worksheet ${NAMESPACES}>${xml}</worksheet>`,
});

t.test("Excel's second workbookPr leaves the dates counted from 1904", async (t) => {
  const dates = cellsOf(fixture('misread/dates-1904.xlsx')).filter((cell) => cell?.date);
  t.strictSame(
    dates.map(({ text }) => text.slice(0, 10)),
    ['2027-03-01', '2026-12-20'],
  );
});

t.test('so does a date that has lost its format', async (t) => {
  const parts = unzipSync(fixture('misread/dates-1904.xlsx'));
  const path = Object.keys(parts).find((name) => /worksheets\/[^/]+\.xml$/.test(name));
  parts[path] = strToU8(`<worksheet ${NAMESPACES}><row><c><v>44924</v></c></row></worksheet>`);
  const cells = cellsOf(zipSync(parts));
  const read = dateReader({ entries: [], choices: {}, remembered: {} });
  t.equal(read(cells[0]).value, Date.parse('2026-12-30'));
});

t.test('an extension, or an element of another namespace, is no part of a cell', async (t) => {
  for (const foreign of [
    '<extLst><ext><v>9</v></ext></extLst>',
    '<o:v>9</o:v>',
    '<v xmlns="urn:other">9</v>',
    '<o:wrapper><v>9</v></o:wrapper>',
  ]) {
    const cells = withParts(worksheet(`<row><c><v>5</v>${foreign}</c></row>`));
    t.has(cells, [{ number: 5 }], foreign);
  }
});

t.test('the main namespace is known under any prefix', async (t) => {
  const xml = `<x:worksheet xmlns:x="${MAIN}"><x:row><c xmlns="${MAIN}"><x:v>5</x:v></c></x:row></x:worksheet>`;
  t.has(withParts({ 'xl/worksheets/s0.xml': xml }), [{ number: 5 }]);
});

t.test('a style that is written in two ways counts once, by its fallback', async (t) => {
  const styles = `<styleSheet ${NAMESPACES}><cellXfs>
    <mc:AlternateContent>
      <mc:Choice Requires="o"><xf numFmtId="14"/></mc:Choice>
      <mc:Fallback><xf numFmtId="0"/></mc:Fallback>
    </mc:AlternateContent>
    <xf numFmtId="9"/></cellXfs></styleSheet>`;
  const cells = withParts({
    ...worksheet('<row><c s="0"><v>5</v></c><c s="1"><v>0.5</v></c></row>'),
    'xl/styles.xml': styles,
  });
  t.has(cells, [{ text: '5' }, { text: '50%' }]);
});
