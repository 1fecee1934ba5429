// Money stays with its deal, however a sheet or a PUT names the deals.
import t from 'tap';
import { DAY } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';
import { A, B, C } from './campaign.js';

const { api, youtube } = await startSimulation(t);
for (const id of [A, B, C]) youtube.setVideo(id, { publishedAt: START });
let campaigns = 0;

/** A campaign of its own, made from a sheet or a body, whose first deal is paid 500. */
async function startPaid(body) {
  const path = `/collections/c${++campaigns}`;
  const { deals } = (await api.put(path, body)).body;
  await api.put(`${path}/deals/${deals[0].id}/payments/p`, { amount: 500 });
  const list = async () => (await api.get(`${path}/deals`)).body.items;
  return {
    path,
    put: (body, query = '') => api.put(path + query, body),
    deals: async () => (await list()).map((deal) => [deal.creator, deal.videos.join(), deal.paid]),
    fees: async () => (await list()).map((deal) => [deal.fee, deal.paid]),
  };
}

const sheet = (...rows) => ['Creator,Video,Fee', ...rows].join('\n');
const numbered = (...rows) => ['Deal ID,Creator,Video,Fee', ...rows].join('\n');
const IDENTITY = { status: 409, body: { code: 'deal_identity' } };

t.test('two rows get their own links back, and the payment stays', async (t) => {
  const corrected = [
    sheet(`Ada,${A},500`, `Bo,${B},900`),
    sheet(`Bo,${B},900`, `Ada,${A},500`),
    {
      deals: [
        { creator: 'Bo', videos: [B], fee: 900 },
        { creator: 'ADA', videos: [A], fee: 500 },
      ],
    },
  ];
  for (const body of corrected) {
    const campaign = await startPaid(sheet(`Ada,${B},500`, `Bo,${A},900`));
    t.equal((await campaign.put(body)).status, 200);
    t.strictSame(
      (await campaign.deals()).map(([name, ...rest]) => [name.toLowerCase(), ...rest]).sort(),
      [
        ['ada', A, 500],
        ['bo', B, 0],
      ],
    );
  }
});

t.test('once they have settled, that takes force, and the payment still stays', async (t) => {
  const [one, other] = videoIds(2, 'old');
  for (const id of [one, other]) youtube.setVideo(id, { publishedAt: START - 99 * DAY });
  const campaign = await startPaid(sheet(`Ada,${other},500`, `Bo,${one},900`));
  await api.get(`${campaign.path}/stats`);
  const corrected = sheet(`Ada,${one},500`, `Bo,${other},900`);
  t.equal((await campaign.put(corrected)).body.code, 'settlement_at_risk');
  await campaign.put(corrected, '?force=true');
  t.strictSame(await campaign.deals(), [
    ['Ada', one, 500],
    ['Bo', other, 0],
  ]);
});

t.test('renumbered ids are refused, whatever the consent', async (t) => {
  const campaign = await startPaid(numbered(`1,Ada,${A},500`, `2,Bo,${B},900`));
  const before = await campaign.deals();
  const renumbered = numbered(`1,Bo,${B},900`, `2,Ada,${A},500`);
  for (const query of ['', '?dryRun=true', '?force=true&strict=false&keepSettled=false']) {
    const refused = await campaign.put(renumbered, query);
    t.hasStrict(refused, IDENTITY, query);
    t.match(refused.body.detail, /deal "1" from “Ada” to “Bo”/);
  }
  t.hasStrict(await campaign.put({ deals: [{ id: '1', creator: 'Bo', videos: [A] }] }), IDENTITY);
  t.hasStrict(await campaign.put({ deals: [{ id: '1', videos: [A] }] }), IDENTITY, 'no name');
  t.strictSame(await campaign.deals(), before);
});

t.test('so are renumbered ids that no name gives away', async (t) => {
  const unnamed = (...rows) => ['Deal ID,Video,Fee', ...rows].join('\n');
  for (const [stored, renumbered] of [
    [numbered(`1,Ada,${A},500`), numbered(`1,Ada,${B},80`, `2,Ada,${A},500`)],
    [numbered(`1,Ada,${A},500`, `2,Bo,${B},80`), unnamed(`1,${B},80`, `2,${A},500`)],
    [unnamed(`1,${A},500`, `2,${B},80`), unnamed(`1,${B},80`, `2,${A},500`)],
    [unnamed('1,,500', `2,${B},80`), numbered(`1,Bo,${B},80`, '2,Ada,,500')],
    [numbered('1,Ada,,500', `2,Ada,${B},80`), numbered(`1,Ada,${B},80`, '2,Ada,,500')],
    [numbered(`1,Ada,${A},500`, `2,Ada,${B},80`), numbered(`1,Ada,${B},80`)],
    [numbered(`1,Ada,${A},500`, `2,Bo,${B},80`), unnamed(`1,${B},80`)],
    ...[`${A} ${B}`, `${B} ${A}`].map((both) => [
      numbered(`1,Ada,${both},500`),
      numbered(`1,Ada,${C},80`, `2,Ada,${A},500`, `3,Bo,${B},90`),
    ]),
  ]) {
    const campaign = await startPaid(stored);
    t.match((await campaign.put(renumbered)).body, { status: 409, deals: ['1'] }, renumbered);
    t.strictSame((await campaign.fees())[0], [500, 500]);
  }
  const campaign = await startPaid({ deals: [{ id: '1', channel: '@ada' }] });
  t.hasStrict(
    await campaign.put({ deals: [{ id: '1', creator: 'Bo', channel: '@bob' }] }),
    IDENTITY,
  );
  t.equal(
    (await campaign.put({ deals: [{ id: '1', creator: 'Ada', channel: '@ADA' }] })).status,
    200,
  );
});

t.test('the paid one among many deals of a creator is never guessed at', async (t) => {
  const booked = (fees) => ({ deals: fees.map((fee) => ({ creator: 'Ada', fee })) });
  const { deals } = (await api.put('/collections/many', booked([1, 2, 3, 4, 5, 6, 7]))).body;
  await api.put(`/collections/many/deals/${deals[6].id}/payments/p`, { amount: 7 });
  t.hasStrict(await api.put('/collections/many?force=true', booked([8, 9])), IDENTITY);
});

t.test('a new deal that is listed first does not take a paid one’s place', async (t) => {
  const paid = { creator: 'Ada', fee: 500 };
  for (const [stored, added] of [
    [{ ...paid, videos: [A] }, { videos: [B] }],
    [{ ...paid, videos: [A] }, {}],
    [paid, {}],
  ]) {
    const campaign = await startPaid({ deals: [stored] });
    await campaign.put({ deals: [{ creator: 'Ada', fee: 70, ...added }, stored] });
    t.strictSame(await campaign.fees(), [
      [70, 0],
      [500, 500],
    ]);
  }
  const campaign = await startPaid(sheet(`Ada,${A},500`));
  await campaign.put(sheet('Ada,TBD,70', `Ada,${A},500`));
  t.strictSame(await campaign.fees(), [
    [70, 0],
    [500, 500],
  ]);
});

t.test('a deal that could be two is refused, and both are named', async (t) => {
  const deals = [
    { id: 'first', creator: 'Ada', fee: 500 },
    { id: 'second', creator: 'Ada', fee: 700 },
  ];
  const campaign = await startPaid({ deals });
  const published = [
    { creator: 'Ada', videos: [A], fee: 600 },
    { creator: 'Ada', videos: [B], fee: 800 },
  ];
  for (const sent of [published, published.toReversed()]) {
    const refused = await campaign.put({ deals: sent });
    t.hasStrict(refused, IDENTITY);
    t.match(refused.body.detail, /"first" or "second"/);
  }
  const asked = await campaign.put(sheet(`Ada,${A},600`, `Ada,${B},800`), '?strict=false');
  t.match(asked.body, { status: 400, detail: /first, second/ });
  t.strictSame(await campaign.fees(), [
    [500, 500],
    [700, 0],
  ]);
});

t.test('a name is corrected on the deal itself', async (t) => {
  const campaign = await startPaid({ deals: [{ id: 'x', videos: [C], fee: 500 }] });
  const named = (creator) => ({ deals: [{ id: 'x', creator, videos: [C], fee: 500 }] });
  t.equal((await campaign.put(named('Ada Exmaple'))).status, 200, 'it had no name');
  t.equal((await campaign.put(named('ADA EXMAPLE'))).status, 200, 'only the letter case');
  t.hasStrict(await campaign.put(named('Ada Example')), IDENTITY);
  t.hasStrict(await campaign.put(sheet(`Ada Example,${C},500`), '?strict=false'), IDENTITY);

  await api.patch(`${campaign.path}/deals/x`, { creator: 'Ada Example' });
  t.equal((await campaign.put(sheet(`Ada Example,${C},500`))).status, 200);
  t.strictSame(await campaign.deals(), [['Ada Example', C, 500]]);
});
