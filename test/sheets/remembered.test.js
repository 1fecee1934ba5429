// A remembered answer about columns must not decide an amount that it was never given for.
import t from 'tap';
import { A, B, link, refusal, resend, send, warned } from './support.js';

const [a, b] = [A, B].map(link);
const accept = 'columns';
const answering = ({ parameter, value }) => ({ [parameter]: value });

t.test('a scale that the sheet does not suggest is put to each other campaign', async (t) => {
  const mappings = new Map();
  const sheet = (fee) => ['Talent,Post,Price', `Ada,${a},${fee}`];
  await send(sheet(2), { mappings, accept, scale: 'C:1000' });
  const { answers } = await refusal(send(sheet(150), { mappings, strict: true }));
  const own = await send(sheet(150), { mappings, strict: true, ...answering(answers[1]) });
  t.equal(own.deals[0].fee, 150);
});

t.test('headings that differ only in their signs are not known by their places', async (t) => {
  const mappings = new Map();
  await send(['Talent,Post,Fee ($),Fee (€)', `Ada,${a},110,100`], {
    mappings,
    accept,
    feeColumn: 'C',
  });
  const swapped = ['Talent,Post,Fee (€),Fee ($)', `Ada,${a},100,110`];
  t.has(await send(swapped, { mappings, strict: true }), {
    currency: 'USD',
    deals: [{ fee: 110 }],
  });
});

t.test('an unknown column that was empty is asked about once it holds numbers', async (t) => {
  const mappings = new Map();
  const sheet = (cell) => ['Talent,Post,Price,Kettles', `Ada,${a},5,${cell}`];
  const stored = await send(sheet(''), { mappings, accept });
  t.strictSame(warned(await resend(stored, sheet('Blue'), { mappings })), []);
  t.strictSame(warned(await resend(stored, sheet(300), { mappings })), ['columns']);
  const again = await resend(stored, sheet(300), { mappings, accept });
  t.strictSame(warned(await resend(again, sheet(400), { mappings })), []);
  t.strictSame(warned(await send(sheet(400), { mappings })), []);
});

t.test('a documented heading that was overruled is asked about among other headings', async (t) => {
  const stored = await send(['Creator,Video,Fee,Cap', `Ada,${a},5,9`], { ignoreColumns: 'Cap' });
  const wider = ['Creator,Video,Fee,Cap,Notes', `Ada,${a},5,9,`];
  const { answers } = await refusal(resend(stored, wider, { strict: true }));
  for (const [answer, cap] of [[answers[0]], [answers[1], 9]]) {
    const answered = await resend(stored, wider, { strict: true, ...answering(answer) });
    t.equal((await resend(answered, wider, { strict: true })).deals[0].cap, cap);
  }
});

t.test('a price that is renamed to another kind of price is not paid twice', async (t) => {
  const stored = await send(['Creator,Video,Fee', `Ada,${a},500`]);
  const renamed = ['Creator,Video,Fee per video', `Ada,${a},500`];
  const { answers } = await refusal(resend(stored, renamed, { strict: true }));
  for (const [choices, fee] of [
    [{ accept }],
    [answering(answers[0])],
    [answering(answers[1]), 500],
  ]) {
    const answered = await resend(stored, renamed, { strict: true, ...choices });
    t.match((await resend(answered, renamed, { strict: true })).deals, [{ fee, feePerVideo: 500 }]);
  }
});

t.test('naming a column settles its rivals, whatever was remembered of them', async (t) => {
  const sheet = ['Creator,Video,Rate,CPM', `Ada,${a},7,20`, `Bo,${b},4,15`];
  const stored = await send(sheet, { cpm: 'ignore' });
  const changed = await resend(stored, sheet, { cpmColumn: 'C', strict: true });
  t.match((await resend(changed, sheet, { strict: true })).deals[0], { cpm: 7, fee: undefined });
});

t.test('a figure in any form keeps a sheet from passing as a list of links', async (t) => {
  for (const cell of ['USD 2000', 'flat 50', '500 @ 30 days', 'net 2050'])
    t.strictSame(warned(await send(['Who,Where,Kettles', `Ada,${a},${cell}`])), ['columns'], cell);
});

t.test('a match is passed over while its row is left out', async (t) => {
  const sheet = ['Creator,Video,Fee', `Ada,${a},5`, `Bo,${b},6`];
  const { deals } = await resend(await send(sheet), sheet, { match: '3:bo', skipRows: '3' });
  t.strictSame(
    deals.map(({ id }) => id),
    ['ada'],
  );
});

t.test('a fee whose column goes is taken away only for a new price', async (t) => {
  const stored = await send(['Creator,Video,Fee,CPM', `Ada,${a},500,`, `Bo,${b},700,`]);
  const sheet = (cpm) => ['Creator,Video,CPM', `Ada,${a},${cpm}`, `Bo,${b},`];
  t.match((await resend(stored, sheet(''), { accept })).deals, [{ fee: 500 }, { fee: 700 }]);
  const repriced = await resend(stored, sheet(20), { accept });
  t.match([repriced.deals[0], warned(repriced)], [{ fee: undefined, cpm: 20 }, ['blanked_row 3']]);

  const signed = await send(['#,Creator,Video,$,Net days', `1,Ada,${a},5,30`], { feeColumn: 'D' });
  const lacking = await resend(signed, ['#,Creator,Video,Net days', `1,Ada,${a},30`]);
  t.strictSame([lacking.deals[0].fee, warned(lacking)], [5, ['missing_column']]);
});

t.test('one campaign’s empty column does not reopen the question for others', async (t) => {
  const mappings = new Map();
  const sheet = (cell) => ['Creator,Video,Fee,Kettles', `Ada,${a},5,${cell}`];
  await send(sheet(300), { mappings, accept, ignoreColumns: 'D' });
  await send(sheet(''), { mappings, ignoreColumns: 'D' });
  t.strictSame(warned(await send(sheet(300), { mappings })), []);
});
