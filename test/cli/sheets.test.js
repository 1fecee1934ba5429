import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { videoIds } from '../support/api.js';
import { runCli } from '../support/cluster.js';
import { freshFolder } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';

const pathTo = (path) => fileURLToPath(new URL(path, import.meta.url));
const EXAMPLE = pathTo('../../examples/campaign.csv');
const env = { API_TOKEN: 'an-invented-token-for-this-test' };

const service = await startSimulation(t, { env });
const cli = (...args) => runCli([...args, '--url', service.url], env);

function fileWith(contents) {
  const path = join(freshFolder(), 'sheet.csv');
  writeFileSync(path, contents);
  return path;
}

t.test('import says how it read the sheet, and a dry run stores nothing', async (t) => {
  const { stdout } = await cli('import', 'dry', EXAMPLE, '--dry-run');
  t.match(stdout, /D +Fee +fee\n/);
  t.match(stdout, /row 7: it is cancelled/);
  t.match(stdout, /deal ada-example \(Ada Example\)/);
  t.match(stdout, /dry would hold 3 videos and 3 deals, in USD/);
  t.equal((await service.api.get('/collections/dry')).status, 404);
});

t.test('a flag with no value does not swallow the next flag', async (t) => {
  const result = await cli('import', 'swallowed', EXAMPLE, '--sheet', '--dry-run');
  t.match(result, { code: 1, stderr: /--sheet.*value is missing/ });
  t.equal((await service.api.get('/collections/swallowed')).status, 404);
});

t.test('report prints tables, and a CSV that imports back unchanged', async (t) => {
  await cli('import', 'spring', EXAMPLE);
  const { stdout } = await cli('report', 'spring');
  t.match(stdout, /Videos: 3 of 3 counted/);
  t.match(stdout, /cy-placeholder +│ Cy Placeholder +│ booked/);
  t.equal(JSON.parse((await cli('report', 'spring', '--json')).stdout).deals.length, 3);

  const csv = fileWith((await cli('report', 'spring', '--csv')).stdout);
  t.match((await cli('import', 'spring', csv)).stdout, /No changes/);
});

t.test('a question names the flag that answers it', async (t) => {
  const sheet = pathTo('../fixtures/sheets/excel-europe.csv');
  t.match(await cli('import', 'europe', sheet), {
    code: 1,
    stderr: /C +Total Cost.* fee, proposed +1.250,50 €[^]*--accept columns[^]*--cpm ignore/,
  });
  const answered = ['import', 'europe', sheet, '--cpm', 'ignore'];
  t.match(await cli(...answered), { code: 1, stderr: /--charset windows-1252/ });
  t.match((await cli(...answered, '--no-strict')).stdout, /2 deals, in EUR/);
});

/** `script` gives the command a terminal. */
async function atTerminal(words, keys) {
  const command = `node ${pathTo('../../src/cli.js')} import ${words} --url ${service.url}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    env: { ...process.env, ...env },
  });
  child.stdin.write(keys);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  return { output, code };
}

t.test('at a terminal, the questions are asked, and a role can be changed', async (t) => {
  const sheet = fileWith('Talent;Video;Quote;Final\nAda;TBD;900;1.700\nBo;TBD;800;600');
  const typing = (keys) => atTerminal(`asked ${sheet}`, keys);
  t.match(await typing('q\n'), { code: 1, output: /A +Talent +creator, proposed +Ada \| Bo/ });
  t.equal((await service.api.get('/collections/asked')).status, 404);
  const retyped = await atTerminal(`asked ${sheet} --fee-column Quote --dry-run`, 'c none\nq\n');
  t.match(retyped.output, /C +Quote +fee[^]*C +Quote +\(kept/, 'in place of a flag');
  t.match(await typing('what\nd fee\n1\n2\n'), {
    code: 0,
    output: /The roles are[^]*decimal mark/,
  });
  t.has((await service.api.get('/collections/asked')).body.deals, [
    { fee: 1700, fields: { Quote: '900' } },
    { fee: 600 },
  ]);
  t.match(await typing(''), { code: 0, output: /D +Final +fee, remembered[^]*No changes/ });
});

t.test('at a terminal, a row that could be two deals is asked about', async (t) => {
  const deals = [1000, 2000].map((fee) => ({ creator: 'Ada', fee, netDays: fee / 100 }));
  await service.api.put('/collections/twins', { deals });
  const sheet = fileWith('Creator,Video,Fee\nAda,TBD,2500\nAda,TBD,1200');
  t.match(await atTerminal(`twins ${sheet}`, '2\n'), {
    code: 0,
    output: /row 2[^]*2\. ada-2, with nothing paid/,
  });
  t.has((await service.api.get('/collections/twins')).body.deals, [
    { fee: 1200, netDays: 10 },
    { fee: 2500, netDays: 20 },
  ]);
});

t.test('report follows every page', async (t) => {
  const videos = videoIds(1001);
  await service.api.put('/collections/long', { videos });
  const { stdout } = await cli('report', 'long');
  t.strictSame(stdout.match(/(?<=^│ )v\d{9}A/gm), videos);
});

t.test('control characters never reach the terminal', async (t) => {
  const sheet = fileWith('Creator,Video,Fee,\x1b[2J\nA\x1b[31m\u009bda,TBD,5');
  for (const args of [
    ['import', 'odd', sheet, '--accept', 'columns'],
    ['report', 'odd'],
    ['report', 'odd', '--json'],
  ]) {
    const { code, stdout } = await cli(...args);
    t.equal(code, 0);
    t.notMatch(stdout, /(?!\n)\p{Cc}/u);
  }
});

t.test('a failure names its cause', async (t) => {
  const cases = [
    [cli('import', 'bad', pathTo('../fixtures/sheets/damaged.csv')), /Row 3: .*\n +Row 4: /],
    [cli('import', 'bad', join(freshFolder(), 'absent.csv')), /Cannot read .*absent\.csv/],
    [cli('report', 'absent'), /no collection "absent"/],
    [runCli(['report', 'spring', '--url', service.url]), /Set API_TOKEN/],
  ];
  for (const [result, stderr] of cases) t.match(await result, { code: 1, stderr });
});
