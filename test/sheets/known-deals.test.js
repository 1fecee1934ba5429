import t from 'tap';
import { startSimulation } from '../support/simulation.js';
import { A, B, link, refusal, resend, send, warned } from './support.js';

const [a, b] = [link(A), link(B)];
const strict = { strict: true };
const sheet = (...rows) => ['Creator,Video,Fee,Status', ...rows];
const brief = ({ deals }) =>
  deals.map(({ id, proposed, fee }) => `${id}${proposed ? '?' : ''} ${fee}`).sort();
const codes = ({ questions }) => questions?.map(({ code }) => code);

/** A campaign as it is once a deal has been proposed on its page. */
const withProposal = (stored, terms) => ({
  ...stored,
  deals: [...stored.deals, { videos: [], proposed: true, ...terms }],
});

/** A campaign in the running service. */
function campaignIn(api, id) {
  const path = `/collections/${id}`;
  return {
    put: async (rows, query = '') =>
      (await api.put(path + query, Buffer.from(rows.join('\n')))).body,
    propose: (deal, terms) => api.put(`${path}/deals/${deal}`, { ...terms, proposed: true }),
    patch: (deal, terms) => api.patch(`${path}/deals/${deal}`, terms),
    exported: async (query = '') =>
      String((await api.get(`${path}/report.csv${query}`)).body).split('\n'),
  };
}

t.test('a sheet changes only what it has known', async (t) => {
  const { api } = await startSimulation(t);
  const zed = 'Zed,TBD,1,Booked';

  await t.test('a deal that it had as proposed, and that was booked on its page', async (t) => {
    const { put, patch } = campaignIn(api, 'booked');
    await put(sheet(zed, 'Ada,,1000,Shortlisted'));
    await patch('ada', { proposed: null });
    for (const rows of [sheet(zed), sheet(zed, 'Ada,,1000,Declined')])
      t.match((await put(rows)).questions, [
        { code: 'removes_added_deal', detail: /only had it as proposed/ },
      ]);
    await put(sheet(zed), '?keepDeals=ada');
    t.strictSame(brief(await put(sheet(zed))), ['ada 1000', 'zed 1']);
    await put(sheet(zed, 'Ada,TBD,1000,Booked'));
    t.strictSame(brief(await put(sheet(zed))), ['zed 1'], 'once it has known the booking');
  });

  await t.test('a deal that was proposed and booked before its first sheet', async (t) => {
    const { put, patch } = campaignIn(api, 'early');
    const ada = { id: 'ada', creator: 'Ada', fee: 900, guaranteedViews: 70, proposed: true };
    await api.put('/collections/early', { deals: [ada] });
    await put(sheet(zed));
    await patch('ada', { proposed: null });
    t.strictSame(codes(await put(sheet(zed))), ['removes_added_deal']);
    const rows = ['Creator,Video,Fee,Status,Guaranteed views', 'Ada,TBD,900,Booked,'];
    t.equal((await put(rows)).deals[0].guaranteedViews, 70);
  });

  await t.test('a page’s proposal that an export lacks', async (t) => {
    const { put, propose, exported } = campaignIn(api, 'lacking');
    await put(sheet(zed, 'Bo,,5,Shortlisted'));
    await propose('ada', { creator: 'Ada', fee: 1200 });
    const all = ['ada? 1200', 'bo? 5', 'zed 1'];
    t.strictSame(brief(await put(await exported('?costs=false'))), all);
    const rows = (await exported()).filter((line) => !line.includes('Ada'));
    t.strictSame(codes(await put(rows)), ['removes_added_deal']);
    t.strictSame(brief(await put(rows, '?accept=removes_added_deal:ada')), all.slice(1));
  });

  await t.test('an export from before a booking', async (t) => {
    const { put, exported } = campaignIn(api, 'old');
    await put(sheet('Ada,,1000,Shortlisted'));
    const old = await exported();
    await put(sheet('Ada,TBD,1200,Signed'));
    t.strictSame(codes(await put(old)), ['back_to_proposed']);
    t.strictSame(brief(await put(old, '?keepDeals=ada')), ['ada 1200']);
  });

  await t.test('a link that is typed into an export’s proposed row', async (t) => {
    const { put, exported } = campaignIn(api, 'typed');
    await put(sheet(zed, 'Ada,,1000,Shortlisted'));
    const reply = await put((await exported()).map((row) => (row.includes('Ada') ? a + row : row)));
    t.strictSame([reply.videos, brief(reply)], [[], ['ada? 1000', 'zed 1']]);
    t.match(reply.import.unused, [{ reason: new RegExp(`${A} is taken as a sample`) }]);
  });

  await t.test('a deal that was taken back to proposed on its page', async (t) => {
    const { put, patch } = campaignIn(api, 'unbooked');
    await put(sheet('Ada,TBD,1000,Booked'));
    await patch('ada', { proposed: true });
    const live = sheet(`Ada,${b},1000,Live`);
    t.strictSame(codes(await put(live)), ['undoes_correction']);
    const kept = await put(live, '?keepDeals=ada');
    t.strictSame([kept.videos, brief(kept)], [[], ['ada? 1000']]);
  });
});

t.test('a row stays with the deal that the sheet had', async (t) => {
  const first = await send(sheet('Ada,TBD,1000,Booked'));
  const stored = withProposal(first, { id: 'ada-2', creator: 'Ada', fee: 1200 });
  const live = await resend(stored, sheet(`Ada,${a},1200,Live`), strict);
  t.strictSame([brief(live), live.deals[0].videos], [['ada 1200', 'ada-2? 1200'], [A]]);

  const same = sheet('Ada,TBD,1200,Booked');
  const twice = await resend(await resend(stored, same, strict), same, strict);
  t.strictSame(brief(twice), ['ada 1200', 'ada-2? 1200']);

  const both = sheet(`Ada,${a},1100,Live`, 'Ada,TBD,1200,Booked');
  t.strictSame(brief(await resend(stored, both, strict)), ['ada 1100', 'ada-2 1200']);

  const three = withProposal(stored, { id: 'ada-3', creator: 'Ada', fee: 1100 });
  t.has(await refusal(resend(three, both)), { parameter: 'match' });
});

t.test('a blank clears no term of a proposal until a row has given it', async (t) => {
  const rows = (row) => ['Creator,Video,Fee,Status,Guaranteed views,Channel link,CPM', row];
  const terms = { fee: 1200, guaranteedViews: 77_000, channel: '@sample.ada' };
  const stored = withProposal({ deals: [], choices: {} }, { id: 'ada', creator: 'Ada', ...terms });
  const blank = rows('Ada,TBD,1200,Booked,,,');
  const booked = await resend(stored, blank, strict);
  const again = await resend(booked, blank, strict);
  for (const { deals } of [booked, again])
    t.strictSame(deals, [{ id: 'ada', creator: 'Ada', videos: [], ...terms }]);

  const given = await resend(again, rows('Ada,TBD,1200,Booked,500,,'), strict);
  const [cleared] = (await resend(given, blank, strict)).deals;
  t.strictSame([cleared.guaranteedViews, cleared.channel], [undefined, '@sample.ada']);

  const [byViews] = (await resend(stored, rows('Ada,TBD,,Booked,,,20'), strict)).deals;
  t.strictSame([byViews.fee, byViews.cpm], [undefined, 20], 'two prices do not add up');
});

t.test('a proposal’s kept amounts are not repriced, and "No" is no blank', async (t) => {
  const terms = { id: 'ada', creator: 'Ada', fee: 9, cap: 50, commission: { percent: 10 } };
  const stored = withProposal({ deals: [], choices: {}, currency: 'USD' }, terms);
  const rows = (cells) => [
    'Creator,Video,Status,Fee,Cap,Commission in per cent',
    `Ada,TBD,Booked,${cells}`,
  ];
  t.has(await refusal(resend(stored, rows('€9,,'))), { parameter: 'currency' });
  t.strictSame((await resend(stored, rows('9,,'), strict)).deals[0].commission, { percent: 10 });
  t.strictSame(warned(await resend(stored, rows('9,,No'))), ['blanked_row 2']);
});

t.test('a row that calls off a page’s proposal asks to remove it', async (t) => {
  const zed = 'Zed,TBD,1,Booked';
  const stored = withProposal(await send(sheet(zed)), { id: 'x', creator: 'Ada', fee: 7 });
  const rows = sheet(zed, 'ada,,7,Declined');
  t.match((await resend(stored, rows)).warnings, [
    { code: 'removes_added_deal', detail: /row 3 seems to call off/ },
  ]);
  const accept = 'removes_added_deal:x';
  t.strictSame(brief(await resend(stored, rows, { accept, ...strict })), ['zed 1']);
  const kept = await resend(stored, rows, { keepDeals: 'x' });
  t.strictSame(brief(await resend(kept, rows, strict)), ['x? 7', 'zed 1']);
});

t.test('a row’s own price replaces the proposal’s, even one that has no column', async (t) => {
  const stored = withProposal({ deals: [], choices: {} }, { id: 'ada', creator: 'Ada', fee: 1000 });
  for (const [heading, term] of [
    ['Fee per video', 'feePerVideo'],
    ['CPM', 'cpm'],
  ]) {
    const rows = [`Creator,Video,${heading},Status`, `Ada,${a},20,Live`];
    const { deals } = await resend(stored, rows, strict);
    t.strictSame(deals, [{ id: 'ada', creator: 'Ada', videos: [A], [term]: 20 }], heading);
  }
  const both = withProposal({ deals: [], choices: {} }, { ...stored.deals[0], cpm: 20 });
  t.strictSame(warned(await resend(both, sheet(`Ada,${a},900,Live`))), ['blanked_row 2']);
  const kept = await resend(both, sheet('Ada,,1000,Negotiating'), { keepDeals: 'ada', ...strict });
  const lowered = await resend(kept, sheet('Ada,,800,Negotiating'), strict);
  t.hasStrict(lowered.deals, [{ fee: 800, cpm: 20, proposed: true }]);
});

t.test('a dash for the fee does not leave the proposal’s payable unasked', async (t) => {
  const stored = withProposal({ deals: [], choices: {} }, { id: 'ada', creator: 'Ada', fee: 1000 });
  const rows = (fee) => [
    'Creator,Video,Fee,Status,Commission in per cent',
    `Ada,${a},${fee},Live,15`,
  ];
  for (const fee of ['-', 'n/a', 'None'])
    t.strictSame(warned(await resend(stored, rows(fee))), ['blanked_row 2'], fee);
  t.equal((await resend(stored, rows('TBD'), strict)).deals[0].fee, 1000);
});

t.test('a deal that keeps its price still follows its row’s status', async (t) => {
  const stored = await send(sheet('Ada,,1000,Negotiating'));
  const kept = await resend(stored, sheet('Ada,,,Negotiating'), { keepDeals: 'ada', ...strict });
  const signed = await resend(kept, sheet('Ada,TBD,,Signed'), strict);
  t.strictSame([brief(kept), brief(signed)], [['ada? 1000'], ['ada 1000']]);
});

t.test('a payment does not pass from a cancelled row to another job unasked', async (t) => {
  const first = await send(sheet('Ada,TBD,1000,Booked', 'Ada,,2000,Negotiating'));
  const paid = { recorded: ['ada'], paid: { ada: 500 }, ...strict };
  const rows = sheet('Ada,TBD,1000,Cancelled', 'Ada,TBD,1000,Booked');
  t.has(await refusal(resend(first, rows, paid)), { parameter: 'match', matches: [{ row: 3 }] });
  const answered = await resend(first, rows, { match: '3:ada', ...paid });
  t.strictSame(brief(await resend(answered, rows, paid)), ['ada 1000'], 'it is asked once');
});

t.test('a proposed row beside a paid deal can be said to be another deal', async (t) => {
  const { api } = await startSimulation(t);
  const { put, propose, patch } = campaignIn(api, 'again');
  const zed = 'Zed,TBD,1,Booked';
  await put(sheet(zed));
  await propose('ada', { creator: 'Ada', fee: 1000 });
  await patch('ada', { proposed: null });
  await api.put('/collections/again/deals/ada/payments/1', { amount: 1000 });
  await put(sheet(zed), '?keepDeals=ada');

  const talks = sheet(zed, 'Ada,,3000,Negotiating');
  const [{ detail, answers }] = (await put(talks)).questions;
  t.match(detail, /has a payment/);
  const { parameter, value } = answers.at(-1);
  t.strictSame(brief(await put(talks, `?${parameter}=${value}`)), [
    'ada 1000',
    'ada-2? 3000',
    'zed 1',
  ]);
  t.strictSame(brief(await put(sheet(zed, 'Ada,TBD,3000,Booked'))), [
    'ada 1000',
    'ada-2 3000',
    'zed 1',
  ]);
});

t.test('a booked deal does not go unasked when its row becomes another deal’s', async (t) => {
  const stored = await send(sheet(`Ada,${a},1000,Live`));
  const talks = sheet('Ada,,3000,Negotiating');
  const another = { match: '2:', ...strict };
  t.strictSame(codes(await refusal(resend(stored, talks, another))), ['removes_added_deal']);
  const kept = await resend(stored, talks, { keepDeals: 'ada', ...another });
  const again = await resend(kept, talks, strict);
  t.strictSame([brief(again), again.videos], [['ada 1000', 'ada-2? 3000'], [A]]);
});
