// One creator's booked deals with equal terms and no ids keep their payments, or the write is refused.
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
  const { put, paidBy } = await startSheet('Month,Notes,Paid', 'Jan,,$1000', 'Feb,,');
  for (const note of ['', 'brief sent']) {
    t.equal((await put([`Feb,${note},`, 'Jan,,$1000'])).status, 200);
    t.strictSame(await paidBy('Month'), { Jan: 1000, Feb: 0 });
  }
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
    t.strictSame(await plain.paidBy(), { a: 1000, 'a-2': 0 });
  }
});

t.test('a row can be added above a paid one', async (t) => {
  const { put, pay, paidBy } = await startSheet('Month', 'Jan');
  await pay();
  t.equal((await put(['Dec', 'Jan'])).status, 200);
  t.strictSame(await paidBy('Month'), { Dec: 0, Jan: 300 });
});

t.test('a note that passes to the next deal is asked about, with their fields', async (t) => {
  const { put, pay, paidBy } = await startSheet('Month,Notes', 'Jan,call', 'Feb,', 'May,');
  await pay();
  const rows = ['Jan,', 'Mar,call', 'May,'];
  const reply = await put(rows);
  t.match(reply, ASKED);
  const questions = matchQuestions(reply.body.matches, 'USD');
  t.strictSame(
    questions.map(({ row }) => row),
    [2, 3],
  );
  t.match(questions[1].terms, 'Month: Mar');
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

t.test('a PUT of JSON follows the same rules', async (t) => {
  const put = (...all) =>
    api.put('/collections/json', {
      deals: all.map((fields) => ({ creator: 'A', fee: 1000, fields })),
    });
  await put({ Month: 'Jan' }, { Month: 'Feb' });
  await api.put('/collections/json/deals/a/payments/1', { amount: 300 });
  const sorted = await put({ Month: 'Feb', Notes: 'brief sent' }, { Month: 'Jan' });
  t.hasStrict(sorted.body.deals, [{ id: 'a-2' }, { id: 'a' }]);
  const passed = await put({ Month: 'Feb' }, { Month: 'Jan', Notes: 'brief sent' });
  t.equal(passed.body.code, 'deal_identity');
});

t.test('in any order, with any notes and new rows, a payment keeps its month', async (t) => {
  const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr'];
  const edit = fc.record({
    order: fc.shuffledSubarray(MONTHS, { minLength: MONTHS.length }),
    added: fc.nat(1),
    notes: fc.array(fc.constantFrom('', 'briefed', 'filmed'), { minLength: 4, maxLength: 4 }),
  });
  let stored = 0;
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    async (edits) => {
      const { put, paidBy } = await startSheet('Month,Notes,Paid', 'Jan,,$1000', 'Feb,,');
      let count = 2;
      for (const { order, added, notes } of edits) {
        count += added;
        const rows = order
          .filter((month) => MONTHS.indexOf(month) < count)
          .map((month, place) => `${month},${notes[place]},${month === 'Jan' ? '$1000' : ''}`);
        if ((await put(rows)).status === 200) stored++;
        const paid = Object.entries(await paidBy('Month')).filter(([, amount]) => amount > 0);
        if (paid.join() !== 'Jan,1000') return false;
      }
      return true;
    },
  );
  await t.resolves(fc.assert(property, { seed: 24, numRuns: 60 }));
  t.ok(stored > 30, 'most are stored');
});
