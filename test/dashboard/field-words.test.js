import t from 'tap';
import { plainly, withPageDates } from '../../src/dashboard/plain-words.js';
import { videoIds } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';

const [video] = videoIds(1);

t.test('a page’s script is told each error in words for its field', async (t) => {
  const { api } = await startSimulation(t);
  await api.put('/collections/a', { videos: [] });
  for (const [terms, pointer, words] of [
    [{ bonuses: [{ amount: 5 }] }, '/bonuses/0/views', 'Fill this in.'],
    [{ windowDays: 1.5 }, '/windowDays', 'Give a whole number.'],
    [{ commission: { percent: 101 } }, '/commission/percent', 'Give a number from 0 to 100.'],
    [{ agreed: { owed: -1 } }, '/agreed/owed', 'This cannot be negative.'],
    [{ invoice: 'x'.repeat(101) }, '/invoice', 'Use at most 100 ordinary characters.'],
    [{ fee: 9, cap: 8 }, '/cap', 'The cap is below the fee, and it limits the fee too.'],
    [{ codes: ['A', 'B,C'] }, '/codes/1', '“B,C”: each line is one promo code.'],
    [
      { publishFrom: '2027-05-03', publishBy: '2027-05-01' },
      '/publishBy',
      'This is before “Publish from”.',
    ],
    [
      { expectedVideos: 2, deliverables: [{ format: 'reel' }] },
      '/deliverables',
      'This takes the place of “Expected posts”; give only one of them.',
    ],
    [
      { makeGoods: [video] },
      '/makeGoods',
      `The make-good ${video} is not one of this deal's posts.`,
    ],
  ]) {
    const { body } = await api.put('/collections/a/deals/d', terms, { 'x-page-script': 'true' });
    t.hasStrict(body.entries, [{ pointer, atField: words }], pointer);
  }
});

t.test('a page is told of every settled deal that would change', async (t) => {
  const { api } = await startSimulation(t);
  const owing = (owed) => ({
    currency: 'EUR',
    deals: Array.from({ length: 150 }, (_, n) => ({ id: `d${n}`, ended: true, agreed: { owed } })),
  });
  await api.put('/collections/a', owing(100));
  const page = { 'x-page-script': 'true' };
  const fewer = { ...owing(200), deals: owing(200).deals.slice(1) };
  for (const [campaign, words] of [
    [owing(200), '145 more settled deals'],
    [fewer, '144 more settled deals'],
  ])
    t.match((await api.put('/collections/a', campaign, page)).body.message, words);
  const { changes, changeCount } = (await api.put('/collections/a', owing(200))).body;
  t.strictSame([changes.length, changeCount], [100, 150]);
});

t.test('dates and nouns become the pages’, but not a user’s text, a link or an id', async (t) => {
  t.equal(
    withPageDates('On 2027-05-03, at 2027-05-03T09:00:00.000Z.'),
    'On 3 May 2027, at 3 May 2027, 09:00 UTC.',
  );
  const untouched = '“2027-05-04” and "2027-05-03" in run 2027-05-03-ab12cd on 2027-02-30';
  t.equal(withPageDates(untouched), untouched);
  t.equal(
    plainly('the video "my video" of this collection, like example.com/video/1'),
    'the post "my video" of this campaign, like example.com/video/1',
  );
});
