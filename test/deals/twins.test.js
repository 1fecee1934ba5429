// One creator's booked deals with equal terms and no ids keep their payments, or the write is refused.
import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { matchQuestions } from '../../src/dashboard/views/match-choices.js';
import { startSimulation } from '../support/simulation.js';

const { api } = await startSimulation(t);
let campaigns = 0;

/** A campaign from a sheet. Each row is given as the cells after its creator, link and fee. */
async function startSheet(headings, ...first) {
  const path = `/collections/c${++campaigns}`;
  const put = (rows, query = '') =>
    api.put(
      `${path}?accept=columns${query}`,
      [`Creator,Link,Fee,${headings}`, ...rows.map((row) => `A,TBD,$1000,${row}`)].join('\n'),
    );
  await put(first);
  /** What is paid, by the value of a field or else by id. */
  async function paidBy(field) {
    const { items } = (await api.get(`${path}/deals`)).body;
    return Object.fromEntries(items.map((deal) => [deal.fields?.[field] ?? deal.id, deal.paid]));
  }
  return { path, put, paidBy, pay: () => api.put(`${path}/deals/a/payments/1`, { amount: 300 }) };
}

const ASKED = { status: 400, body: { code: 'invalid_sheet', parameter: 'match' } };

t.test('a sheet can be sorted, and its notes edited later', async (t) => {
  const { put, paidBy } = await startSheet('Month,Notes,Paid', 'Jan,call,$1000', 'Feb,,');
  for (const note of ['', 'brief sent']) {
    t.equal((await put([`Feb,${note},`, 'Jan,call,$1000'])).status, 200);
    t.strictSame(await paidBy('Month'), { Jan: 1000, Feb: 0 });
  }
  t.match(await put(['Jan,filmed,$1000', 'Feb,brief sent,']), ASKED, 'both at once');
});

t.test('a field that the sheet does not have stays with its deal', async (t) => {
  const { path, put, pay, paidBy } = await startSheet('Month', 'Jan', 'Feb');
  await pay();
  await api.patch(`${path}/deals/a`, { fields: { PO: '123' } });
  await put(['Feb', 'Jan']);
  t.strictSame(await paidBy('Month'), { Jan: 300, Feb: 0 });
  t.strictSame(await paidBy('PO'), { 123: 300, 'a-2': 0 });

  const plain = await startSheet('Paid', '$1000', '');
  await api.patch(`${plain.path}/deals/a`, { fields: { PO: '123' } });
  t.equal((await plain.put(['$1000', ''])).status, 200);
  t.strictSame(await plain.paidBy('PO'), { 123: 1000, 'a-2': 0 });
});

t.test('a row that says it is paid does not take its payment to another deal', async (t) => {
  const owners = await startSheet('Owner,Paid', 'Sam,$1000', 'Kim,');
  t.match(await owners.put(['Kim,$1000', 'Sam,']), ASKED);
  t.equal((await owners.put(['Kim,$1000', 'Sam,'], '&match=2:a,3:a-2')).status, 200);
  t.strictSame(await owners.paidBy('Owner'), { Kim: 1000, Sam: 0 });

  for (const unpaid of ['', '$0']) {
    const plain = await startSheet('Paid', '$1000', unpaid);
    t.match(await plain.put([unpaid, '$1000']), ASKED);
    for (const answer of ['&match=2:a-2,3:a', ''])
      t.equal((await plain.put([unpaid, '$1000'], answer)).status, 200);
    t.strictSame(await plain.paidBy(), { a: 1000, 'a-2': 0 });
  }
});

t.test('a row that is added above asks only about the paid deal', async (t) => {
  const { put, pay, paidBy } = await startSheet('Month', 'Jan', 'Feb', 'Mar');
  await pay();
  const rows = ['Dec', 'Jan', 'Feb', 'Mar'];
  t.match((await put(rows)).body.matches, { length: 2, 0: { row: 2 }, 1: { row: 3 } });
  t.equal((await put(rows, '&match=2:,3:a')).status, 200);
  t.equal((await put([...rows, 'Apr'])).status, 200);
  t.strictSame(await paidBy('Month'), { Dec: 0, Jan: 300, Feb: 0, Mar: 0, Apr: 0 });
});

t.test("a row does not take a paid deal by coming to have that one's value", async (t) => {
  for (const [before, after] of [
    ['Mar Apr', 'Apr May'],
    ['Mar', 'Apr Mar'],
  ]) {
    const { put, pay } = await startSheet('Month', ...before.split(' '));
    await pay();
    t.match(await put(after.split(' ')), ASKED);
  }
});

t.test('a new row does not take a paid deal whose fee has changed', async (t) => {
  const { path, paidBy } = await startSheet('Month,Paid', 'Jan,$500', 'Feb,');
  const rows = ['$1200,Jan,$500', '$1000,Feb,', '$1000,Mar,'].map((row) => `A,TBD,${row}`);
  const sheet = ['Creator,Link,Fee,Month,Paid', ...rows].join('\n');
  t.match(await api.put(path, sheet), ASKED);
  t.equal((await api.put(`${path}?match=2:a,3:a-2`, sheet)).status, 200);
  t.strictSame(await paidBy('Month'), { Jan: 500, Feb: 0, Mar: 0 });

  const single = await startSheet('Month,Paid', 'Jan,$500');
  t.match(await api.put(single.path, sheet), ASKED);
});

t.test('a note that passes to the next deal is asked about, with their fields', async (t) => {
  const { put, pay, paidBy } = await startSheet(
    'Brand,Month,Notes',
    'Z,Jan,call',
    'Z,Feb,',
    'Z,May,',
  );
  await pay();
  const rows = ['Z,Jan,', 'Z,Mar,call', 'Z,May,'];
  const reply = await put(rows);
  t.match(reply, ASKED);
  const questions = matchQuestions(reply.body.matches, 'USD');
  t.strictSame(
    questions.map(({ row }) => row),
    [2, 3],
  );
  t.match(questions[1].terms, /no post yet · Month: Mar · Notes: call$/);
  t.match(questions[1].answers[0].label, /\$300\.00 paid.*Month: Jan/);
  for (const answer of ['&match=2:a,3:a-2', '']) t.equal((await put(rows, answer)).status, 200);
  t.strictSame(await paidBy('Month'), { Jan: 300, Mar: 0, May: 0 });
});

t.test('an unchanged sheet is not asked about, whatever it calls paid', async (t) => {
  const { path, put, paidBy } = await startSheet('Month,Paid', 'Jan,$1000', 'Feb,');
  await api.delete(`${path}/deals/a/payments/opening`);
  await api.put(`${path}/deals/a-2/payments/1`, { amount: 1000 });
  t.notMatch(await put(['Jan,$1000', 'Feb,']), ASKED);
  t.strictSame(await paidBy('Month'), { Jan: 0, Feb: 1000 });
});

t.test('nothing is asked where no money is at stake', async (t) => {
  const { put } = await startSheet('Month,Notes', 'Jan,call', 'Feb,');
  t.equal((await put(['Jan,', 'Mar,call'])).status, 200);
});

const full = (headings, ...rows) =>
  [`Creator,Link,${headings}`, ...rows.map((row) => `A,TBD,${row}`)].join('\n');

t.test('a row that gains an id does not leave its payment to a new row', async (t) => {
  const { path } = await startSheet('Month,Paid', 'Jan,$1000');
  const sheet = full('Fee,Month,Paid,Deal ID', '$1000,Jan,$1000,X1', '$1000,Feb,,');
  t.match(await api.put(`${path}?accept=columns`, sheet), ASKED);

  const plain = await startSheet('Paid', '$1000');
  const withId = full('Fee,Paid,Deal ID', '$1000,$1000,X1', '$1000,,');
  t.match(await api.put(`${plain.path}?accept=columns`, withId), ASKED);
});

t.test("a row does not take a removed row's payment along with its fee", async (t) => {
  const put = (...rows) => api.put('/collections/gone?accept=columns', full('Fee,Month', ...rows));
  await put('$1200,Feb', '$1000,Jan');
  await api.put('/collections/gone/deals/a/payments/1', { amount: 300 });
  t.match(await put('$1200,Jan'), ASKED);
});

t.test('a payment is not recorded again when two rows exchange their fees', async (t) => {
  const put = (...rows) => api.put('/collections/fees?accept=columns', full('Fee,Paid', ...rows));
  await put('$1000,$500', '$1200,');
  t.equal((await put('$1200,', '$1000,$500')).status, 200, 'they may be sorted');
  t.match(await put('$1200,$500', '$1000,'), ASKED);
  t.hasStrict((await api.get('/collections/fees/deals')).body.items, [{ paid: 500 }, { paid: 0 }]);
});

t.test('an unchanged sheet finds a deal whose fee was corrected in the service', async (t) => {
  const { path, put, paidBy } = await startSheet('Month', 'Jan', 'Feb');
  await api.put(`${path}/deals/a-2/payments/1`, { amount: 300 });
  await api.patch(`${path}/deals/a`, { fee: 1200 });
  for (const answer of ['&keepDeals=a', ''])
    t.equal((await put(['Jan', 'Feb'], answer)).status, 200);
  t.strictSame(await paidBy('Month'), { Jan: 0, Feb: 300 });
});

t.test('terms that the sheet does not give stay with their row', async (t) => {
  const notes = await startSheet('Notes', 'briefed', 'new');
  await api.patch(`${notes.path}/deals/a`, { cpm: 10 });
  t.match(await notes.put(['filmed', 'briefed']), ASKED);

  const months = await startSheet('Month', 'Jan', 'Feb', 'Apr');
  await months.pay();
  await api.patch(`${months.path}/deals/a-3`, { cpm: 10 });
  t.match(await months.put(['Jan', 'Feb', 'Mar', 'Apr']), ASKED);
});

t.test('a blank field can be sorted too, but one that rows share tells nothing', async (t) => {
  const blank = await startSheet('Month', 'Jan', 'Feb', '');
  await blank.pay();
  t.equal((await blank.put(['', 'Feb', 'Jan'])).status, 200);
  t.strictSame(await blank.paidBy('Month'), { Jan: 300, Feb: 0, 'a-3': 0 });

  const shared = await startSheet('Brand,Paid', 'Z,$1000', 'Z,');
  t.match(await shared.put(['Z,', 'Z,$1000']), ASKED);
});

t.test('a PUT of JSON follows the same rules', async (t) => {
  const put = (...all) =>
    api.put('/collections/json', {
      deals: all.map((fields) => ({ creator: 'A', fee: 1000, fields })),
    });
  await put({ Month: 'Jan' }, { Month: 'Feb' });
  await api.put('/collections/json/deals/a/payments/1', { amount: 300 });
  const sorted = await put({ Month: 'Feb', Notes: 'call' }, { Month: 'Jan' });
  t.hasStrict(sorted.body.deals, [{ id: 'a-2' }, { id: 'a' }]);
  const passed = await put({ Month: 'Feb' }, { Month: 'Jan', Notes: 'call' });
  t.equal(passed.body.code, 'deal_identity');
});

t.test('in any order, with any notes, fees and new rows, a payment keeps its month', async (t) => {
  const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May'];
  const forEachRow = (...values) =>
    fc.array(fc.constantFrom(...values), { minLength: 5, maxLength: 5 });
  const edit = fc.record({
    order: fc.oneof(fc.constant(MONTHS), fc.shuffledSubarray(MONTHS, { minLength: 5 })),
    added: fc.nat(1),
    notes: forEachRow('', 'briefed', 'filmed'),
    fees: forEachRow(1000, 1000, 1000, 1200),
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const seen = { 200: 0, 400: 0 };
  const property = fc.asyncProperty(edits, fc.boolean(), async (all, isInSheet) => {
    const mark = (month) => (isInSheet && month === 'Jan' ? '$300' : '');
    const { path, pay, paidBy } = await startSheet(
      'Month,Notes,Paid',
      `Jan,,${mark('Jan')}`,
      'Feb,,',
    );
    if (!isInSheet) await pay();
    let count = 2;
    for (const { order, added, notes, fees } of all) {
      count += added;
      const rows = order
        .filter((month) => MONTHS.indexOf(month) < count)
        .map((month, row) => `$${fees[row]},${month},${notes[row]},${mark(month)}`);
      const sheet = full('Fee,Month,Notes,Paid', ...rows);
      const url = `${path}?accept=undoes_correction`;
      let reply = await api.put(url, sheet);
      seen[reply.status]++;
      const answers = [];
      while (reply.status !== 200 && answers.length < rows.length) {
        for (const { row, terms, deals } of reply.body.matches) {
          const deal = deals.find(({ fields }) => fields.Month === terms.fields.Month);
          answers.push(`${row}:${deal?.id ?? ''}`);
        }
        reply = await api.put(`${url}&match=${answers}`, sheet);
      }
      deepStrictEqual([reply.status, (await api.put(path, sheet)).status], [200, 200]);
      const paid = Object.entries(await paidBy('Month')).filter(([, amount]) => amount > 0);
      deepStrictEqual(paid, [['Jan', 300]]);
    }
  });
  await fc.assert(property, { seed: 24, numRuns: 100 });
  t.ok(Math.min(...Object.values(seen)) >= 30, JSON.stringify(seen));
});
