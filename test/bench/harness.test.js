import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import t from 'tap';
import { generators } from '../../bench/harness/closed-loop.js';
import { median, pairedRatio, percentile, spread } from '../../bench/harness/figures.js';
import { flameGraph, shareUnder, widestFrames } from '../../bench/harness/flame-graph.js';
import { findProgram } from '../../bench/harness/machine.js';
import { pacers } from '../../bench/harness/open-loop.js';
import { profiles } from '../../bench/harness/profiles.js';
import { publish, readSection, summarise } from '../../bench/harness/publish.js';
import { stacksOf } from '../../bench/harness/samples.js';
import { openScope } from '../../bench/harness/scope.js';
import { inRepository } from '../../bench/harness/servers.js';
import { figureTarget, inRounds, ratioTarget, waitTarget } from '../../bench/harness/targets.js';
import { nextRequest, sample } from '../../bench/harness/workload.js';
import { scenarios } from '../../bench/scenarios/index.js';

t.setTimeout(300_000);

const read = (path) => readFileSync(inRepository(path), 'utf8');
const bench = (...args) =>
  promisify(execFile)(process.execPath, [inRepository('bench/cli.js'), ...args]);

async function serve(t, handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const scope = openScope();
  t.teardown(() => {
    server.close().closeAllConnections();
    return scope.close();
  });
  return { scope, origin: `http://127.0.0.1:${server.address().port}` };
}

t.test('percentiles are by nearest rank, and ratios are paired by round', async (t) => {
  const values = Array.from({ length: 1000 }, (_, index) => index + 1);
  t.same(
    [50, 99, 99.9, 99.99].map((p) => percentile(values, p)),
    [500, 990, 999, 1000],
  );
  t.equal(median([10, 1, 4, 2]), 3);
  t.same(pairedRatio([20, 30, 400], [10, 30, 100]), { median: 2, low: 1, high: 4 });
});

t.test("a range is the sign test's interval for the median", async (t) => {
  const ranks = (count) => spread(Array.from({ length: count }, (_, index) => index + 1));
  t.same(
    [1, 2, 5, 8, 9, 10, 15].map(ranks).map(({ low, high }) => [low, high]),
    [
      [1, 1],
      [1, 2],
      [1, 5],
      [1, 8],
      [2, 8],
      [2, 9],
      [4, 12],
    ],
  );
});

t.test('a target is not met by errors, by luck, or without its baseline', async (t) => {
  const verdict = (these, those, errors) =>
    ratioTarget('', these, those, { least: 2, errors }).verdict;
  t.equal(verdict([20, 30], [10, 10]), 'met');
  t.equal(verdict([19, 18], [10, 10]), 'missed');
  t.equal(verdict([19, 90, 90], [10, 10, 10]), 'inconclusive');
  t.equal(verdict([90], [10], 1), 'missed');
  t.equal(verdict([90], undefined), 'not measured');
  const wait = (beside) => waitTarget('', { beside, alone: [1, 1] }, { times: 3, ms: 10 }).verdict;
  t.same(
    [
      [8, 9],
      [9, 11],
      [11, 12],
    ].map(wait),
    ['met', 'inconclusive', 'missed'],
  );
});

t.test('an inconclusive target gets more rounds, up to three times as many', async (t) => {
  async function play(figureOf) {
    const figures = [];
    const [{ verdict }] = await inRounds(
      { rounds: 5, batches: 3, progress() {} },
      async (round) => figures.push(figureOf(round)),
      () => [figureTarget('', figures, { most: 10 })],
    );
    return [figures.length, verdict];
  }
  t.same(await play(() => 9), [5, 'met']);
  t.same(await play((round) => (round === 2 ? 50 : 9)), [10, 'met']);
  t.same(await play((round) => (round % 2 ? 11 : 9)), [15, 'inconclusive']);
});

t.test('a workload visits every key before it repeats one', async (t) => {
  const workload = { path: '/{n}', keys: 1000 };
  t.equal(new Set(Array.from({ length: 1000 }, () => nextRequest(workload).path)).size, 1000);
});

t.test('a wrong status or body fails the sample', async (t) => {
  const { origin } = await serve(t, (_, res) => res.end('zeros'));
  await t.rejects(sample(origin, { path: '/', status: 201 }), /answered 200/);
  await t.rejects(sample(origin, { path: '/', accepts: (body) => body !== 'zeros' }), /zeros/);
});

for (const [name, generate] of Object.entries(generators)) {
  const skip = name === 'wrk' && !findProgram(name) && 'wrk is not installed';
  t.test(`${name} sends what the workload says, and counts refusals`, { skip }, async (t) => {
    const seen = [];
    const { scope, origin } = await serve(t, async (req, res) => {
      const body = await text(req).catch(() => null);
      if (body !== null) seen.push(`${req.method} ${req.url} ${req.headers['x-a']} ${body}`);
      res.writeHead(req.method === 'GET' ? 503 : 201).end();
    });
    const shape = { seconds: 1, connections: 2, pipelining: 1 };
    const put = { method: 'PUT', path: '/c{n}', headers: { 'x-a': 'b' }, body: '[{n}]' };
    const runs = [
      await generate(scope, origin, put, shape),
      await generate(scope, origin, put, shape),
    ];
    t.ok(runs.every(({ good, errors }) => good > 0 && errors === 0));
    t.ok(seen.every((line) => /^PUT \/c(\d{9}) b \[\1\]$/.test(line)));
    t.equal(new Set(seen).size, seen.length, 'no key is used twice, even in a later run');

    const refused = await generate(scope, origin, { path: '/fixed' }, shape);
    t.ok(refused.good === 0 && refused.errors > 0);
    t.match(seen.at(-1), /^GET \/fixed /);
  });
}

t.test('at a fixed rate, a stall counts against the requests that it held back', async (t) => {
  let stalls = 1;
  const { scope, origin } = await serve(t, (req, res) => {
    setTimeout(() => res.end(), req.url === '/slow' && stalls-- > 0 ? 500 : 0);
  });
  const pace = { rate: 20, seconds: 3, connections: 1 };
  const { latencies } = await pacers['built-in'](scope, origin, { path: '/slow' }, pace);
  t.ok(latencies[1] >= 440, 'the second was due 50 ms into a stall of 500');
});

t.test('publishing a scenario leaves the others as they were', async (t) => {
  const section = (name) =>
    `## Part ${name}\n\n<!-- measured:${name} -->\n\nold ${name}\n\n<!-- /measured:${name} -->\n\n`;
  const folder = t.testdir({
    'results.md': ['a', 'b', 'c'].map(section).join(''),
    'summary.md': ['headline', 'unmet'].map(section).join(''),
  });
  const [results, summary] = ['results.md', 'summary.md'].map((name) => join(folder, name));
  const textOf = (path, name) => readSection(readFileSync(path, 'utf8'), name).replace(/ +/g, ' ');
  const run = (name, ratio, chart) => {
    const targets = [ratioTarget(`ratio ${name}`, [ratio], [1], { least: 2 })];
    const report = { blocks: [`new ${ratio}`], targets, chart };
    return publish(results, { name, title: `Part ${name}`, report, footer: 'How.' });
  };
  await run('b', 1);
  t.equal(textOf(results, 'a'), 'old a');
  await run('a', 9);
  await run('a', 3, [{ label: '<one>', value: 5 }]);
  await run('c', 4);
  t.match(textOf(results, 'b'), /^new 1\n[^]*missed[^]*How.$/);
  t.match(readFileSync(join(folder, 'results-a.svg'), 'utf8'), '&#60;one&#62;');

  await summarise({ results, summary }, /ratio a/);
  t.same(
    ['headline', 'unmet'].map((name) => textOf(summary, name).split('\n').slice(2)),
    [
      ['| [ratio a](results.md#part-a) | 3× | ≥ 2× | met |'],
      ['| [ratio b](results.md#part-b) | 1× | ≥ 2× | **missed** |'],
    ],
  );
});

t.test('every scenario and profile has its place in the docs', async (t) => {
  const page = read('bench/results.md');
  for (const [name, { title }] of Object.entries(scenarios))
    t.ok(page.includes(`\n## ${title}\n`) && readSection(page, name), name);
  for (const name of Object.keys(profiles)) {
    t.match(readSection(read('flamegraphs/README.md'), name), `(${name}.svg)`);
    t.notMatch(read(`flamegraphs/${name}.svg`), /file:|[ >[]\/\w+\//, 'its paths are relative');
  }
});

t.test('a flame graph drops the warm-up and the paths of the machine', async (t) => {
  const js = (name) => ({ type: 'JS', name });
  const route = js('route file:///home/a%20b/repo/src/x.js:3:9');
  const samples = [
    [js('load node:internal/modules/esm/loader:1:1')],
    ...Array(4).fill([js('warmingUp node:x:1:1')]),
    [route, { type: 'SHARED_LIB', name: '/usr/lib/libc.so.6' }],
    [route, { type: 'SHARED_LIB', name: '/usr/lib/libc.so.6' }],
    [route, { type: 'CODE', name: 'LoadIC' }],
    [js(' /home/a b/repo/node_modules/pino/pino.js:7:1')],
  ];
  const stacks = stacksOf(samples, '/home/a b/repo/');
  t.same(widestFrames(stacks), [
    { name: '[libc.so.6] in route src/x.js:3', share: 0.5 },
    { name: 'route src/x.js:3', share: 0.25 },
    { name: '(anonymous) node_modules/pino/pino.js:7', share: 0.25 },
  ]);
  t.equal(shareUnder(stacks, /src\//), 0.75);
  t.match(
    flameGraph('Title', stacks),
    /route src\/x.js:3 \(75.0%\)<\/title><rect x="0" y="\d+" width="900"/,
  );
});

t.test('the command names a bad option', async (t) => {
  await t.rejects(bench('fastest'), { code: 2, stderr: /no scenario "fastest"/ });
  await t.rejects(bench('--rounds', '0'), { code: 2, stderr: /--rounds must be/ });
  await t.rejects(bench('--publish', '--scale', '0.1'), { code: 2, stderr: /cannot be published/ });
});

t.test('the command runs a scenario against the real service', async (t) => {
  const { stdout } = await bench('history', '--rounds', '1', '--scale', '0.01');
  t.match(stdout, /time for 100 videos ÷ 10 videos +\| [\d.]+× +\| ≤ 12×/);
});
