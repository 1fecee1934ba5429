import {
  existsSync,
  lstatSync,
  readFileSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readEnvFile } from '../../src/app/env-file.js';
import { startMock as startInstagram } from '../../mock-instagram/server.js';
import { runCli, startCluster, startYouTube } from '../support/cluster.js';
import { freshFolder, testOnEachDatabase } from '../support/databases.js';
import { contentsOf } from './backup-contents.js';
import { CTRL_C, runWithInput, startAtTerminal } from './typing.js';

const [KEY, TOKEN] = [`an#invented$key'"x`, 'an-invented-token'];
const youtube = await startYouTube(t, { keys: [KEY] });
const instagram = await startInstagram({ tokens: [TOKEN], accountId: '17' });
t.teardown(() => instagram.close());

const env = { YOUTUBE_URI: youtube.uri };
const withInstagram = { ...env, INSTAGRAM_URI: instagram.uri };
const envIn = (cwd) => readFileSync(join(cwd, '.env'), 'utf8');
const setUp = (cwd, lines, more) => runWithInput(['setup'], lines, { ...env, ...more }, cwd);

/** A folder in which someone has tried the service with the bundled mock. */
async function triedFolder(t, cwd = freshFolder()) {
  const { api, stop } = await startCluster(t, { WORKERS: '0' }, { cwd });
  await api.put('/collections/spring', { name: 'Spring', deals: [{ creator: 'Ada', fee: 900 }] });
  await stop();
  await runCli(['admin', 'Ada Example'], {}, { cwd });
  return cwd;
}

t.test('it tries the keys, and writes them where the service finds them', async (t) => {
  const cwd = freshFolder();
  const { code, output } = await setUp(cwd, [KEY, TOKEN, '17'], withInstagram);
  t.equal(code, 0);
  t.match(output, /accepted the key.*accepted the token/s);
  t.notMatch(output, 'invented');
  t.equal(statSync(join(cwd, '.env')).mode & 0o777, 0o600);
  t.strictSame(readdirSync(cwd), ['.env']);
  t.match(await runCli(['check'], withInstagram, { cwd }), { code: 0 });
});

t.test('the other lines of .env stay, and so does a link to it', async (t) => {
  const cwd = freshFolder();
  const lines = ['# Mine', 'export YOUTUBE_API_KEY=old', '', 'CACHE_MB="8" # Zoë’s'];
  writeFileSync(join(cwd, 'kept'), Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le'));
  symlinkSync('kept', join(cwd, '.env'));
  t.match(await setUp(cwd, [KEY]), { code: 0 });
  lines[1] = `YOUTUBE_API_KEY='an#invented$key\\'"x'`;
  t.equal(envIn(cwd), `${lines.join('\r\n')}\r\n`);
  t.ok(lstatSync(join(cwd, '.env')).isSymbolicLink());
  t.match(await setUp(cwd, []), { code: 0, output: '.env stays as it is' }, 'Enter keeps a key');
});

t.test('from a pipe, a wrong answer ends it, and nothing is written', async (t) => {
  for (const [lines, cause] of [
    [[], 'need a YouTube key'],
    [['wrong', KEY], 'The API key is wrong'],
    [['two words'], 'no spaces'],
    [['ends\\'], 'cannot hold that'],
    [[KEY, 'wrong', '17'], /token/],
    [[KEY, TOKEN, '@brand'], 'not its handle'],
    [[KEY, TOKEN, '18'], 'INSTAGRAM_ACCOUNT_ID'],
  ]) {
    const cwd = freshFolder();
    const { code, output } = await setUp(cwd, lines, withInstagram);
    t.equal(code, 1);
    t.match(output.split('influencer-stats: ')[1], cause);
    t.match(output, /Nothing was changed\.\n$/);
    t.strictSame(readdirSync(cwd), []);
  }
});

t.test('it says when the environment would overrule what it wrote', async (t) => {
  t.match(await setUp(freshFolder(), [KEY], { YOUTUBE_API_KEY: '' }), {
    code: 0,
    output: 'YOUTUBE_API_KEY is also set in the environment',
  });
});

t.test('at a terminal, keys are hidden, and a mistake is asked about again', async (t) => {
  const cwd = await triedFolder(t);
  const terminal = startAtTerminal(t, ['setup'], withInstagram, cwd);
  await terminal.answer('YouTube API key', 'an-invented-typo\r');
  await terminal.answer('Try again', `${KEY}z\x7f\r`);
  await terminal.answer('Instagram token', `${TOKEN}\r`);
  await terminal.answer('The id of', '17\r');
  await terminal.answer('Carry over the people', 'maybe\r');
  await terminal.answer('needs y or n', '\r');
  await terminal.answer('Carry over the campaigns', 'y\r');
  const { code, output } = await terminal.ended;
  t.equal(code, 0);
  t.notMatch(output, 'invented');
  t.match(output, /account: 17\n.*Carried over.*1 person: Ada Example.*1 campaign: Spring/s);
  t.has(readEnvFile(envIn(cwd)), { YOUTUBE_API_KEY: KEY, INSTAGRAM_ACCOUNT_ID: '17' });

  const { api } = await startCluster(t, { ...withInstagram, WORKERS: '0' }, { cwd });
  t.equal((await api.get('/collections/spring')).status, 401, 'the real service is not open');
});

t.test('Ctrl+C at the last question leaves nothing behind', async (t) => {
  const cwd = await triedFolder(t);
  const terminal = startAtTerminal(t, ['setup'], env, cwd);
  await terminal.answer('YouTube API key', `${KEY}\r`);
  await terminal.answer('Instagram token', '\r');
  await terminal.answer('Carry over the people', 'y\r');
  await terminal.answer('Carry over the campaigns', CTRL_C);
  t.match(await terminal.ended, { code: 130, output: 'Nothing was changed' });
  t.strictSame(readdirSync(cwd), ['data']);
  t.notOk(existsSync(join(cwd, 'data/custom.db')));
});

t.test('whoever leaves the people behind is told that the service is open', async (t) => {
  const cwd = await triedFolder(t);
  t.match(await setUp(cwd, [KEY, '', 'n', 'n']), { code: 0, output: 'without signing in' });
  t.match(await setUp(cwd, ['', '', 'n', 'y'], { HOST: '0.0.0.0' }), { output: 'will not start' });
  t.match(await setUp(cwd, []), { output: 'Nothing was carried over' }, 'Enter no longer carries');
});

testOnEachDatabase('a DATABASE_URL that holds the mock’s data is replaced', async (t, mocks) => {
  const cwd = freshFolder();
  writeFileSync(join(cwd, '.env'), `DATABASE_URL=${mocks}\n`);
  await triedFolder(t, cwd);
  const before = await contentsOf(mocks);
  t.match(await runCli([], env, { cwd }), { code: 1, stderr: 'influencer-stats setup' });
  t.match(await setUp(cwd, [KEY, '', mocks]), { code: 1, output: 'must name another database' });

  t.match(await setUp(cwd, [KEY, '', 'real.db', 'y', 'n']), { code: 0 });
  t.equal(readEnvFile(envIn(cwd)).DATABASE_URL, 'real.db');
  const later = await runWithInput(['setup', '--from', mocks], ['', '', 'n', 'y'], env, cwd);
  t.match(later, { code: 0, output: /Carried over.*1 campaign/s });
  const { people, collections } = await contentsOf(join(cwd, 'real.db'));
  t.strictSame([people, collections.map(({ id }) => id)], [before.people, ['spring']]);
  t.strictSame(await contentsOf(mocks), before);
});

t.test('a database that cannot take the carry leaves .env unwritten', async (t) => {
  const cwd = await triedFolder(t);
  writeFileSync(join(cwd, 'a-file'), '');
  const failed = await setUp(cwd, [KEY], { DATABASE_URL: 'a-file/real.db' });
  t.match(failed, { code: 1, output: 'Cannot use the database' });
  t.strictSame(readdirSync(cwd), ['a-file', 'data']);
});
