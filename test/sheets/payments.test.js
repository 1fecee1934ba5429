import t from 'tap';
import { startSimulation } from '../support/simulation.js';
import { A, B, link, refusal, resend, send, warned } from './support.js';

const [a, b] = [A, B].map(link);
const confirmed = { accept: 'columns' };
const amounts = ({ payments }) =>
  Object.fromEntries([...payments].map(([deal, { amount }]) => [deal, amount]));

t.test('a mark, an amount or a date opens a deal’s payments', async (t) => {
  for (const [cell, amount] of [
    ['Yes', 700],
    ['✅', 700],
    ['PAID', 700],
    ['1', 700],
    ['2026-12-01', 700],
    ['$250.50', 250.5],
    ['No'],
    ['Unpaid'],
    ['0'],
    ['$0'],
    ['TBD'],
    [''],
  ]) {
    const result = await send(
      ['Creator,Video,Fee,Usage rights,Paid', `Ada,${a},$600,$100,${cell}`],
      confirmed,
    );
    t.strictSame([amounts(result), warned(result)], [amount ? { ada: amount } : {}, []], cell);
  }
  const dated = await send(
    ['Creator,Video,Fee,Date paid', `Ada,${a},5,14 Dec 2026`, `Bo,${b},6,`, 'Cy,TBD,7,46370'],
    confirmed,
  );
  t.strictSame(
    [...dated.payments],
    [
      ['ada', 5],
      ['cy', 7],
    ].map(([deal, amount]) => [deal, { amount, paidAt: '2026-12-14T00:00:00.000Z' }]),
  );
});

t.test(
  'where the sheet does not say how much, nothing is recorded and that is asked about',
  async (t) => {
    for (const [sheet, why] of [
      [['Video,CPM,Paid', `${a},20,Yes`], /terms alone/],
      [['Video,Fee,Paid', `${a},20,Half`], /"Half"/],
      [['Video,Fee,Paid', `${a},20,1.2345`], /decimals/],
      [['Video,Fee,Paid,Paid date', `${a},20,Yes,2027-06-01`], /still to come/],
      [['Deal ID,Video,Fee,Paid', `x,${a},20,Yes`, `x,${b},,No`], /one amount/],
      [['Deal ID,Video,Fee,Paid', `x,${a},20,10`, `x,${b},,10`], /one amount/],
    ]) {
      const result = await send(sheet, confirmed);
      t.match(
        [result.payments.size, result.warnings],
        [0, [{ code: 'paid_unclear', detail: why }]],
        sheet[1],
      );
      const passed = await send(sheet, {
        accept: `columns,${result.warnings[0].answers[0].value}`,
      });
      t.equal((await resend(passed, sheet, { strict: true })).payments.size, 0);
    }
    t.match(await refusal(send(['Video,Fee,Paid', `${a},$20,€20`], confirmed)), {
      parameter: 'currency',
    });
  },
);

t.test('it is recorded once, and a figure that differs is a question', async (t) => {
  const { api } = await startSimulation(t);
  const sheet = (paid) => `Creator,Video,Fee,Paid\nAda,${a},$600,\nBo,${b},$900,${paid}`;
  const paid = async () =>
    (await api.get('/collections/a/deals')).body.items.map((deal) => deal.paid);
  const tried = await api.put('/collections/a?accept=columns&dryRun=true', sheet('$400'));
  t.strictSame(tried.body.import.changes.added.payments, [
    { deal: 'bo', amount: 400, paidAt: null },
  ]);
  await api.put('/collections/a?accept=columns', sheet('$400'));
  await api.put('/collections/a', sheet('$400'));
  t.strictSame(await paid(), [0, 400]);
  t.has(
    (await api.get('/audit?collection=a&deal=bo')).body.items.filter(
      ({ action }) => action === 'payment.recorded',
    ),
    [{ changes: { paid: { from: 0, to: 400 } } }],
  );
  t.equal((await api.get('/collections/a/stats')).body.cost.paid, 400);

  const asked = await api.put('/collections/a', sheet('Yes'));
  t.match(asked.body.questions, [{ code: 'paid_differs', rows: [3], detail: /900.*400/ }]);
  await api.put('/collections/a?accept=paid_differs:bo', sheet('Yes'));
  t.equal((await api.put('/collections/a', sheet('Yes'))).status, 200);
  t.strictSame(await paid(), [0, 400]);

  await api.delete('/collections/a/deals/bo/payments/opening');
  t.has(
    (await api.put('/collections/a', sheet('$400'))).body.questions,
    [{ code: 'paid_differs' }],
    'a void one does not come back',
  );

  await api.put('/collections/a/deals/ada/payments/p', { amount: 50 });
  const copy = await api.put('/collections/b', (await api.get('/collections/a/report.csv')).body);
  t.equal(copy.status, 201);
  t.equal((await api.get('/collections/b/stats')).body.cost.paid, 0, 'an export brings no payment');
});

t.test(
  'a status of Paid, and payments that the last import left out, are asked about once',
  async (t) => {
    const mappings = new Map();
    const sheet = ['Creator,Video,Fee,Paid', `Ada,${a},600,Yes`];
    await send(sheet, { ...confirmed, mappings });
    const earlier = await send(['Creator,Video,Fee', `Ada,${a},600`]);
    for (const file of [sheet, ['Creator,Video,Fee,Status', `Ada,${a},600,Paid`]]) {
      const asked = await resend(earlier, file, { mappings });
      t.strictSame([warned(asked), amounts(asked)], [['opening_payments 2'], {}]);
      t.strictSame(amounts(await resend(earlier, file, { mappings, accept: 'opening_payments' })), {
        ada: 600,
      });
      const declined = await resend(earlier, file, { mappings, accept: 'not_paid' });
      t.strictSame(amounts(await resend(declined, file, { mappings, strict: true })), {});
    }
  },
);

t.test('a date does not make a payment of a row that is not marked as paid', async (t) => {
  const read = (cell) =>
    send(['Creator,Video,Fee,Paid,Date paid', `Ada,${a},5,${cell},2026-12-01`], confirmed);
  for (const cell of ['Pending', 'TBD', '-', 'Processing', 'Not sent', '未付']) {
    const result = await read(cell);
    t.strictSame([amounts(result), warned(result)], [{}, []], cell);
  }
  const blank = await read('');
  t.strictSame([amounts(blank), warned(blank)], [{}, ['paid_unclear 2']]);
});

t.test('a status that says paid is asked about, whatever else it says', async (t) => {
  for (const [status, questions] of [
    ['Live - Paid', ['opening_payments 2']],
    ...['Paid 12/14', 'Deposit paid', 'Not fully paid', 'Paid $2', 'Paid?'].map((status) => [
      status,
      ['paid_unclear 2'],
    ]),
    ['Live - not paid', []],
    ['To be paid', []],
    ['Paid media', []],
  ]) {
    for (const more of ['Notes', 'Date paid', 'Paid']) {
      const sheet = [`Creator,Video,Fee,Status,${more}`, `Ada,${a},5,${status},`];
      const result = await send(sheet, { ...confirmed, keepStatuses: status });
      t.strictSame([amounts(result), warned(result)], [{}, questions], `${status}, ${more}`);
    }
  }
});

t.test('a column of payments that was empty, or that a release ignored, is read', async (t) => {
  const sheet = (heading, cell) => [`Creator,Video,Fee,${heading}`, `Ada,${a},5,${cell}`];
  const stored = await send(sheet('Date paid', ''), confirmed);
  const dated = await resend(stored, sheet('Date paid', '2026-12-01'), { strict: true });
  t.strictSame(amounts(dated), { ada: 5 });
  const old = await resend(stored, sheet('Paid', 'Yes'), { remembered: { ignored: '["Paid"]' } });
  t.strictSame([old.columns[3].role, warned(old)], ['paid', ['columns']]);
});

t.test('headings that only sound like payments are not proposed as them', async (t) => {
  for (const heading of ['Client paid', 'To be paid', 'Paid partnership', 'Deposit paid?']) {
    const result = await send([`Creator,Video,Fee,${heading}`, `Ada,${a},5,Yes`], confirmed);
    t.strictSame(amounts(result), {}, heading);
  }
  const scaled = await send(['Creator,Video,Fee ($000),Paid', `Ada,${a},5,2`], confirmed);
  t.strictSame(amounts(scaled), { ada: 2000 }, 'and what was paid is in the units of the fee');
});

t.test('rows that are unclear in the same way are one question', async (t) => {
  const sheet = ['Creator,Video,CPM,Paid', `Ada,${a},5,Yes`, `Bo,${b},6,Yes`];
  const { warnings } = await send(sheet, confirmed);
  t.match(warnings, { length: 1, 0: { rows: [2, 3] } });
  t.strictSame(
    warned(await send(sheet, { accept: `columns,${warnings[0].answers[0].value}` })),
    [],
  );
});

t.test('what contradicts itself, or is paid in part, is asked about', async (t) => {
  for (const cells of ['Paid,Pending,', 'Paid,,2026-12-01', 'Live,Not in full,2026-12-01']) {
    const sheet = ['Creator,Video,Fee,Status,Paid,Date paid', `Ada,${a},5,${cells}`];
    const result = await send(sheet, { accept: 'columns,opening_payments' });
    t.strictSame([amounts(result), warned(result)], [{}, ['paid_unclear 2']], cells);
  }
  for (const heading of ['Deposit paid?', 'To be paid on'])
    t.equal((await send([`Creator,Video,Fee,${heading}`, `Ada,${a},5,`])).columns[3].role, null);
});

t.test('beside scaled fees, the units of the first amount paid are asked about', async (t) => {
  for (const [heading, choices] of [['Fee ($000)'], ['Price', { scale: 'C:1000' }]]) {
    const sheet = (cell) => [`Creator,Video,${heading},Amount paid`, `Ada,${a},5,${cell}`];
    const stored = await send(sheet(''), { ...confirmed, ...choices });
    for (const cell of [2, 2000]) {
      t.strictSame(warned(await resend(stored, sheet(cell))), ['unread_heading D']);
      const paid = await resend(stored, sheet(cell), confirmed);
      t.strictSame([amounts(paid), warned(await resend(paid, sheet(cell)))], [{ ada: 2000 }, []]);
    }
  }
});
