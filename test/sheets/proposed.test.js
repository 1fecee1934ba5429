import t from 'tap';
import { videoIds } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';
import { A, B, link, refusal, resend, send, warned } from './support.js';

const [a, b] = [link(A), link(B)];
const strict = { strict: true };
const sheet = (...rows) => ['Creator,Video,Fee,Status', ...rows];
const stages = ({ deals }) => deals.map(({ id, proposed }) => (proposed ? `${id}?` : id));

t.test('a status that comes before booking makes a proposed deal', async (t) => {
  const statuses = [
    'Shortlisted',
    '2. Negotiating',
    'prospect',
    'Contacted',
    'In talks',
    'Offer sent',
  ];
  for (const status of statuses)
    t.strictSame(
      stages(await send(sheet(`Ada,${a},5,Live`, `Bo,,9,${status}`), strict)),
      ['ada', 'bo?'],
      status,
    );
});

t.test('an unknown status can be said to mean proposed, for good', async (t) => {
  const rows = sheet('Bo,TBD,9,Simmering');
  t.has((await send(rows)).warnings[0].answers[2], {
    parameter: 'proposeStatuses',
    value: 'Simmering',
  });
  const stored = await send(rows, { proposeStatuses: 'Simmering' });
  t.strictSame(stages(await resend(stored, rows, strict)), ['bo?']);
  const remembered = { statuses: JSON.stringify([['negotiating', true]]) };
  t.strictSame(
    stages(await send(sheet('Bo,,9,Negotiating'), { remembered })),
    ['bo'],
    'an earlier answer holds',
  );
});

t.test('only a status books it, and it keeps its id and its estimate', async (t) => {
  const stored = {
    deals: [{ id: 'x', creator: 'Bo', videos: [], proposed: true, estimatedViews: 70 }],
  };
  for (const rows of [
    sheet('Bo,TBD,9,Signed'),
    sheet(`Bo,${b},9,Live`),
    ['Creator,Video,Fee,Status,Views expected at booking', 'Bo,TBD,9,Booked,'],
  ]) {
    const { deals } = await send(rows, { stored, ...strict });
    t.strictSame(
      deals.map(({ id, proposed, estimatedViews }) => [id, proposed, estimatedViews]),
      [['x', undefined, 70]],
    );
  }
  for (const rows of [['Creator,Video,Fee', 'Bo,TBD,9'], sheet('Bo,TBD,9,'), sheet('Bo,TBD,9,Hm')])
    t.strictSame(stages(await send(rows, { stored })), ['x?']);

  const withVideo = ['Creator,Video,Fee', `Bo,${b},9`];
  t.strictSame(warned(await send(withVideo, { stored })), ['still_proposed 2']);
  t.strictSame(stages(await send(withVideo, { stored, accept: 'books_deal:x', ...strict })), ['x']);
  const kept = await send(withVideo, { stored, keepDeals: 'x' });
  t.strictSame(stages(await resend(kept, withVideo, strict)), ['x?']);
});

t.test('a shortlist needs no prices', async (t) => {
  const stored = await send(['Creator,Status', 'Ada,Shortlisted'], strict);
  t.strictSame(stages(stored), ['ada?']);
  t.strictSame(stages(await resend(stored, ['Creator,Status', 'Ada,Booked'], strict)), ['ada']);
});

t.test('one creator’s deals keep their ids as they are booked or sorted', async (t) => {
  const two = await send(sheet('Bo,,5,Negotiating', 'Bo,,9,Negotiating'));
  const booked = await resend(two, sheet('Bo,TBD,9,Booked', 'Bo,TBD,5,Booked'), strict);
  t.strictSame(
    booked.deals.map(({ id, fee, proposed }) => [id, fee, proposed]),
    [
      ['bo', 5, undefined],
      ['bo-2', 9, undefined],
    ],
  );
  const twins = await send(sheet('Bo,TBD,5,Booked', 'Bo,,5,Negotiating'));
  const sorted = await resend(twins, sheet('Bo,,5,Negotiating', 'Bo,TBD,5,Booked'), {
    recorded: ['bo'],
    ...strict,
  });
  t.strictSame(stages(sorted).sort(), ['bo', 'bo-2?']);
});

t.test('a proposed row’s link is a sample, even after booking, until that is denied', async (t) => {
  const rows = (status) =>
    sheet(`Ada,${a},5,Live`, `Ada,${a},7,Negotiating`, `Bo,${b},9,${status}`);
  const stored = await send(rows('Shortlisted'), strict);
  t.strictSame([stored.videos, stored.deals.map(({ videos }) => videos)], [[A], [[A], [], []]]);
  t.match(stored.unused.at(-1), { row: 4, reason: /sample/ });
  const asked = await resend(stored, rows('Booked'));
  t.strictSame(
    [asked.videos, stages(asked), warned(asked)],
    [[A], ['ada', 'ada-2?', 'bo'], ['sample_video 4']],
  );
  const sample = await resend(stored, rows('Booked'), { accept: `sample_video:${B}` });
  t.strictSame((await resend(sample, rows('Live'), strict)).videos, [A]);
  const counted = await resend(stored, rows('Live'), { accept: `counts_video:${B}` });
  t.strictSame((await resend(counted, rows('Live'), strict)).videos, [A, B]);
  t.strictSame(stages(await send(sheet('Bo,https://bo.example/work,9,Prospect'), strict)), ['bo?']);
});

t.test('a proposed row records no payment until it is booked', async (t) => {
  const rows = (status) => ['Creator,Video,Fee,Status,Paid', `Bo,TBD,9,${status},9`];
  const stored = await send(rows('Negotiating'), { accept: 'columns' });
  t.strictSame([stored.payments.size, warned(stored)], [0, ['paid_unclear 2']]);
  t.equal((await resend(stored, rows('Signed'), strict)).payments.get('bo').amount, 9);
});

t.test('a deal that is under way or paid does not go back unasked', async (t) => {
  const stored = await send(sheet(`Ada,${a},5,Live`));
  const back = sheet(`Ada,${a},8,Negotiating`);
  for (const rows of [back, sheet('Ada,,8,Negotiating')]) {
    const asked = await resend(stored, rows);
    t.strictSame(
      [asked.deals, asked.videos, warned(asked)],
      [stored.deals, [A], ['back_to_proposed 2']],
    );
  }
  const kept = await resend(stored, back, { keepDeals: 'ada' });
  t.strictSame((await resend(kept, back, strict)).deals, stored.deals);
  const accept = 'back_to_proposed:ada';
  const accepted = await resend(stored, back, { accept, ...strict });
  t.strictSame([stages(accepted), accepted.videos], [['ada?'], []]);
  t.strictSame((await resend(stored, back, { accept, recorded: ['ada'] })).deals, stored.deals);
});

t.test('a proposed row of a booked deal is asked about', async (t) => {
  const rows = ['Deal ID,Video,Fee,Status', `x,${a},5,Live`, 'x,,,Negotiating'];
  const result = await send(rows);
  t.strictSame([stages(result), warned(result)], [['x'], ['doubtful_row 3']]);
});

t.test('what is done on a page outlasts the sheet', async (t) => {
  const { api } = await startSimulation(t);
  const [video] = videoIds(1);
  const path = '/collections/spring';
  const put = async (query, ...rows) =>
    (await api.put(path + query, Buffer.from(sheet(`Ada,${video},1000,Live`, ...rows).join('\n'))))
      .body;
  await api.put(path, { deals: [{ id: 'cy', creator: 'Cy', fee: 500, proposed: true }] });
  t.strictSame(stages(await put('', 'Bo,,9000,Shortlisted')), ['ada', 'bo?', 'cy?']);
  t.has((await api.get(`${path}/stats`)).body.cost, { committed: 1000, proposed: 9500 });
  t.strictSame(stages(await put('')), ['ada', 'cy?'], 'the sheet’s own goes with its row');

  await put('', 'Bo,,9000,Shortlisted');
  await api.put(`${path}/deals/bo`, { creator: 'Bo', fee: 9000 });
  t.match((await put('', 'Bo,,9000,Shortlisted')).questions, [
    { code: 'back_to_proposed', detail: /stored as booked/ },
  ]);
  t.strictSame(stages(await put('?keepDeals=bo', 'Bo,,9000,Shortlisted')), ['ada', 'bo', 'cy?']);
  t.strictSame(
    stages(await put('?accept=back_to_proposed:bo', 'Bo,,9000,Shortlisted')),
    ['ada', 'bo?', 'cy?'],
    'one answer is enough',
  );
});

t.test('beside proposed rows, a blank status is asked about', async (t) => {
  const rows = sheet('Ada,,5,Shortlisted', `Bo,${b},9,`);
  const { warnings } = await send(rows);
  t.match(warnings, [{ code: 'unread_status', rows: [3], detail: /has no status/ }]);
  const expected = [
    [['ada?'], []],
    [['ada?', 'bo'], [B]],
    [['ada?', 'bo?'], []],
  ];
  for (const [place, { parameter, value }] of warnings[0].answers.entries()) {
    const again = await resend(await send(rows, { [parameter]: value }), rows, strict);
    t.strictSame([stages(again), again.videos], expected[place], parameter);
  }
  t.strictSame(stages(await send(sheet(`Ada,${a},5,Live`, `Bo,${b},9,`), strict)), ['ada', 'bo']);
});

t.test('a deal’s further rows need no status, and take no answer about a blank', async (t) => {
  const rows = [
    'Deal ID,Video,Fee,Status',
    ...[`x,${a},5,Live`, `x,${b},,`, 'y,,9,Negotiating', 'y,TBD,,'],
  ];
  for (const answer of ['skipStatuses', 'keepStatuses', 'proposeStatuses', undefined]) {
    const result = await send(rows, { ...(answer && { [answer]: '(blank)' }), ...strict });
    t.strictSame(
      [stages(result), result.videos],
      [
        ['x', 'y?'],
        [A, B],
      ],
      answer,
    );
  }
});

t.test('beside proposed rows, a vague status is asked about', async (t) => {
  for (const status of ['Draft', 'Approved', 'In review']) {
    const row = `Bo,TBD,9,${status}`;
    t.strictSame(warned(await send(sheet('Ada,,5,Shortlisted', row))), ['unread_status D 3']);
    t.strictSame(stages(await send(sheet('Ada,TBD,5,Booked', row), strict)), ['ada', 'bo']);
  }
  const stored = await send(sheet('Ada,,5,Shortlisted', 'Bo,,9,Shortlisted'));
  const approved = await resend(stored, sheet('Ada,,5,Shortlisted', 'Bo,,9,Approved'));
  t.strictSame(stages(approved), ['ada?', 'bo?']);
  t.match(approved.warnings[0].detail, /stored as proposed stays so/);
  const all = await resend(stored, sheet('Ada,,5,In review', 'Bo,,9,In review'));
  t.strictSame([stages(all), warned(all)], [['ada?', 'bo?'], ['unread_status D 2,3']]);
});

t.test('an answer about a blank status does not pass to a deal that is under way', async (t) => {
  const rows = (...more) => sheet('Ada,,5,Shortlisted', 'Bo,,9,', ...more);
  for (const [parameter, questions, answers] of [
    ['skipStatuses', ['unread_status 4,5,7'], { keepRows: '4,5,7' }],
    [
      'proposeStatuses',
      ['unread_status 4,7', 'back_to_proposed 5'],
      { keepRows: '4,7', keepDeals: 'di' },
    ],
  ]) {
    const stored = await send(rows(`Cy,${a},7,Live`, 'Di,TBD,8,Booked'), {
      [parameter]: '(blank)',
    });
    const cleared = rows(`Cy,${a},7,`, 'Di,TBD,8,', 'Flo,,4,', `Ed,${b},6,`);
    const asked = await resend(stored, cleared);
    const booked = asked.deals.flatMap(({ id, proposed }) => (proposed ? [] : id));
    t.strictSame([booked, warned(asked)], [['cy', 'di', 'ed'], questions], parameter);
    const kept = await resend(stored, cleared, answers);
    t.strictSame((await resend(kept, cleared, strict)).deals, asked.deals);
  }
});

t.test('an answer about a blank status holds beside other answers and namesakes', async (t) => {
  const range = sheet('Ada,,5,Shortlisted', 'Di,,1000-2000,');
  const kept = await send(range, { proposeStatuses: '(blank)', keepRows: '3', ...strict });
  t.strictSame(stages(kept), ['ada?', 'di?']);

  const rows = (status) => sheet('Ada,,5,Shortlisted', 'Bo,,9,', `Bo,TBD,700,${status}`);
  const stored = await send(rows('Booked'), { skipStatuses: '(blank)' });
  const cleared = await resend(stored, rows(''));
  t.strictSame([stages(cleared), warned(cleared)], [['ada?', 'bo'], ['unread_status 4']]);
});

t.test('a second column of statuses that calls a row proposed is pointed out', async (t) => {
  const rows = (stage) => [
    'Creator,Video,Fee,Deal stage,Status',
    ...[`Ada,TBD,5,${stage},In progress`, `Bo,${b},9,Booked,Live`],
  ];
  const [asked] = (await send(rows('Shortlisted'))).warnings;
  t.match(asked.detail, /Row 2 has "Shortlisted" in column D .* counts as booked/);
  t.has(asked.answers[1], { parameter: 'statusColumn', value: 'D' });
  const chosen = { statusColumn: 'D', accept: 'columns' };
  t.strictSame(stages(await send(rows('Shortlisted'), { ...chosen, ...strict })), ['ada?', 'bo']);
  t.strictSame(warned(await send([...rows('Shortlisted'), 'Cy,TBD,7,Booked,Cancelled'], chosen)), [
    'doubtful_row 4',
  ]);

  const confirmed = await send(rows('Booked'), { accept: 'columns' });
  t.strictSame(warned(await resend(confirmed, rows('Shortlisted'))), ['columns']);
  const active = [...rows('Booked'), 'Cy,,9000,Shortlisted,Active'];
  t.strictSame(warned(await resend(confirmed, active)), ['columns']);
  const passed = await resend(confirmed, rows('Shortlisted'), { accept: 'columns' });
  t.strictSame(warned(await resend(passed, rows('Shortlisted'))), []);
});

t.test('a booked deal with no video does not go back unasked', async (t) => {
  const stored = await send(sheet('Ada,TBD,1000,Booked'));
  const asked = await resend(stored, sheet('Ada,,3000,Negotiating'));
  t.strictSame([asked.deals, warned(asked)], [stored.deals, ['back_to_proposed 2']]);
});

t.test('one answer serves all the rows that an earlier import read as booked', async (t) => {
  const rows = (status) => sheet(`Ada,${a},5,${status}`, `Bo,,6,${status}`, `Cy,,7,${status}`);
  const stored = await send(rows('Booked'));
  const shortlist = rows('Shortlisted');
  const { warnings } = await resend(stored, shortlist);
  t.strictSame(warned({ warnings }), ['back_to_proposed 2,3,4']);
  t.match(warnings[0].detail, /an earlier import may have read those rows as booked.*row 2\./);
  const [keep, back] = warnings[0].answers.map(({ value }) => ({ accept: value, ...strict }));

  const kept = await resend(await resend(stored, shortlist, keep), shortlist, strict);
  t.strictSame(kept.deals, stored.deals);
  const proposed = await resend(stored, shortlist, back);
  t.strictSame([stages(proposed), proposed.videos], [['ada?', 'bo?', 'cy?'], []]);
  t.strictSame(stages(await resend(stored, shortlist, { ...back, keepDeals: 'bo' })), [
    'ada?',
    'bo',
    'cy?',
  ]);
});

t.test('the link of a deal that stays proposed is not the campaign’s', async (t) => {
  const stored = await send(sheet('Bo,,9,Shortlisted'));
  const kept = await resend(stored, sheet(`Bo,${b},9,`), { keepDeals: 'bo', ...strict });
  t.strictSame([kept.videos, stages(kept)], [[], ['bo?']]);
  t.match(kept.unused, [{ row: 2, reason: /sample/ }]);
  t.strictSame(warned(await resend(kept, sheet(`Bo,${b},9,Booked`))), ['sample_video 2']);
});

t.test('a sample is remembered while its row is absent', async (t) => {
  const ada = `Ada,${a},5,Live`;
  const absent = await resend(await send(sheet(ada, `Bo,${b},9,Shortlisted`)), sheet(ada));
  const back = await resend(absent, sheet(ada, `Bo,${b},9,Booked`));
  t.strictSame([back.videos, warned(back)], [[A], ['sample_video 3']]);
});

t.test('a proposed price that cannot be read is a question', async (t) => {
  const prices = ({ currency, deals }) => [currency, ...deals.map(({ fee }) => fee)];
  const stored = { currency: 'USD' };
  for (const firm of ['1000', '$1000']) {
    for (const fee of ['2000-3000', 'asking 5k', '€900']) {
      const rows = sheet(`Ada,${a},${firm},Live`, `Bo,,${fee},Negotiating`, 'Cy,,$7,Prospect');
      const { questions } = await refusal(send(rows, { stored, ...strict }));
      t.strictSame(warned({ warnings: questions }), ['unread_price 3'], fee);
      const [{ parameter, value }] = questions[0].answers;
      const kept = await resend(await send(rows, { stored, [parameter]: value }), rows, strict);
      t.strictSame(
        [stages(kept), prices(kept)],
        [
          ['ada', 'bo?', 'cy?'],
          ['USD', 1000, undefined, 7],
        ],
      );
    }
  }
  const rows = (status) => sheet(`Ada,${a},$5,Live`, `Bo,TBD,2000-3000,${status}`);
  const kept = await send(rows('Negotiating'), { keepRows: '3' });
  t.has(
    await refusal(resend(kept, rows('Booked'))),
    { code: 'invalid_sheet' },
    'a booked row needs its price',
  );
  const alone = await send(sheet('Bo,,€900,Negotiating'), { stored });
  t.strictSame(prices(alone), ['USD', undefined], 'an offer does not change the currency');
});
