import t from 'tap';
import { DAY } from '../../src/platform/time.js';
import { runCli, startInstagram } from '../support/cluster.js';

const TOKEN = 'an-invented-token';
const instagram = await startInstagram(t, TOKEN);
const publishedAt = Date.now() - 10 * DAY;
const reel = instagram.publish('ada', {
  publishedAt,
  views: 12_345,
  hideLikes: true,
  caption: 'Tea with @shop',
});
for (let count = 0; count < 60; count++) instagram.publish('ada', { kind: 'photo' });
instagram.setAccount('bo', { kind: 'personal' });
const check = (args, env) => runCli(['check', ...args], { ...instagram.env, ...env });

t.test('it pages the account as far as the post, and prints what it understood', async (t) => {
  const { code, stdout } = await check([
    reel.url,
    '--instagram',
    '@Ada',
    '--must-contain',
    '@shop',
  ]);
  t.equal(code, 0);
  for (const line of [
    /Expires/,
    /Calls +2\n/,
    /Format +reel/,
    /Views +12,345\n +Likes +not given/,
    /@shop +present/,
  ])
    t.match(stdout, line);
  t.equal(instagram.calls().total, 3);
});

t.test('a failure names its mend, and never the token', async (t) => {
  const refused = await check(['--instagram', 'ada'], { INSTAGRAM_TOKEN: 'a-wrong-token' });
  t.match(refused, { code: 1, stdout: /FAILED +The Instagram token is wrong.*INSTAGRAM_TOKEN/ });
  t.notMatch(refused.stdout + refused.stderr, 'a-wrong-token');
  t.match(await check(['--instagram', 'bo']), { code: 1, stdout: 'personal account' });
  t.match(await check([reel.url, '--instagram', 'cy']), { code: 1, stdout: 'does not list it' });
});

t.test('what cannot be checked is refused before any call', async (t) => {
  const before = instagram.calls().total;
  t.match(await check([reel.url]), { code: 1, stderr: 'Give --instagram' });
  t.match(await check(['tiktok:7691667953079943891']), { code: 1, stderr: 'entered by hand' });
  t.match(await runCli(['check', '--instagram', 'ada']), {
    code: 1,
    stderr: 'Set INSTAGRAM_TOKEN',
  });
  t.equal(instagram.calls().total, before);
});
