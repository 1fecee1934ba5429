// A deal settles only on a reading that holds.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { judgeClosings } from '../../bench/closings.js';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, AMEND, B, day, startCampaign } from './campaign.js';

const DEADLINE = day(3);
const TERMS = { id: 'ada', videos: [A], cpm: 20, windowDays: 3 };

/** A true count of 100,000, read every three hours and then every five minutes up to the deadline. */
async function startClosing(t, video, { terms, database } = {}) {
  const videos = { [A]: { views: 100_000, ...video } };
  const sim = await startCampaign(t, { database, deals: [{ ...TERMS, ...terms }], videos });
  await sim.runUntil(day(0.75));
  await sim.runUntil(DEADLINE - 10 * MINUTE, 3 * HOUR);
  await sim.runUntil(DEADLINE, 5 * MINUTE);
  return sim;
}
const glitch = (views, from, to) => ({
  glitch: { views, from: DEADLINE + from, to: DEADLINE + to },
});
const owedBySettlement = async (sim) => (await sim.settlements()).map(({ owed }) => owed);
const importReading = (sim, at, views, query = '') =>
  sim.api.post(`/readings${query}`, { readings: [{ video: A, at: iso(at), views }] });
const statement = async (sim) => (await sim.api.get('/campaigns/c/deals/ada/statement')).body;

for (const views of [0, 301])
  testOnEachDatabase(`four minutes of ${views} are left out`, async (t, database) => {
    const sim = await startClosing(t, glitch(views, -2 * MINUTE, 2 * MINUTE), { database });
    t.hasStrict(await sim.deal(), {
      state: 'running',
      owed: 2000,
      evidence: [{ basis: 'pending', leftOut: { at: iso(DEADLINE), views } }],
    });
    for (const path of ['/campaigns', '/campaigns/c/deals'])
      t.match((await sim.api.get(path)).body, /closing reading (is )?in doubt/, path);
    await sim.runUntil(DEADLINE + 5 * MINUTE);
    await sim.runUntil(DEADLINE + 65 * MINUTE);
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      dueAt: iso(DEADLINE + 30 * DAY),
      evidence: [{ basis: 'measured', views: 100_000, leftOut: { views } }],
    });
    t.same([await owedBySettlement(sim), await sim.flags()], [[2000], []]);
  });

for (const [views, hoursBefore, hoursAfter] of [
  [900_000, 0, 23],
  [900_000, 8, 10],
  [900_000, 17, 6],
  [0, 20, 3],
  [55_000, 14, 1],
  [85_000, 22, 1],
  [301, 26, 1],
])
  t.test(
    `${views} from ${hoursBefore} hours before to ${hoursAfter} after is left out`,
    async (t) => {
      const sim = await startClosing(t, glitch(views, -hoursBefore * HOUR, hoursAfter * HOUR));
      t.match(
        await statement(sim),
        /far off the line.*Readings until 8 Jan 2027, 12:00 UTC decide/,
      );
      await sim.restart();
      await sim.runUntil(day(4.5), HOUR);
      t.same([await owedBySettlement(sim), await sim.flags()], [[2000], []]);
      t.match(await statement(sim), 'so it is left out');
    },
  );

t.test('a spike at the deadline meets no guarantee', async (t) => {
  const terms = { guaranteedViews: 500_000 };
  const sim = await startClosing(t, glitch(900_000, 0, 6 * HOUR), { terms });
  await sim.runUntil(day(4), 3 * HOUR);
  t.same(await sim.events('deal.guarantee_met'), []);
  t.hasStrict(await sim.deal(), { guarantee: { status: 'missed', shortfall: 400_000 } });
});

for (const views of [150_000, 60_000])
  t.test(`a jump to ${views} that stays counts, with a flag`, async (t) => {
    const sim = await startClosing(t, glitch(views, 0, 9 * DAY));
    await sim.runUntil(day(4), 6 * HOUR);
    t.equal((await sim.deal()).state, 'running');
    await sim.runUntil(day(4) + HOUR);
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      owed: views / 50,
      dueAt: iso(DEADLINE + 30 * DAY),
      evidence: [{ basis: 'measured', jumped: true }],
    });
    t.same(await sim.flags(), ['views_jumped']);
    t.same(await sim.items('/deals?payable=due'), []);
  });

for (const [first, last] of [
  [100_000, 109_000],
  [100_000, 91_000],
  [500, 1400],
])
  t.test(`a step from ${first} to ${last} settles at once`, async (t) => {
    const sim = await startClosing(t, { views: first, ...glitch(last, 0, 9 * DAY) });
    t.same([await owedBySettlement(sim), await sim.flags()], [[last / 50], []]);
  });

t.test('one stray reading does not undo a jump that stays', async (t) => {
  const sim = await startClosing(t, glitch(150_000, -3 * HOUR, 2 * HOUR));
  sim.youtube.setVideo(A, { views: 150_000, ...glitch(100_000, 2 * HOUR, 3 * HOUR) });
  await sim.runUntil(day(4.25), HOUR);
  t.same([await owedBySettlement(sim), await sim.flags()], [[3000], ['views_jumped']]);
});

t.test('a fall that stays counts, though growth soon makes up for it', async (t) => {
  const sim = await startCampaign(t, { deals: [TERMS], videos: { [A]: { views: 70_000 } } });
  for (let days = 0.25; days <= 4.5; days += 0.25) {
    sim.youtube.setVideo(A, { views: 70_000 + 10_000 * days - (days >= 3 ? 15_000 : 0) });
    await sim.runUntil(day(days));
  }
  t.same([await owedBySettlement(sim), await sim.flags()], [[1700], ['views_jumped']]);
});

for (const [views, from, to] of [
  [900_000, -24.1, -23.9],
  [900_000, -6.1, -5.9],
  [0, -20, -1],
])
  t.test(`${views} that passed ${-to} hours before holds nothing up`, async (t) => {
    const sim = await startClosing(t, glitch(views, from * HOUR, to * HOUR));
    t.same([await owedBySettlement(sim), await sim.flags()], [[2000], []]);
  });

t.test('a jump that was set aside stays so once it is paid', async (t) => {
  const sim = await startClosing(t, glitch(150_000, 0, 2 * DAY));
  await sim.run(5.5);
  await sim.api.put('/collections/c/deals/ada/dismissals/views_jumped', {});
  await sim.pay('all', { amount: 3000 });
  t.same(await sim.flags(), []);
});

t.test('a window with a left-out reading is edited like any other', async (t) => {
  const sim = await startClosing(t, glitch(0, 0, HOUR));
  await sim.run(4);
  t.equal((await sim.edit({ windowDays: 9 }, AMEND)).status, 200);
});

t.test('an import while a window is edited counts once that is taken back', async (t) => {
  const sim = await acrossOutage(t, {}, { after: 1_100_000 });
  await sim.run(5);
  await sim.edit({ windowDays: 30 });
  await importReading(sim, DEADLINE, 101_000);
  await sim.edit({});
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2020 });
});

for (const [name, terms, at, state] of [
  ['that was settled on', {}, DEADLINE + HOUR, 'settled'],
  ['that it does not bear on', { guaranteedViews: 104_000 }, day(5), 'unresolved'],
])
  t.test(`an import while a window is edited loses no figure ${name}`, async (t) => {
    const sim = await acrossOutage(t, terms, { after: 110_000 });
    await sim.runUntil(day(40), 2 * DAY);
    await sim.edit({ windowDays: 5 }, '?force=true');
    t.equal((await importReading(sim, at, 115_000, AMEND)).body.imported, 1);
    await sim.edit({}, '?force=true');
    t.hasStrict(await sim.deal(), { state, evidence: [{ views: 105_000 }] });
  });

t.test('a held video keeps its deal open, and a make-good’s outage no price', async (t) => {
  const terms = { ...TERMS, videos: [A, B], makeGoods: [B] };
  const videos = { [B]: glitch(0, 0, 5 * HOUR) };
  const sim = await startCampaign(t, { deals: [terms], videos });
  await sim.runUntil(DEADLINE, 6 * HOUR);
  t.hasStrict(await sim.deal(), { state: 'running', views: 180_000 });
  sim.youtube.setVideo(B, { views: 98_000 });
  await sim.run(4);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 1800 });
});

t.test('a spike that only partly passes leaves a range', async (t) => {
  const sim = await startClosing(t, glitch(900_000, 0, 6 * HOUR));
  sim.youtube.setVideo(A, { views: 300_000 });
  await sim.runUntil(day(4.5), 6 * HOUR);
  t.hasStrict(await sim.deal(), { state: 'unresolved', range: { low: 2000, high: 6000 } });
});

for (const [when, from] of [
  ['at the deadline', 0],
  ['before it', -10 * MINUTE],
])
  t.test(`a last reading of 0 ${when} settles nothing if the video then goes`, async (t) => {
    const videos = { [A]: { views: 100_000, ...glitch(0, from, DAY) } };
    const sim = await startCampaign(t, { deals: [TERMS], videos });
    await sim.runUntil(DEADLINE + from, 6 * HOUR);
    sim.youtube.setVideo(A, { state: 'deleted' });
    await sim.runUntil(day(5), 6 * HOUR);
    t.hasStrict(await sim.deal(), { state: 'unresolved', owed: null });
  });

t.test('an imported figure is taken as given, and an agreed one ends the wait', async (t) => {
  const sim = await startClosing(t, glitch(0, 0, DAY));
  await sim.edit({ agreed: { views: 120_000 } });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2400 });
  await sim.edit({}, AMEND);
  await sim.runUntil(DEADLINE + 10 * MINUTE);
  await importReading(sim, DEADLINE + MINUTE, 400_000);
  t.has(await sim.deal(), { state: 'settled', owed: 8000, flags: { length: 0 } });
});

t.test('an imported reading that agrees with a doubtful one bears it out', async (t) => {
  const sim = await startClosing(t, glitch(200_000, 0, 9 * DAY));
  await sim.runUntil(DEADLINE + 21 * HOUR, 7 * HOUR);
  await importReading(sim, DEADLINE + 20 * HOUR, 200_000);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 4000 });
});

t.test('an imported reading that is back on the line ends a doubt', async (t) => {
  const sim = await startClosing(t, glitch(112_000, 0, 3 * HOUR));
  await sim.runUntil(DEADLINE + 2 * HOUR, HOUR);
  await importReading(sim, DEADLINE + 90 * MINUTE, 101_000);
  t.has(await sim.deal(), { state: 'settled', owed: 2001.06, flags: { length: 0 } });
});

t.test('an imported reading at the deadline is given, even near a doubtful one', async (t) => {
  const sim = await startClosing(t, glitch(200_000, 0, 9 * DAY));
  await sim.runUntil(DEADLINE + 10 * MINUTE);
  await importReading(sim, DEADLINE + MINUTE, 195_000);
  t.has(await sim.deal(), { state: 'settled', owed: 3900, flags: { length: 0 } });
});

t.test('a spike that a mistaken import bore out is left out once that is removed', async (t) => {
  const sim = await startClosing(t, glitch(900_000, 0, 3 * HOUR));
  await sim.runUntil(DEADLINE + 2 * HOUR, HOUR);
  await importReading(sim, DEADLINE + 90 * MINUTE, 900_000);
  await sim.runUntil(day(4), HOUR);
  await sim.api.delete(`/videos/${A}/readings${AMEND}&at=${iso(DEADLINE + 90 * MINUTE)}`);
  t.same([await owedBySettlement(sim), await sim.flags()], [[18_000, 2000], []]);
});

for (const hoursOff of [24, 60])
  testOnEachDatabase(`a dip after ${hoursOff} hours off is left out`, async (t, database) => {
    const videos = { [A]: { views: 100_000, ...glitch(85_000, -3 * HOUR, HOUR) } };
    const sim = await startCampaign(t, { database, deals: [TERMS], videos });
    await sim.runUntil(DEADLINE - (hoursOff + 2) * HOUR, 2 * HOUR);
    await sim.runUntil(DEADLINE - 2 * HOUR);
    await sim.runUntil(DEADLINE + 3 * HOUR, 30 * MINUTE);
    t.same([await owedBySettlement(sim), await sim.flags()], [[2000], []]);
  });

for (const [when, hoursSinceSound, wasOff] of [
  ['six hours before', 7, false],
  ['sixteen hours before', 17, false],
  ['during an outage', 26, true],
])
  t.test(`growth after a real fall ${when} is not the end of a dip`, async (t) => {
    const sim = await startCampaign(t, { deals: [TERMS], videos: { [A]: { views: 100_000 } } });
    await sim.runUntil(DEADLINE - hoursSinceSound * HOUR, 3 * HOUR);
    sim.youtube.setVideo(A, { views: 85_000 });
    if (wasOff) await sim.runUntil(DEADLINE - 2 * HOUR);
    await sim.runUntil(DEADLINE, HOUR);
    for (let hours = 2; hours <= 26; hours += 2) {
      sim.youtube.setVideo(A, { views: 85_000 + 1000 * hours });
      await sim.runUntil(DEADLINE + hours * HOUR);
    }
    t.same([await owedBySettlement(sim), await sim.flags()], [[1700], ['views_jumped']]);
  });

t.test('a jump keeps its flag through an import, after its readings have gone', async (t) => {
  const sim = await startClosing(t, glitch(900_000, 0, 99 * DAY));
  await sim.runUntil(DEADLINE + 2 * HOUR, HOUR);
  await importReading(sim, DEADLINE + 90 * MINUTE, 900_000);
  await sim.runUntil(day(36), 2 * DAY);
  await importReading(sim, day(20) + MINUTE, 900_000);
  t.ok((await sim.flags()).includes('views_jumped'));
});

t.test('a fall from before the last day holds nothing up', async (t) => {
  const sim = await startClosing(t, glitch(85_000, -30 * HOUR, 9 * DAY));
  t.same([await owedBySettlement(sim), await sim.flags()], [[1700], []]);
});

t.test('a spike is still left out when its history has been thinned', async (t) => {
  // The spike spans midnight, whose reading is the one that thinning keeps of that day.
  const publishedAt = day(0) - 10 * HOUR;
  const deadline = publishedAt + 3 * DAY;
  const spike = { views: 150_000, from: deadline - 3 * HOUR, to: deadline + 3 * HOUR };
  const videos = { [A]: { publishedAt, views: 100_000, glitch: spike } };
  const sim = await startCampaign(t, { deals: [{ ...TERMS, windowDays: 30 }], videos });
  await sim.runUntil(deadline + DAY, HOUR);
  await sim.runUntil(day(21), DAY);
  await sim.edit({ windowDays: 3 });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2000 });
});

t.test('a deal that is entered afterwards is judged by the same readings', async (t) => {
  const sim = await startClosing(t, glitch(0, 0, HOUR));
  await sim.runUntil(day(5), 6 * HOUR);
  await sim.api.put('/collections/late', { deals: [TERMS] });
  t.hasStrict(await sim.deal('ada', 'late'), { state: 'settled', owed: 2000 });
});

t.test('a young video that grows as videos do is never held', async (t) => {
  const deals = [1, 2].map((windowDays, place) => ({
    ...{ ...TERMS, id: `d${place}`, windowDays },
    videos: [[A, B][place]],
  }));
  const growing = { views: null, finalViews: 5_000_000 };
  const sim = await startCampaign(t, { deals, videos: { [A]: growing, [B]: growing } });
  for (const [place, { id, windowDays }] of deals.entries()) {
    await sim.runUntil(day(windowDays), 2 * HOUR);
    const { views } = sim.youtube.countsAt([A, B][place]);
    t.has(await sim.deal(id), { state: 'settled', views, flags: { length: 0 } });
  }
});

t.test('views that YouTube takes away flag a deal until it is paid', async (t) => {
  const sim = await startClosing(t);
  const fallTo = async (views) => {
    sim.youtube.setVideo(A, { views });
    await sim.runUntil(sim.clock.time + DAY);
    return (await sim.deal()).flags;
  };
  t.same(await fallTo(95_000), []);
  t.match(await fallTo(94_999), [{ code: 'views_jumped', detail: 'over 5%' }]);
  await sim.api.put('/collections/c/deals/ada/dismissals/views_jumped', {});
  t.same(await fallTo(94_000), []);
  t.match(await fallTo(20_001), [{ code: 'views_jumped', detail: 'over 75%' }]);
  await sim.pay('all', { amount: 2000 });
  t.same([await owedBySettlement(sim), await sim.flags()], [[2000], []]);
});

/** Read until `off`, and next at `on`, when the count is `after`. */
async function acrossOutage(t, terms, { off = 2.5, on = 3.5, before = 100_000, after, database }) {
  const deals = [{ ...TERMS, ...terms }];
  const sim = await startCampaign(t, { database, deals, videos: { [A]: { views: before } } });
  await sim.runUntil(day(off), 6 * HOUR);
  sim.youtube.setVideo(A, { views: after });
  await sim.runUntil(day(on));
  return sim;
}

testOnEachDatabase('a million views during an outage leave a range', async (t, database) => {
  const sim = await acrossOutage(t, {}, { after: 1_100_000, database });
  const unresolved = { state: 'unresolved', owed: null, range: { low: 2000, high: 22_000 } };
  t.hasStrict(await sim.deal(), unresolved);
  await sim.run(6);
  t.hasStrict(await sim.deal(), unresolved);
  t.match(await statement(sim), '$2,000.00 to $22,000.00');
  t.hasStrict(await sim.cost(), { total: null, complete: false });

  const readings = [
    { video: A, at: iso(DEADLINE - 4 * HOUR), views: 100_000 },
    { video: A, at: iso(DEADLINE + 2 * HOUR), views: 103_000 },
  ];
  await sim.api.post('/readings', { readings });
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    owed: 2040,
    range: null,
    dueAt: iso(DEADLINE + 30 * DAY),
  });
  t.same(await sim.flags(), []);
});

t.test('an outage over most of the window decides no guarantee and no bonus', async (t) => {
  const terms = { cpm: null, fee: 1000, guaranteedViews: 50_000 };
  const outage = { off: 0.25, on: 3.15, before: 5000, after: 51_000 };
  const sim = await acrossOutage(t, terms, outage);
  await sim.run(5);
  t.hasStrict(await sim.deal(), {
    state: 'unresolved',
    owed: 1000,
    range: { low: 1000, high: 1000 },
    guarantee: { status: 'unknown', shortfall: null },
  });
  t.same(await sim.events('deal.guarantee_missed'), []);
  await sim.edit({ guaranteedViews: null, bonuses: [{ views: 50_000, amount: 1 }] });
  t.hasStrict(await sim.deal(), { state: 'unresolved', range: { low: 1000, high: 1001 } });
  await sim.edit({ guaranteedViews: 60_000 });
  t.hasStrict(await sim.deal(), { state: 'settled', guarantee: { status: 'missed' } });
});

t.test(
  'two sides within 10% of the amount settle it, and it is due from the deadline',
  async (t) => {
    const near = await acrossOutage(t, {}, { after: 110_000 });
    t.hasStrict(await near.deal(), { state: 'settled', owed: 2100, dueAt: iso(day(33)) });
    await near.edit({ cpm: null, cpmTiers: [{ fromViews: 50_000, cpm: 20 }] }, AMEND);
    t.hasStrict(await near.deal(), { state: 'unresolved', range: { low: 1000, high: 1200 } });
    await near.edit({ agreed: { owed: 1100 } });
    t.hasStrict(await near.deal(), { state: 'settled', owed: 1100, range: null });
  },
);

t.test('a glitch on either side of an outage is left out', async (t) => {
  for (const [from, to] of [
    [-13 * HOUR, -11 * HOUR],
    [11 * HOUR, 13 * HOUR],
  ]) {
    const videos = { [A]: { views: 100_000, ...glitch(0, from, to) } };
    const sim = await startCampaign(t, { deals: [TERMS], videos });
    await sim.runUntil(day(2.5), 3 * HOUR);
    await sim.runUntil(day(3.5));
    await sim.runUntil(day(4), 3 * HOUR);
    t.same(await owedBySettlement(sim), [2000]);
  }
});

t.test('a guarantee that is still short after its deadline has almost surely missed', async (t) => {
  const deals = [{ ...ADA, guaranteedViews: 100_000 }];
  const sim = await startCampaign(t, { deals, videos: { [A]: { publishedAt: day(-9) } } });
  t.hasStrict(await sim.deal(), { guarantee: { status: 'unknown' }, viewsAtMost: 90_000 });
  t.match(await statement(sim), 'guarantee of 100,000 almost surely missed');
  t.match((await sim.api.get('/campaigns/c/deals')).body, 'Almost surely missed');
  await sim.edit({ guaranteedViews: 90_000 });
  t.notMatch(await statement(sim), 'almost surely');
});

t.test('a settled deal that the service reopens is flagged', async (t) => {
  const sim = await startCampaign(t, { videos: { [A]: { state: 'unlisted' } } });
  await sim.run(3);
  sim.youtube.setVideo(A, { state: 'public', views: 150_000 });
  await sim.run(6);
  t.match((await sim.deal()).flags, [{ code: 'amended', detail: /3,300\.00.*4,500\.00/ }]);
  await sim.api.put('/collections/c/deals/ada/dismissals/amended', {});
  await sim.edit({ fee: 1 }, AMEND);
  t.same(await sim.flags(), [], 'an amendment by a person is no news to them');
});

t.test('an agreed amount says that the deal needs to be ended', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, agreed: { owed: 900 } }] });
  t.match(await statement(sim), 'To settle it now, mark it Ended');
  t.match((await sim.api.get('/campaigns/c/deals')).body, 'Mark it Ended');
  await sim.edit({ ended: true });
  t.notMatch(await statement(sim), 'mark it Ended');
});

const curves = fileURLToPath(new URL('../../../shared/curves', import.meta.url));
const skip = !existsSync(curves) && "the real view curves are not this project's to ship";
t.test('at most 1% of real videos are held back', { skip }, async (t) => {
  for (const { name, videos, held, fallen } of judgeClosings(curves, 30, HOUR))
    t.ok(videos > 100 && held + fallen <= videos / 100, name, { videos, held, fallen });
});
