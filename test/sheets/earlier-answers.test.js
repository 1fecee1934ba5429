import t from 'tap';
import { campaignSynonyms } from '../../src/sheets/mapping/synonyms.js';
import { startSimulation } from '../support/simulation.js';
import { A, link, resend, send } from './support.js';

const { api } = await startSimulation(t);
let campaigns = 0;

/** Each sheet has a proposal in row 2. `put` gives the codes of its questions, or else what is committed. */
function newCampaign(headings = 'Creator,Video,Fee,Status') {
  const path = `/collections/c${++campaigns}`;
  const cells = { 'Deal ID': 'zed', Creator: 'Zed', Fee: 5, Status: 'Shortlisted' };
  const top = [headings, headings.split(',').map((heading) => cells[heading])];
  async function put(rows, query = {}) {
    const sheet = Buffer.from([...top, ...[rows].flat()].join('\n'));
    const { status, body } = await api.put(`${path}?${new URLSearchParams(query)}`, sheet);
    if (status < 300) return (await api.get(`${path}/stats`)).body.cost.committed;
    return /not clear which/.test(body.detail)
      ? 'match'
      : String(body.questions?.map(({ code }) => code) ?? body.detail);
  }
  return { path, put, deal: async (id) => (await api.get(`${path}/deals/${id}`)).body };
}
const WITH_IDS = 'Deal ID,Creator,Video,Fee,Status';
const skipBlank = { skipStatuses: '(blank)' };

t.test('a booked deal is not lost to an answer that left another row out', async (t) => {
  const alike = newCampaign();
  t.equal(await alike.put(['Bo,TBD,700,Booked', 'Bo,,700,'], skipBlank), 700);
  const blanked = ['Bo,TBD,700,', 'Bo,,700,'];
  t.equal(await alike.put(blanked), 'removes_added_deal');
  t.equal(await alike.put(blanked, { keepDeals: 'bo' }), 700);
  t.equal(await alike.put(['Bo,TBD,700,Booked', 'Bo,,700,']), 700);

  const { put } = newCampaign(WITH_IDS);
  await put(['d1,Bo,TBD,700,Booked', 'd2,Bo,,900,'], skipBlank);
  t.equal(await put(['d1,Bo,TBD,700,Booked', 'd2,Bo,,950,'], { skipRows: 4 }), 700);
  t.equal(await put('d1,Bo,TBD,700,'), 'removes_added_deal');
  t.equal(await put('d1,Bo,TBD,700,', { skipRows: 3 }), 0, 'unless that is said of this row');
});

t.test('the answer for a row comes before that for its blank status', async (t) => {
  const { put } = newCampaign();
  await put(['Bo,TBD,700,Booked', 'Di,TBD,900,'], skipBlank);
  t.equal(await put(['Bo,TBD,700,', 'Di,TBD,900,'], { ...skipBlank, keepRows: 3 }), 700);
});

t.test(
  'where a blank means proposed, a proposal is edited unasked and a booking is not undone',
  async (t) => {
    const { put, deal } = newCampaign();
    await put(['Bo,TBD,700,Booked', 'Bo,TBD,900,'], { proposeStatuses: '(blank)' });
    t.equal(await put(['Bo,TBD,700,Booked', 'Bo,TBD,950,']), 700);
    t.has(await deal('bo-2'), { fee: 950, state: 'proposed' });
    t.equal(await put(['Bo,TBD,700,', 'Bo,TBD,950,']), 'back_to_proposed');
    t.equal(await put(['Bo,TBD,700,', 'Bo,TBD,950,'], { keepDeals: 'bo' }), 700);
    t.equal(await put(['Bo,TBD,700,', 'Bo,TBD,950,']), 700);
    t.equal(
      await put(['Bo,TBD,750,', 'Bo,TBD,950,']),
      'back_to_proposed',
      'nor is its edit passed over',
    );
  },
);

t.test(
  'a deal that was kept with no row is not taken over by its creator’s next one',
  async (t) => {
    async function withKeptDeal(fee) {
      const campaign = newCampaign();
      await campaign.put('Ada,TBD,1000,Booked');
      await api.put(`${campaign.path}/deals/ada/payments/p`, { amount: 500 });
      const row = `Ada,,${fee},Negotiating`;
      t.equal(await campaign.put(row, { match: '3:', keepDeals: 'ada' }), 1000);
      t.equal(await campaign.put(row), 1000, 'the same sheet asks nothing');
      return campaign.put;
    }
    t.equal(await (await withKeptDeal(1000))('Ada,TBD,1000,Booked'), 2000);
    t.equal(await (await withKeptDeal(1200))('Ada,TBD,1200,Booked'), 2200);
    t.equal(await (await withKeptDeal(1200))('Ada,TBD,1000,Booked'), 'match');
    const put = await withKeptDeal(3000);
    t.equal(await put([]), 1000);
    t.equal(await put('Ada,TBD,2000,Booked'), 'match');
    t.equal(await put('Ada,TBD,2000,Booked', { match: '3:' }), 3000);
    t.equal(await put('Ada,TBD,2000,Booked'), 3000);
  },
);

t.test('keeping a blanked price keeps only what was blank then', async (t) => {
  const HEADINGS = 'Creator,Video,Fee,CPM paid on top of fee,Usage rights,Net days,Status';
  const first = newCampaign(HEADINGS);
  await first.put('Ada,TBD,1000,20,$300,30,Booked');
  t.equal(await first.put('Ada,TBD,1000,,$300,30,Booked', { keepDeals: 'ada' }), 1300);
  t.equal(await first.put('Ada,TBD,1000,,,30,Booked'), 1000);
  t.has(await first.deal('ada'), { cpm: 20 });
  t.equal(await first.put('Ada,TBD,,,,30,Booked'), 'blanked_row');

  const { put, deal } = newCampaign(HEADINGS);
  await put('Ada,TBD,1000,,,30,Booked');
  t.equal(await put('Ada,TBD,,,$300,30,Booked'), 'blanked_row', 'an extra replaces no fee');
  t.equal(await put('Ada,TBD,,,,30,Booked', { keepDeals: 'ada' }), 1000);
  t.equal(await put('Ada,TBD,,,,60,Booked'), 1000);
  t.has(await deal('ada'), { netDays: 60 });
  t.equal(await put('Ada,TBD,,,$300,60,Booked'), 1300);
});

t.test('a booked deal goes with its own cancelled row, and is otherwise asked about', async (t) => {
  const named = newCampaign();
  await named.put('Ada,TBD,1000,Booked');
  await api.put(`${named.path}/deals/ada-x`, { creator: 'Ada', fee: 3000, proposed: true });
  t.equal(await named.put('Ada,,3000,Negotiating', { match: '3:ada-x' }), 'removes_added_deal');

  const proposal = 'd2,Ada,,3000,Negotiating';
  const both = ['d1,Ada,TBD,1000,Cancelled', proposal];
  const cancelled = newCampaign(WITH_IDS);
  await cancelled.put(['d1,Ada,TBD,1000,Booked', proposal]);
  t.equal(await cancelled.put([...both, 'd3,Ada,,10,Negotiating']), 0);

  const { put } = newCampaign(WITH_IDS);
  await put(['d1,Ada,TBD,1000,Booked', proposal]);
  t.equal(await put(proposal, { keepDeals: 'd1' }), 1000);
  t.equal(await put(both), 'removes_added_deal');
  t.equal(await put(both, { keepDeals: 'd1' }), 1000);
  t.equal(await put(both), 1000);
});

t.test('a kept deal’s own row does not go to its creator’s other deal', async (t) => {
  async function withKeptDeal(terms) {
    const { path, put } = newCampaign();
    await put('Ada,TBD,1000,Booked');
    await api.put(`${path}/deals/ada-2`, { creator: 'Ada', fee: 500, ...terms });
    t.equal(await put('Ada,TBD,1000,Booked', { keepDeals: 'ada-2' }), 1500);
    return put;
  }
  const put = await withKeptDeal();
  t.equal(await put('Ada,TBD,500,Booked'), 'match');
  t.equal(await put(['Ada,TBD,1000,Cancelled', 'Ada,TBD,550,Booked']), 'match');
  t.equal(await put('Ada,TBD,1100,Booked'), 1600, 'but that one can be repriced');
  t.equal(await put('Ada,TBD,500,Booked', { match: '3:ada-2' }), 500);
  t.equal(await (await withKeptDeal({ videos: [A] }))(`Ada,${link(A)},500,Booked`), 500);
});

t.test('a new row takes over a deal that was just added only if their terms agree', async (t) => {
  const { path, put } = newCampaign();
  await put([]);
  await api.put(`${path}/deals/page`, { creator: 'Ada', fee: 700 });
  t.equal(await put('Ada,TBD,600,Booked'), 'match');
  t.equal(await put('Ada,TBD,700,Booked'), 700);
  t.equal(await put('Ada,TBD,600,Booked'), 600, 'from then on it is that row’s');
});

t.test('a kept blank status outlasts a note, and an answer for other rows', async (t) => {
  const { put } = newCampaign('Creator,Video,Fee,Status,Notes');
  const rows = (bo, others, note = '') => [
    `Bo,TBD,700,${bo},${note}`,
    `Cy,TBD,100,${others},`,
    `Di,TBD,10,${others},`,
  ];
  await put(rows('Booked', 'Booked'), { proposeStatuses: '(blank)' });
  t.equal(await put(rows('', 'Booked'), { keepDeals: 'bo' }), 810);
  t.equal(await put(rows('', 'Booked', 'Call them')), 810);
  t.equal(await put(rows('', 'Negotiating'), { accept: 'back_to_proposed' }), 700);
});

t.test('a kept deal’s video or former price does not make another job’s row its own', async (t) => {
  const pasted = newCampaign();
  await pasted.put('Ada,TBD,1000,Booked');
  await api.put(`${pasted.path}/deals/ada-2`, { creator: 'Ada', fee: 500, videos: [A] });
  await pasted.put('Ada,TBD,1000,Booked', { keepDeals: 'ada-2' });
  t.equal(await pasted.put(`Ada,${link(A)},1000,Booked`), 'match');

  const { path, put } = newCampaign();
  await put([]);
  await api.put(`${path}/deals/p`, { creator: 'Ada', fee: 600 });
  await api.patch(`${path}/deals/p`, { fee: 700 });
  await put([], { keepDeals: 'p' });
  t.equal(await put('Ada,TBD,600,Booked'), 'match');
  t.equal(await put('Ada,TBD,600,Booked', { match: '3:' }), 1300);
});

t.test('a row with no price is asked only once whether it is the added deal', async (t) => {
  const { path, put } = newCampaign();
  await put([]);
  await api.put(`${path}/deals/bo`, { creator: 'Bo', fee: 500 });
  t.equal(await put('Bo,TBD,,Booked', { match: '3:bo', keepDeals: 'bo' }), 500);
  t.equal(await put('Bo,TBD,,Booked'), 500);
});

t.test('a deal that was kept for a name alone is not taken over by a new row', async (t) => {
  const { path, put } = newCampaign();
  await put(['Ada,TBD,1000,Booked', 'Bo,TBD,5,Booked']);
  await api.put(`${path}/deals/ada/payments/p`, { amount: 300 });
  t.equal(await put(['Ada,,,', 'Bo,TBD,5,Booked'], { keepDeals: 'ada' }), 1005);
  const rows = ['Ada,,,', 'Bo,TBD,5,Booked', 'Ada,TBD,700,Booked'];
  t.equal(await put(rows), 'match');
  t.equal(await put(rows, { match: '5:' }), 1705);
  t.equal(await put(rows), 1705);
});

t.test('wiping a row is asked about even after its price was kept', async (t) => {
  const { put } = newCampaign();
  await put(`Ada,${link(A)},700,Booked`);
  t.equal(await put(`Ada,${link(A)},,Booked`, { keepDeals: 'ada' }), 700);
  t.equal(await put('Ada,,,Booked'), 'blanked_row');
});

t.test('an export that is sent back leaves a deal kept, or still to be asked about', async (t) => {
  const { path, put } = newCampaign();
  const own = 'Ada,TBD,1000,Booked';
  const exported = async () => String((await api.get(`${path}/report.csv`)).body).split('\n');
  const sendBack = (lines) => api.put(path, Buffer.from(lines.join('\n')));
  await put(own);
  await api.put(`${path}/deals/bo`, { creator: 'Bo', fee: 500 });
  t.equal((await sendBack(await exported())).status, 200);
  t.equal(await put(own), 'removes_added_deal');
  await put(own, { keepDeals: 'bo' });
  for (let sent = 0; sent < 2; sent++) t.equal((await sendBack(await exported())).status, 200);
  t.equal(await put(own), 1500);

  await sendBack(await exported());
  const without = await sendBack((await exported()).filter((line) => !/\bBo\b/.test(line)));
  t.has(
    without.body,
    { questions: [{ code: 'removes_added_deal' }] },
    'an export is asked for itself',
  );
});

t.test('each new cancelled row of a kept deal is asked about, and no older one', async (t) => {
  const { path, put } = newCampaign(WITH_IDS);
  const rows = ['d1,Ada,TBD,1000,Cancelled', 'd2,Cy,TBD,1,Booked'];
  await put(rows);
  await api.put(`${path}/deals/d3`, { creator: 'Ada', fee: 500 });
  t.equal(await put(rows, { keepDeals: 'd3' }), 501);
  rows.push('d3,Ada,TBD,500,Cancelled');
  t.equal(await put(rows, { strict: false }), 501, 'it stays until that is answered');
  t.equal(await put(rows), 'removes_added_deal');
  t.equal(await put(rows, { accept: 'removes_added_deal:d3' }), 1);

  const sheet = ['Creator,Video,Fee,Status', 'Ada,TBD,1000,Cancelled', 'Bo,TBD,700,Booked'];
  const stored = await send(sheet);
  stored.deals.push({ id: 'ada-2', creator: 'Ada', videos: [], fee: 500 });
  const remembered = { keptDeals: JSON.stringify(['removes_added_deal ada-2']) };
  const { deals } = await resend(stored, sheet, { remembered, strict: true });
  t.has(deals, [{ id: 'bo' }, { id: 'ada-2' }], 'as format 2 remembers an answer');
});

t.test('a price that mentions a commission is no commission', async (t) => {
  for (const heading of ['Rate + commission', 'Rate (commission incl.)', 'Rate & Commission'])
    t.equal(campaignSynonyms(heading), 'fee', heading);
  for (const heading of ['Rate after 20% commission', 'Cost + 15% commission'])
    t.equal(campaignSynonyms(heading), null, heading);
  for (const heading of ['Rate (commission)', 'Rate % commission', 'Commission rate'])
    t.equal(campaignSynonyms(heading), 'commissionPercent', heading);
});
