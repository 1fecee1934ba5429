// An answer is remembered, but must not decide what it was never asked about.
import t from 'tap';
import { A, B, C, link, resend, send, warned, xlsx } from './support.js';

const HEAD = 'Creator,Video,Fee';
const fees = ({ deals }) => deals.map(({ fee }) => fee);

t.test('hidden rows that were left out say nothing of those hidden later', async (t) => {
  const rows = [['Video', 'Fee'], ...[A, B, C].map((id, place) => [link(id), place + 1])];
  const hiding = (...hiddenRows) => xlsx({ S: { rows, hiddenRows } });
  const stored = await send(hiding(2), { hiddenRows: 'skip' });
  t.strictSame(fees(await resend(stored, hiding(2), { strict: true })), [2, 3]);
  const filtered = await resend(stored, hiding(2, 4));
  t.strictSame([fees(filtered), warned(filtered)], [[2, 3], ['doubtful_row 4']]);
  t.strictSame(fees(await resend(stored, hiding())), [1, 2, 3]);
  t.strictSame(fees(await resend(stored, hiding(2), { hiddenRows: 'keep' })), [1, 2, 3]);
});

t.test('a scale lapses when the numbers are written in full', async (t) => {
  for (const heading of ['Fee', 'Fee (T€)']) {
    const sheet = (fee) => [`Video,${heading}`, `${A},${fee}`];
    const stored = await send(sheet(1.5), { scale: 'B:1000', feeColumn: 'B' });
    t.strictSame(fees(await resend(stored, sheet(12), { strict: true })), [12_000]);
    const inFull = await resend(stored, sheet(1500));
    t.strictSame([fees(inFull), warned(inFull)], [[1500], ['unread_heading B']]);
  }
});

t.test('a row that was kept is doubted again when its words change', async (t) => {
  const sheet = (fee, note) => [`${HEAD},Notes`, `Ada,${A},1,`, `Bo,,${fee},${note}`];
  const stored = await send(sheet(5, ''), { keepRows: '3' });
  t.strictSame(warned(await resend(stored, sheet(6, ''))), []);
  t.strictSame(warned(await resend(stored, sheet(5, 'Creator cancelled'))), ['doubtful_row 3']);
});

t.test('a name that was left out is read once it has a fee', async (t) => {
  const stored = await send([HEAD, 'Cy,,', `Ada,${A},1`], { skipRows: '2' });
  t.strictSame(fees(await resend(stored, [HEAD, 'Cy,,$500', `Ada,${A},1`])), [500, 1]);
});

t.test('a blanked deal that is kept takes the video that its row gets', async (t) => {
  const stored = await send([HEAD, 'Bo,TBD,200', `Ada,${A},1`]);
  const kept = await resend(stored, [HEAD, 'Bo,TBD,', `Ada,${A},1`], { keepDeals: 'bo' });
  t.has((await resend(kept, [HEAD, `Bo,${B},`, `Ada,${A},1`], { strict: true })).deals, [
    { id: 'bo', fee: 200, videos: [B] },
  ]);
});

t.test('a blanked price is said until it is answered, for each deal', async (t) => {
  const stored = await send([HEAD, `Ada,${A},100`, `Bo,${B},200`]);
  const blank = [HEAD, `Ada,${A},`, `Bo,${B},`];
  const twice = await resend(await resend(stored, blank), blank);
  t.strictSame(warned(twice), ['blanked_row 2', 'blanked_row 3']);
  const accept = twice.warnings[0].answers[1].value;
  t.strictSame(warned(await resend(twice, blank, { accept })), ['blanked_row 3']);
  const answered = await resend(twice, blank, { accept, keepDeals: 'bo' });
  t.strictSame(fees(await resend(answered, blank, { strict: true })), [undefined, 200]);
});

t.test('a fee that is blanked beside a CPM is said, but not a change to a CPM', async (t) => {
  const sheet = (fee, cpm) => [`${HEAD},CPM paid on top of fee`, `Ada,${A},${fee},${cpm}`];
  t.match((await resend(await send(sheet(100, 20)), sheet('', 20))).warnings, [
    { code: 'blanked_row', detail: /loses its ".*fee"/i },
  ]);
  t.strictSame(warned(await resend(await send(sheet(100, '')), sheet('', 20))), []);
});

t.test('even "Cancelled" can be said to mean booked', async (t) => {
  const sheet = ['Video,Fee,Status', `${A},1,Live`, `${B},2,Cancelled`];
  t.strictSame(fees(await send(sheet, { keepStatuses: 'Cancelled', strict: true })), [1, 2]);
});
