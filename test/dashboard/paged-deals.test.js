import { creatorIdFor } from '../../src/creators/creator.js';
import { HOUR } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { BROWSER } from './support.js';

const NUMBERS = Array.from({ length: 30 }, (_, n) => n);
const dealsOf = (campaign, from = 0, to = undefined) =>
  NUMBERS.slice(from, to).map((n) => `${campaign}/deals/d${n}`);

/**
 * Three campaigns of 30 deals that all missed their guarantee on the same day. The last three of
 * each are overdue. `old` is archived, and only its overdue deals are unpaid.
 */
async function startAgency(t, database) {
  const { api, youtube, runUntil } = await startSimulation(t, { database });
  const videos = videoIds(NUMBERS.length);
  for (const id of videos) youtube.setVideo(id, { publishedAt: START - HOUR, views: 10 });
  const deals = NUMBERS.map((n) => ({
    id: `d${n}`,
    creator: 'Zoë Sample',
    videos: [videos[n]],
    fee: 5,
    windowDays: 1,
    guaranteedViews: 1000,
    netDays: n < 27 ? 30 : 0,
  }));
  // Stored against the order of their ids, which a page must not depend on.
  for (const id of ['old', 'b', 'a'])
    await api.put(`/collections/${id}`, { client: id, currency: 'USD', deals });
  await runUntil(START + 74 * HOUR, 6 * HOUR);
  for (const deal of dealsOf('old', 0, 27))
    await api.put(`/collections/${deal}/payments/1`, { amount: 5 });
  await api.put('/collections/old', { deals, archived: true });
  return api;
}

/** Follows Next to the end: the deals listed, and every total that a tab or a pager gave. */
async function readThrough(api, first) {
  const deals = [];
  const totals = new Set();
  for (let path = first; path;) {
    const { body } = await api.get(path, BROWSER);
    const found = (pattern) => [...body.matchAll(pattern)].map(([, part]) => part);
    deals.push(...found(/<th scope="row">\s*<a [^>]*href="\/campaigns\/([^"]*)\/statement"/g));
    for (const total of [
      ...found(/aria-current="page">[^<]*<span[^>]*>(\d+)/g),
      ...found(/–\d+ of (\d+)/g),
    ])
      totals.add(Number(total));
    path = found(/href="([^"]+)" rel="next"/g)[0]?.replaceAll('&amp;', '&');
  }
  return { deals, totals: [...totals] };
}

testOnEachDatabase(
  'a list over several pages has each deal once, and as many as it says',
  async (t, database) => {
    const api = await startAgency(t, database);
    const overdue = ['a', 'b', 'old'].flatMap((id) => dealsOf(id, 27));
    const notYetDue = (...ids) => ids.flatMap((id) => dealsOf(id, 0, 27));
    const wholeOf = (id) => [...dealsOf(id, 27), ...notYetDue(id)];
    for (const [path, deals] of [
      ['/', [...overdue, ...notYetDue('a', 'b')]],
      ['/?flag=guarantee_missed', [...overdue, ...notYetDue('a', 'b')]],
      ['/?flag=payment_overdue', overdue],
      ['/?client=b', wholeOf('b')],
      ['/?client=old&flag=guarantee_missed', dealsOf('old', 27)],
      ['/?campaign=old', wholeOf('old')],
      ['/?campaign=old&flag=guarantee_missed', wholeOf('old')],
      [`/creator/${creatorIdFor('Zoë Sample', 0)}`, ['a', 'b', 'old'].flatMap((id) => dealsOf(id))],
    ])
      t.same(await readThrough(api, path), { deals, totals: [deals.length] }, path);
  },
);
