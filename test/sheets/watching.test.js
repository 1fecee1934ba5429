import t from 'tap';
import { A, link, send } from './support.js';

const channelsOf = ({ deals }) => deals.map(({ channel }) => channel);

t.test('a column of channels is found by its cells, whatever its heading', async (t) => {
  const result = await send(
    'Creator,Wo,Video,Fee\n' +
      'Ada,https://www.youtube.com/@ada/videos?si=x,,100\n' +
      `Bo,youtube.com/channel/UCbo00000000000000000000,${link(A)},200\n` +
      'Cy,https://m.youtube.com/@%E7%8C%AB%E3%81%A1,,450\n',
  );
  t.same(channelsOf(result), ['@ada', 'UCbo00000000000000000000', '@猫ち']);
  t.match(result.warnings, { length: 1, 0: { code: 'columns' } });
});

t.test('bare handles count only under a heading that says whose they are', async (t) => {
  const sheet = (heading) =>
    send(`Creator,${heading},Video,Fee\nAda,@ada,,100\nBo,@bo,${link(A)},5\n`);
  t.same(channelsOf(await sheet('YouTube')), ['@ada', '@bo']);
  t.same(channelsOf(await sheet('Instagram')), [undefined, undefined]);
});

t.test('links, codes, dates and the label are read', async (t) => {
  const { deals, warnings } = await send(
    'Creator,Channel link,Video,Fee,Must contain,Publish by,Paid promotion,Days to keep\n' +
      'Ada,@ada,,100,https://shop.example/ada?a=1; ADA15; #ad,2027-03-04,Yes,90 days\n',
    { videoColumn: 'C' },
  );
  t.has(deals[0], {
    mustContain: ['https://shop.example/ada?a=1', 'ADA15', '#ad'],
    publishBy: '2027-03-04',
    paidPromotion: true,
    keepDays: 90,
  });
  t.same(warnings, []);
});

t.test('a cell about watching that cannot be read is a warning, and fails no import', async (t) => {
  for (const [headings, cells, detail] of [
    ['Channel link', 'youtube.com/c/ada', /custom link.*@handle/],
    ['Publish by', '15/1/2570', /year 2570/],
    ['Channel link,Promo code', '@ada,Use ADA15 for 15% off', /not only codes/],
    ['Publish from,Publish by', '2027-03-04,2027-01-01', /before/],
    ['Must contain', '???; ADA15', /a link, a code or a hashtag/],
    ['Must contain', 'shop.example/ada ADA15', /an entry of its own/],
    ['Days to keep', '0', /keep/i],
  ]) {
    const { deals, warnings } = await send(
      `Creator,Video,Fee,${headings}\nAda,,100,${cells}\nBo,${link(A)},5\n`,
    );
    t.same(
      deals.map(({ fee }) => fee),
      [100, 5],
      headings,
    );
    t.match(warnings, [{ code: 'unread_column', rows: [2], detail }], headings);
  }
});

t.test('the warning about day and month can be answered', async (t) => {
  const sheet = `Creator,Video,Fee,Publish by\nAda,,100,03/04/2027\nBo,${link(A)},5\n`;
  const [{ parameter, value }] = (await send(sheet)).warnings[0].answers;
  const { deals, warnings } = await send(sheet, { [parameter]: value });
  t.same([deals[0].publishBy, warnings], ['2027-04-03', []]);
});

t.test('links and codes in several columns are read together, beside a channel', async (t) => {
  const terms = ',100,https://shop.example/ada,ADA15,#ad,2027-03-04\n';
  const sheet = (heading, cell) =>
    `Creator,${heading},Video,Fee,Tracking link,Promo code,Must contain,Go-live date\nAda,${cell},${link(A)}${terms}`;
  const { deals, warnings } = await send(sheet('Channel link', '@ada'));
  t.same(
    [deals[0].mustContain, deals[0].publishBy, warnings],
    [['https://shop.example/ada', 'ADA15', '#ad'], '2027-03-04', []],
  );
  const chosen = await send(sheet('YouTube channel', '@ada'), { mustContainColumn: 'E,G' });
  t.same(chosen.deals[0].mustContain, ['https://shop.example/ada', '#ad']);
  t.same((await send(sheet('Notes', ''))).deals[0].mustContain, ['#ad']);
});

t.test('a due date may be a spreadsheet’s serial number', async (t) => {
  const { deals } = await send(`Creator,Video,Fee,Publish by\nAda,${link(A)},100,46460\n`);
  t.equal(deals[0].publishBy, '2027-03-14');
});
