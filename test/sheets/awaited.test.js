import t from 'tap';
import { startSimulation } from '../support/simulation.js';
import { A, B, C, link, refusal, resend, send } from './support.js';

const [a, b, c] = [A, B, C].map(link);
const REEL = 'https://www.instagram.com/reel/Dd82-0TktaH/';
const HEAD = 'Deal ID,Creator,Platform,Link,Fee';

t.test('a deal waits for each of its rows, until that has its link', async (t) => {
  const sheet = (reel) => [HEAD, `x,Ada,YouTube,${a},4000`, `x,Ada,IG Reel,${reel},1500`];
  const stored = await send(sheet(''), { strict: true });
  t.has(stored.deals, [
    { fee: 5500, deliverables: [{ format: 'video', video: A }, { format: 'reel' }] },
  ]);
  t.strictSame(
    (await resend(stored, sheet(REEL), { strict: true })).deals[0].deliverables,
    undefined,
  );

  const twice = (second) => [HEAD, `x,Ada,YouTube,${a},4000`, `x,Ada,YouTube,${second},`];
  const waiting = await send(twice('TBD'), { strict: true });
  t.strictSame(
    [waiting, await resend(waiting, twice(b))].map(({ deals }) => deals[0].expectedVideos),
    [2, undefined],
  );
});

t.test('a row says what it awaits by its platform or its link', async (t) => {
  for (const [cells, deliverables] of [
    ['Instagram,', [{ format: 'post' }]],
    ['TikTok,TBD', [{ format: 'tiktok' }]],
    ['Instagram + TikTok,', [{ format: 'post' }, { format: 'tiktok' }]],
    ['IG Story,', [{ format: 'other', label: 'Story' }]],
    [',https://www.tiktok.com/@ada', [{ format: 'tiktok' }]],
    ['YouTube,https://www.instagram.com/ada', undefined],
  ])
    t.strictSame(
      (await send([HEAD, `x,Ada,${cells},5`], { strict: true })).deals[0].deliverables,
      deliverables,
      cells,
    );
  const podcast = await send([
    HEAD,
    `x,Ada,YouTube,${a},400`,
    'x,Ada,Podcast,,150',
    'y,Bo,Podcast,,9',
  ]);
  t.has(
    [podcast.deals, podcast.skipped],
    [[{ fee: 550, deliverables: [{}, { label: 'Podcast' }] }], [{ row: 4 }]],
  );
});

t.test(
  'what a person has said that it awaits stays, and whose views count is not guessed',
  async (t) => {
    const sheet = [
      `${HEAD},Guaranteed views`,
      `x,Ada,YouTube,${a},4000,50k`,
      'x,Ada,Instagram,,1500,',
    ];
    t.match(await refusal(send(sheet)), { detail: /Agreed deliverables/ });
    const deliverables = [
      { format: 'video', counted: true },
      { format: 'reel', counted: false },
    ];
    const stored = { videos: [A], deals: [{ id: 'x', videos: [A], creator: 'Ada', deliverables }] };
    t.strictSame((await send(sheet, { stored })).deals[0].deliverables, deliverables);
  },
);

t.test(
  'the fees of a bundle add up unasked only where none can be a repeat or a total',
  async (t) => {
    const sheet = (...fees) => [
      HEAD,
      `x,Ada,,${a},${fees[0]}`,
      `x,Ada,,${REEL},${fees[1]}`,
      `x,Ada,,${b},${fees[2]}`,
    ];
    t.equal((await send(sheet(40, 15, 12))).deals[0].fee, 67);
    for (const fees of [
      [40, 40, 40],
      [40, 40, 12],
      [27, 15, 12],
    ])
      t.match(await refusal(send(sheet(...fees))), { parameter: 'repeated' }, String(fees));
  },
);

t.test('a respelt row that is matched keeps its deal, and the name that was paid', async (t) => {
  const { api } = await startSimulation(t);
  await api.put(
    '/collections/a',
    'Creator,Video,Fee,Net days\nAda Example,TBD,500,900\nBo Sample,TBD,700,800',
  );
  await api.put('/collections/a/deals/bo-sample/payments/p', { amount: 100 });
  const respelt = 'Creator,Video,Fee\nAda Exampel,TBD,500\nBo Sampel,TBD,750';
  for (const query of ['?match=2:ada-example,3:bo-sample', ''])
    t.has((await api.put(`/collections/a${query}`, respelt)).body.deals, [
      { id: 'ada-example', creator: 'Ada Exampel', netDays: 900 },
      { id: 'bo-sample', creator: 'Bo Sample', fee: 750, netDays: 800 },
    ]);
});

t.test('a video that was added by hand is asked about, and can be kept for good', async (t) => {
  const { api } = await startSimulation(t);
  const sheet = `Creator,Video,Fee\nAda,${a},5`;
  await api.put('/collections/a', sheet);
  await api.post('/collections/a/videos', { videos: [b, c] });
  const { questions } = (await api.put('/collections/a', sheet)).body;
  t.strictSame(
    questions.map(({ code }) => code),
    ['removes_added_video', 'removes_added_video'],
  );
  const accept = [questions[0].answers[1].value, questions[1].answers[0].value];
  for (const query of [`?accept=${accept}`, ''])
    t.strictSame((await api.put(`/collections/a${query}`, sheet)).body.videos, [A, C]);
});
