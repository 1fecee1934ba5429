// What each audience is shown of a budget, of proposed deals and of sales.
import t from 'tap';
import { unzipSync } from 'fflate';
import { B, C, day } from '../deals/campaign.js';
import { SELLER, order, startSelling } from '../deals/sales/support.js';
import { tiktokAt } from '../networks/support.js';

const sim = await startSelling(t, {
  deals: [
    { ...SELLER, commission: { percent: 12.5 }, cap: 900, estimatedViews: 123_456 },
    { ...SELLER, id: 'bo', creator: 'Bo Sample', videos: [B], fee: 700, codes: ['BO10'] },
    { id: 'cy', creator: 'Cy Placeholder', videos: [C], fee: 50 },
    { id: 'zed', creator: 'Zed Maybe', fee: 4321, proposed: true },
  ],
});
await sim.api.patch('/collections/c', { budget: 7654 });
await sim.run(6);
await sim.send([order(1, 1, 1000), order(2, 3, 888), order(3, 2, 333, { codes: ['BO10'] })], 6);

const textOf = (html) => html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
const page = async (path) => textOf((await sim.api.get(path)).body);
const linkWith = async (settings, path = '/collections/c/shares') =>
  new URL((await sim.api.post(path, settings)).body.url).pathname;

/** All that a link opens, with the markup and without the marks between thousands. */
async function allOf(link) {
  const workbook = unzipSync((await sim.api.get(`${link}/report.xlsx`)).bytes);
  const parts = Object.values(workbook).map((bytes) => Buffer.from(bytes).toString());
  for (const path of ['', '?q=zed', '?creators=-revenue&results=roas', '/report.csv'])
    parts.push((await sim.api.get(link + path)).body.replaceAll(link, ''));
  return parts.join('\n').replace(/(?<=\d),(?=\d{3}\b)/g, '');
}

t.test('the team sees the budget, the results and what was expected', async (t) => {
  t.match(
    await page('/campaigns/c'),
    /Budget of \$7,654.00 Cost \$1,086.00.*Proposed \$4,321.00.*Left \$6,568.00/,
  );
  const text = await page('/campaigns/c/sales');
  t.match(text, /Of 2 of its 3 deals.*Orders 3 .*Revenue \$2,221.00.*ROAS\S* \* 2.14×/);
  t.match(text, 'Revenue, adding up to $2,221.00 Cost, $1,036.00 Paid back on 6 Jan 2027');
  t.match(await page('/campaigns/c/deals'), '73% of the 123,456 expected');
  t.match(await page('/campaigns'), '$4,321.00 proposed $6,568.00 left of $7,654.00');
  t.match(await page('/campaigns/c/deals/zed/statement'), /only proposed, at \$4,321.00.*Book it/);
  const { creatorId } = await sim.deal('bo');
  t.match(await page(`/creator/${creatorId}`), /Sales Orders 1 Revenue \$333.00.* 0.47× .* no /);
});

t.test('a campaign warns when it passes its budget, or can', async (t) => {
  const warningAt = async (budget) => {
    await sim.api.patch('/collections/c', { budget });
    const pattern = /Over budget|May pass its budget|Proposals exceed the budget/;
    const [own, listed] = [await page('/campaigns/c'), await page('/campaigns')];
    t.equal(pattern.exec(listed)?.[0], pattern.exec(own)?.[0]);
    return pattern.exec(own)?.[0];
  };
  t.equal(await warningAt(1085), 'Over budget');
  t.match(await page('/campaigns?attention=true'), 'Over budget');
  await sim.api.put('/collections/c/deals/di', { cpm: 5, cap: 200 });
  t.equal(await warningAt(1285), 'May pass its budget');
  t.equal(await warningAt(1286), 'Proposals exceed the budget');
  await sim.api.delete('/collections/c/deals/di');
  t.equal(await warningAt(7654), undefined);
});

for (const frozen of [false, true]) {
  t.test(
    `a client’s ${frozen ? 'final report' : 'link'} has only what it was made to show`,
    async (t) => {
      const SECRETS = /\b(?:Maybe|4321|7654|123456|ADA10)\b/;
      const SALES = /\b(?:1888|2221|333|12\.5|ROAS|Revenue)\b/;
      const COSTS = /\b(?:336|236|1036|700|ROAS|CPA|[Pp]aid back)\b/;

      const plain = await allOf(await linkWith({ frozen }));
      for (const hidden of [SECRETS, SALES, COSTS]) t.equal(hidden.exec(plain)?.[0], undefined);

      const withCosts = await allOf(await linkWith({ frozen, showCosts: true }));
      t.match(withCosts, '$100.00 fee + a commission');
      for (const hidden of [SECRETS, SALES]) t.equal(hidden.exec(withCosts)?.[0], undefined);

      const withSales = await allOf(await linkWith({ frozen, showSales: true }));
      t.match(withSales, 'adding up to $2221.00');
      for (const hidden of [SECRETS, COSTS]) t.equal(hidden.exec(withSales)?.[0], undefined);

      const withBoth = await allOf(await linkWith({ frozen, showSales: true, showCosts: true }));
      t.match(withBoth, /2\.14×/);
      t.equal(SECRETS.exec(withBoth)?.[0], undefined);
    },
  );
}

t.test('a creator sees the count and the sum only if they are paid on them', async (t) => {
  const ada = await page(await linkWith({}, '/collections/c/deals/ada/shares'));
  t.match(
    ada,
    /Orders 2 Revenue \$1,888.00.*Commission: 12.5% of \$1,888.00 from 2 orders \$236.00/,
  );
  t.notMatch(ada, /ROAS|CPA|123,456/);
  t.notMatch(await page(await linkWith({}, '/collections/c/deals/bo/shares')), /Revenue|\$333/);
});

t.test('beside another network, every report opens whatever money it has', async (t) => {
  const post = tiktokAt(day(1));
  await sim.api.post('/collections/c/videos', { videos: [post] });
  await sim.api.put('/collections/budget', { budget: 500, videos: [post] });
  await sim.api.put('/collections/offer', { videos: [post], deals: [{ fee: 5, proposed: true }] });
  await sim.api.post('/readings', { readings: [{ video: post, at: 'now', views: 9 }] });
  const failures = [];
  for (const id of ['c', 'budget', 'offer']) {
    const paths = [`/campaigns/${id}`, `/collections/${id}/report.xlsx`];
    for (const settings of [
      { showSales: true },
      { showCosts: true },
      { showSales: true, frozen: true },
    ]) {
      const link = await linkWith(settings, `/collections/${id}/shares`);
      paths.push(link, `${link}/report.csv`, `${link}/report.xlsx`);
    }
    for (const path of paths) if ((await sim.api.get(path)).status !== 200) failures.push(path);
  }
  t.same(failures, []);
});
