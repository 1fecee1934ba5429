import t from 'tap';
import { textOf } from '../dashboard/support.js';
import { startSimulation } from '../support/simulation.js';
import { A, B, link, resend, send, xlsx } from './support.js';

const [a, b] = [A, B].map(link);
const fieldsOf = ({ deals }) => deals.map(({ fields }) => fields);
const SHEET = `Creator,Video,Fee,Agent,Notes,Views\nAda,${a},$500,Zoë Quill,"=Two\nlines",900\nBo,${b},$900,Kit Marsh,,400`;

t.test(
  'each column with no role is kept as it is shown, but for counts and row numbers',
  async (t) => {
    const book = xlsx({
      S: [
        ['#', 'Deal ID', 'Video', 'Fee', 'Brief', 'Signed', 'Subscribers', 'Brief'],
        [
          1,
          'x',
          a,
          5,
          { value: 'Doc', link: 'https://docs.example/1' },
          { value: 46_370, format: 'd/m/yy' },
          9000,
          'One',
        ],
        [2, 'x', b, null, null, null, 9000, 'Two'],
      ],
    });
    t.strictSame(fieldsOf(await send(book)), [
      { Brief: 'Doc (https://docs.example/1)', Signed: '2026-12-14', 'Brief (H)': 'One; Two' },
    ]);
    const odd = await send([
      'Creator,Video,Fee,__proto__,constructor,Comments',
      `Ada,${a},5,x,y,Went well`,
    ]);
    t.strictSame(fieldsOf(odd), [
      { '__proto__ (D)': 'x', constructor: 'y', Comments: 'Went well' },
    ]);
  },
);

t.test('what does not fit is listed', async (t) => {
  const headings = Array.from({ length: 31 }, (_, place) => `Detail ${place}`);
  const result = await send([
    `Creator,Video,Fee,${headings}`,
    `Ada,${a},5,${'x'.repeat(501)}${',y'.repeat(30)}`,
  ]);
  const [fields] = fieldsOf(result);
  t.strictSame([Object.keys(fields).length, fields['Detail 0'].length], [30, 500]);
  t.match(result.unused, [
    { row: 2, reason: /cut after 500/ },
    { row: 2, reason: /"Detail 30".*not kept/ },
  ]);
});

t.test('a blank cell clears a field, and one with no column stays', async (t) => {
  const stored = await send(SHEET);
  const later = await resend(stored, [
    'Creator,Video,Fee,AGENT',
    `Ada,${a},$500,`,
    `Bo,${b},$900,Jo`,
  ]);
  t.strictSame(fieldsOf(later), [{ Notes: '=Two\nlines' }, { AGENT: 'Jo' }]);
});

t.test('fields are patched one by one, and an old sheet does not undo that unasked', async (t) => {
  const { api } = await startSimulation(t);
  await api.put('/collections/a?accept=columns', SHEET);
  const patch = (fields) => api.patch('/collections/a/deals/ada', { fields });
  await patch({ Agent: 'Jo', Notes: null, 'A/B': ' Test ' });
  const stored = async () => (await api.get('/collections/a/deals/ada')).body.fields;
  t.strictSame(await stored(), { 'A/B': 'Test', Agent: 'Jo' });
  t.match((await api.put('/collections/a', SHEET)).body.questions, [
    { code: 'undoes_correction', detail: /Agent.*Jo.*Zoë/ },
  ]);
  await api.put('/collections/a?keepDeals=ada', SHEET);
  t.strictSame(await stored(), { 'A/B': 'Test', Agent: 'Jo' });

  const many = Object.fromEntries(Array.from({ length: 29 }, (_, place) => [`H${place}`, 'x']));
  for (const fields of [
    many,
    { Agent: 'x'.repeat(501) },
    { Agent: 5 },
    { ' ': 'x' },
    { Agent: '\0' },
  ])
    t.equal((await patch(fields)).status, 400);
});

t.test(
  'they are the team’s alone: shown, searched and exported, and never without costs',
  async (t) => {
    const { api } = await startSimulation(t);
    const made = await api.put('/collections/a?accept=columns', SHEET);
    const text = async (path) => (await api.get(path)).body;
    t.match(await text('/campaigns/a/deals/ada/statement'), 'Zoë Quill');
    const linksTo = async (deal, words) =>
      (await text(`/campaigns/a/deals?q=${words}`)).split(`/deals/${deal}/statement`).length;
    t.ok((await linksTo('ada', 'zoe+QUILL')) > (await linksTo('ada', 'marsh')));
    t.ok((await linksTo('bo', 'marsh')) > (await linksTo('bo', 'zoe+QUILL')));
    t.match(await text('/campaigns?q=marsh'), 'href="/campaigns/a');

    for (const format of ['csv', 'xlsx']) {
      const file = (await api.get(`/collections/a/report.${format}`)).bytes;
      t.strictSame(
        fieldsOf((await api.put(`/collections/${format}`, file)).body),
        fieldsOf(made.body),
        format,
      );
    }
    t.match(
      await text('/collections/a/report.csv'),
      /,Field: Agent,Field: Notes\r\n.*,Zoë Quill,"'=Two/,
    );
    const plain = await text('/collections/a/report.csv?costs=false');
    t.notMatch(plain, /Quill|Field/);
    t.strictSame(fieldsOf((await api.put('/collections/a', plain)).body), fieldsOf(made.body));

    for (const frozen of [false, true]) {
      const { url } = (await api.post('/collections/a/shares', { showCosts: true, frozen })).body;
      const { pathname } = new URL(url);
      for (const path of [pathname, `${pathname}/report.csv`])
        t.match(await text(path), /^(?![^]*(?:Quill|Agent))[^]*Ada/);
      const shown = async (query) => textOf(await text(pathname + query));
      for (const words of ['quill', 'nothing'])
        t.equal(await shown(`?q=${words}`), await shown(''), 'nor does a search give them away');
    }
  },
);
