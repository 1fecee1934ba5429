import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import t from 'tap';
import { loadConfig } from '../../src/app/config.js';
import { EVENT_TYPES } from '../../src/events/event-types.js';
import { runCli } from '../support/cluster.js';
import { freshFolder } from '../support/databases.js';

t.test('the source follows from the key and the address, and each has its own file', async (t) => {
  const sourceOf = (env) => {
    const { source, youtubeUri, databaseUrl } = loadConfig(env);
    return [source, youtubeUri, basename(databaseUrl)];
  };
  t.strictSame(sourceOf({ YOUTUBE_API_KEY: '' }), ['mock', null, 'mock.db']);
  t.strictSame(sourceOf({ YOUTUBE_API_KEY: 'k' }), [
    'youtube',
    'https://youtube.googleapis.com/youtube/v3',
    'youtube.db',
  ]);
  for (const end of ['', '/', '/videos', '/videos/']) {
    t.strictSame(sourceOf({ YOUTUBE_URI: `http://localhost:1/youtube/v3${end}` }), [
      'custom',
      'http://localhost:1/youtube/v3',
      'custom.db',
    ]);
  }
});

t.test('Instagram is simulated only where YouTube is', async (t) => {
  const token = { INSTAGRAM_TOKEN: 't', INSTAGRAM_ACCOUNT_ID: '17841400000000000' };
  const [google, local] = [
    { YOUTUBE_API_KEY: 'k' },
    { INSTAGRAM_URI: 'http://localhost:1/v27.0/' },
  ];
  t.equal(loadConfig(google).instagram, null);
  t.equal(loadConfig({ ...google, ...token }).instagram.uri, 'https://graph.facebook.com/v27.0');
  t.equal(loadConfig({ ...local, ...token }).instagram.uri, 'http://localhost:1/v27.0');
  for (const [env, message] of [
    [token, /Set YOUTUBE_API_KEY too/],
    [{ ...google, ...local, ...token }, /never mixed with real ones/],
    [{ ...google, INSTAGRAM_TOKEN: 't' }, /needs both/],
    [{ ...google, ...token, INSTAGRAM_ACCOUNT_ID: '@brand' }, /not its handle/],
    [{ ...token, INSTAGRAM_URI: 'http://localhost:1/?access_token=t' }, /no query/],
  ])
    t.throws(() => loadConfig(env), message);
});

t.test('the service waits as long as it always has', async (t) => {
  t.strictSame(loadConfig({}).timings, {
    headersMs: 10_000,
    requestMs: 60_000,
    requestCheckMs: 2000,
    keepAliveMs: 72_000,
    silentConnectionMs: 90_000,
    jobMs: 60_000,
    youtubeCallMs: 10_000,
    instagramCallMs: 30_000,
    firstReadMs: 5000,
    claimMs: 30_000,
    leaseMs: 6000,
    webhookMs: 30_000,
  });
});

t.test('a bad setting is named, and a secret is not echoed', async (t) => {
  const bad = {
    PORT: '80a',
    WORKERS: '-1',
    REFRESH_SECONDS: '0',
    DAILY_QUOTA: '1.5',
    RETENTION_DAYS: 'forever',
    CACHE_MB: '1GB',
    FAST_LANE: 'maybe',
    LOG_LEVEL: 'loud',
    TRUST_PROXY: '10.0.0.0/33',
    PUBLIC_URL: 'https://example.com/stats',
    DATABASE_URL: 'mysql://u:hidden@localhost/db',
    YOUTUBE_URI: 'http://localhost/youtube/v3?key=hidden',
    WEBHOOK_URL: 'hidden',
    WEBHOOK_SECRET: 'whsec_hidden!',
    WEBHOOK_FORMAT: 'irc',
    WEBHOOK_EVENTS: ',',
    API_TOKEN: 'hidden words',
  };
  for (const [name, value] of Object.entries(bad)) {
    t.throws(() => loadConfig({ [name]: value }), new RegExp(`^${name} (?!.*hidden)`), name);
  }
});

t.test(
  'WEBHOOK_EVENTS takes names and patterns, and names one that it does not know',
  async (t) => {
    const typesOf = (value) => loadConfig({ WEBHOOK_EVENTS: value }).webhookEvents;
    t.strictSame(typesOf(''), Object.keys(EVENT_TYPES));
    t.strictSame(typesOf('deal.guarantee_*, Video.Unlisted, deal.guarantee_met,'), [
      'deal.guarantee_met',
      'deal.guarantee_missed',
      'video.unlisted',
    ]);
    t.throws(
      () => typesOf('deal.*,deal.setled'),
      /"deal\.setled", which is no event.*deal\.settled/,
    );
    for (const unknown of ['deals.*', 'deal', '*.settled'])
      t.throws(() => typesOf(unknown), /no event type/, unknown);
  },
);

t.test('.env is read as Windows saves it, and the environment wins', async (t) => {
  const cwd = freshFolder();
  writeFileSync(join(cwd, '.env'), '\ufeffCACHE_MB=lots\r\nREFRESH_SECONDS=never\r\n');
  const { code, stderr } = await runCli([], { REFRESH_SECONDS: '5' }, { cwd });
  t.equal(code, 1);
  t.match(stderr, /^influencer-stats: CACHE_MB must be .* not "lots"\.\n$/);
});

t.test('a # in .env begins a comment only after a space', async (t) => {
  const cwd = freshFolder();
  const refusalOf = async (line) => {
    writeFileSync(join(cwd, '.env'), `  # A note\n  \nHOST=\nstray words\r\n${line}\r\n`);
    return (await runCli([], {}, { cwd })).stderr;
  };
  t.match(await refusalOf('CACHE_MB=k7#x#y # A note'), 'not "k7#x#y"');
  t.match(
    await refusalOf('export\tAPI_TOKEN=k7#abcdefghijkl'),
    'at least 16 characters, and has 15',
  );
});

t.test('the executable has help and a version', async (t) => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
  t.equal((await runCli(['--version'])).stdout, `${version}\n`);
  const commands = [...(await runCli(['--help'])).stdout.matchAll(/^ {2}([a-z][a-z-]+) /gm)].map(
    (match) => match[1],
  );
  t.equal(commands.pop(), 'help');
  t.equal(commands.length, 11);
  for (const command of commands)
    t.match((await runCli([command, '--help'])).stdout, /influencer-stats/, command);
  t.match(await runCli(['srve']), { code: 1, stderr: /unknown command 'srve'/ });
});
