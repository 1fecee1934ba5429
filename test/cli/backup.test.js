import {
  existsSync,
  readFileSync,
  readdirSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { writeBackupFile } from '../../src/app/backup-file.js';
import { backUp, restore } from '../../src/app/backup.js';
import { FORMAT } from '../../src/app/format.js';
import { partialNameOf } from '../../src/app/partial-files.js';
import { useDatabase } from '../../src/platform/db/database.js';
import { startWrites } from '../faults/acknowledged-writes.js';
import { videoIds } from '../support/api.js';
import { CLI, findProgram, runCli, runProgram, startCluster } from '../support/cluster.js';
import {
  freshDatabase,
  freshFolder,
  noPostgres,
  testOnEachDatabase,
} from '../support/databases.js';
import { contentsOf, fixture } from './backup-contents.js';

const SAMPLE = fixture(FORMAT, 'backup');
const oneLine = (cause) => ({ code: 1, stderr: new RegExp(`^influencer-stats: .*${cause}.*\n$`) });
const restoreInto = (url, file) => restore(url, { file, progress() {} });
const backUpFrom = (url, order) => backUp(url, { now: 0, progress() {}, ...order });

async function sampleDatabase(url) {
  url ??= await freshDatabase();
  await restoreInto(url, SAMPLE);
  return url;
}

testOnEachDatabase('a backup taken while serving is of one instant', async (t, DATABASE_URL) => {
  const cluster = await startCluster(t, { DATABASE_URL, WORKERS: 1 });
  await cluster.api.put('/collections/large', { videos: videoIds(2500) });
  await Promise.all(
    Array.from({ length: 40 }, (_, n) => cluster.api.put(`/collections/${n}`, { videos: [] })),
  );
  const writes = startWrites(t, () => cluster.api, { pauseMs: 0 });
  await writes.more(20);
  const file = join(freshFolder(), 'backup');
  const taken = await runCli(['backup', file], { DATABASE_URL });
  await writes.more(20);
  await writes.stop();
  t.match(taken, { code: 0, stdout: /^Backed up/, stderr: /(\d+) of \1 rows \(100%\)\n$/ });
  t.same(writes.tally.failures, []);
  t.equal(statSync(file).mode & 0o777, 0o600, 'only its owner can read it');

  const copy = await freshDatabase();
  t.match(await runCli(['restore', file], { DATABASE_URL: copy }), { code: 0, stderr: '100%' });
  const { collections, members, videos } = await contentsOf(copy);
  const listed = collections.flatMap((row) =>
    JSON.parse(row.videos).map((id) => `${id} ${row.id}`),
  );
  const known = new Set(videos.map((video) => video.id));
  const joined = [
    ...members
      .filter((row) => known.has(row.video_id))
      .map((row) => `${row.video_id} ${row.collection_id}`),
    ...videos.filter((row) => row.brought_by).map((row) => `${row.id} ${row.brought_by}`),
  ];
  t.ok(collections.length > 25 && listed.length > 2500, 'it has what was written before');
  t.equal(joined.sort().join(), listed.sort().join(), 'and its tables agree with each other');
});

t.test('data goes to PostgreSQL and back unchanged', { skip: noPostgres }, async (t) => {
  let url = await sampleDatabase();
  const original = await contentsOf(url);
  for (const kind of ['postgres', 'sqlite']) {
    const file = join(freshFolder(), 'backup');
    await backUpFrom(url, { file });
    await restoreInto((url = await freshDatabase(kind)), file);
    t.strictSame(await contentsOf(url), original, kind);
  }
});

testOnEachDatabase('a bad backup is refused, and leaves the database empty', async (t, url) => {
  const whole = readFileSync(SAMPLE);
  const lines = String(gunzipSync(whole)).split(/(?<=\n)/);
  const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 0x55 : byte));
  const file = join(freshFolder(), 'bad');
  for (const [what, bytes, cause] of [
    ['an empty file', '', /cut short|not a backup/],
    ['half a file', whole.subarray(0, whole.length >> 1), /cut short/],
    ['all but the last byte', whole.subarray(0, -1), /cut short/],
    ['a missing line', gzipSync(lines.slice(0, -1).join('')), /cut short: it has \d+ of its/],
    ['a wrong checksum', flipped(whole.length - 6), /damaged/],
    ['a changed byte', flipped(whole.length >> 1), /damaged|cut short/],
    ['repeated rows', gzipSync(lines.join('') + lines[1]), /damaged/],
    ['another table', gzipSync(`${lines[0]}{"table":"ledger","rows":[[1,1]]}\n`), /damaged/],
    ['another column', gzipSync(lines.join('').replace('"read_at"', '"seen_at"')), /damaged/],
    ['a database file', readFileSync(fixture(FORMAT, 'db')), /not a backup/],
    ['some other gzip', gzipSync('a,b\n1,2\n'), /not a backup/],
  ]) {
    writeFileSync(file, bytes);
    const message = new RegExp(`(${cause.source}).*Nothing was restored`);
    await t.rejects(restoreInto(url, file), { message }, what);
    t.equal(await useDatabase(url, {}, (db) => db.hasTable('ledger')), false);
  }

  const contents = await contentsOf(await sampleDatabase(url));
  t.match(await runCli(['restore', SAMPLE], { DATABASE_URL: url }), oneLine('is not empty'));
  t.strictSame(await contentsOf(url), contents, 'a database in use is left as it was');
});

t.test('a backup never replaces a file, even one that appears meanwhile', async (t) => {
  const [DATABASE_URL, folder] = [await sampleDatabase(), freshFolder()];
  const file = join(folder, 'backup');
  const progress = () => writeFileSync(file, 'mine');
  await t.rejects(backUpFrom(DATABASE_URL, { file, progress }), { message: /already exists/ });
  t.match(await runCli(['backup', file], { DATABASE_URL }), oneLine('already exists'));
  t.same([readdirSync(folder), readFileSync(file, 'utf8')], [['backup'], 'mine']);
});

t.test('the next backup removes what a killed one left, and nothing else', async (t) => {
  const folder = freshFolder();
  const module = new URL('../../src/app/backup-file.js', import.meta.url);
  const script = `const { writeBackupFile } = await import(${JSON.stringify(module)});
    async function* entries() { yield {}; process.kill(process.pid, 'SIGKILL'); }
    await writeBackupFile('monday', entries());`;
  await runProgram([process.execPath, '--input-type=module', '-e', script], {}, { cwd: folder });
  t.match(readdirSync(folder), [/^monday.*partial$/]);

  const elsewhere = (name) => `${name}.00000000-1-00000000.influencer-stats.partial`;
  const kept = [partialNameOf('running'), elsewhere('recent'), 'others.0123abcd.partial'];
  for (const name of [...kept, elsewhere('old')]) writeFileSync(join(folder, name), '');
  for (const name of [elsewhere('old'), kept[2]]) utimesSync(join(folder, name), 0, 0);
  await writeBackupFile(join(folder, 'tuesday'), []);
  t.same(readdirSync(folder).sort(), [...kept, 'tuesday'].sort());
});

t.test('an interrupted backup leaves no file', async (t) => {
  const [stop, folder] = [new AbortController(), freshFolder()];
  const order = { file: join(folder, 'backup'), signal: stop.signal, progress: () => stop.abort() };
  await t.rejects(backUpFrom(await sampleDatabase(), order), { message: /^Interrupted/ });
  t.same(readdirSync(folder), []);
});

const noPrlimit = findProgram('prlimit') ? false : 'prlimit (util-linux) is not installed';
t.test(
  'nor does one that the disk has no room for',
  { skip: noPrlimit || noPostgres },
  async (t) => {
    const [DATABASE_URL, cwd] = [
      await sampleDatabase(await freshDatabase('postgres')),
      freshFolder(),
    ];
    const command = ['prlimit', '--fsize=500', process.execPath, CLI, 'backup', 'nightly'];
    t.match(await runProgram(command, { DATABASE_URL }, { cwd }), {
      code: 1,
      stderr: /influencer-stats: Cannot write nightly: .*\n$/,
    });
    t.same(readdirSync(cwd), []);
  },
);

t.test('mistakes are told in one line', async (t) => {
  const [env, cwd] = [{ DATABASE_URL: await sampleDatabase() }, freshFolder()];
  for (const [args, settings, cause] of [
    [['backup'], env, "missing .* 'file'"],
    [['backup', 'absent/nightly'], env, 'Cannot write absent/nightly'],
    [['backup', 'nightly'], {}, 'the service has never run on it'],
    [['restore'], {}, "missing .* 'file'"],
    [['restore', 'absent'], {}, 'cannot be read .*no such file'],
  ]) {
    t.match(await runCli(args, settings, { cwd }), oneLine(cause));
    t.notOk(existsSync(join(cwd, 'data')), 'and no database is created');
  }
});
