import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { generators } from './harness/closed-loop.js';
import { figure } from './harness/figures.js';
import { flameGraph, percent, shareUnder, widestFrames } from './harness/flame-graph.js';
import { describeMachine, findProgram, pinSelf } from './harness/machine.js';
import { profiles } from './harness/profiles.js';
import { replaceSection, writePage } from './harness/publish.js';
import { stacksOf } from './harness/samples.js';
import { exitOnSignals, openScope } from './harness/scope.js';
import { inRepository, startMock } from './harness/servers.js';
import { sample } from './harness/workload.js';

const USAGE = `Usage: npm run flame -- [profile ...] [options]

Profiles (default: hit)
${Object.entries(profiles)
  .map(([name, { title }]) => `  ${name.padEnd(14)}${title}`)
  .join('\n')}

Options
  --publish     rewrite the SVGs and shares in flamegraphs/, for every profile unless some are named
  --heap        profile allocations, with clinic heapprofiler
  --doctor      record event-loop delay, with clinic doctor
  --duration N  seconds of load, of which the first half is left out of the SVG (20)

Without --publish, clinic's report and the SVG go to .clinic/.`;

const CLINIC = [process.execPath, inRepository('node_modules/clinic/bin.js')];
const REPORTS = inRepository('.clinic');

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: 'boolean', short: 'h' },
      publish: { type: 'boolean' },
      heap: { type: 'boolean' },
      doctor: { type: 'boolean' },
      duration: { type: 'string', default: '20' },
    },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(profiles, name));
  if (unknown !== undefined) throw new Error(`There is no profile "${unknown}".`);
  if (!/^[1-9]\d{0,2}$/.test(values.duration))
    throw new Error('--duration must be a whole number from 1 to 999.');
  if ([values.publish, values.heap, values.doctor].filter(Boolean).length > 1)
    throw new Error('Give only one of --publish, --heap and --doctor.');
  const usual = values.publish ? Object.keys(profiles) : ['hit'];
  return {
    help: values.help,
    publishing: values.publish,
    profiler: values.heap ? 'heapprofiler' : values.doctor ? 'doctor' : 'flame',
    names: positionals.length > 0 ? positionals : usual,
    seconds: Number(values.duration),
  };
}

/**
 * Runs one profile under load.
 * @param {string} name
 * @param {ReturnType<typeof readOptions>} options
 * @param {import('./harness/scope.js').Scope} scope
 * @returns {Promise<string>} the path of clinic's data
 */
async function collect(name, { profiler, seconds }, scope) {
  const progress = (/** @type {string} */ text) => console.error(`${name}: ${text}`);
  const folder = scope.newFolder();
  const wrapper = [
    'env',
    'NO_INSIGHT=1',
    ...CLINIC,
    profiler,
    '--collect-only',
    '--dest',
    folder,
    '--name',
    name,
    '--',
    process.execPath,
    // The sampler cannot see inlined functions, and would count their time to a distant caller.
    ...(profiler === 'flame' ? ['--no-turbo-inlining'] : []),
  ];
  const started = await profiles[name].start(
    { scope, session: scope, progress },
    await startMock(scope),
    wrapper,
  );
  const { server, workload, connections = 16 } = started;

  progress(`${seconds} s of load under clinic ${profiler}`);
  await sample(server.origin, workload);
  const generate = findProgram('wrk') ? generators.wrk : generators.autocannon;
  const run = await generate(scope, server.origin, workload, {
    seconds,
    connections,
    pipelining: 1,
  });
  if (run.errors > 0) throw new Error(`${name}: ${run.errors} requests failed.`);
  progress(`${figure(run.good / run.seconds)} req/s while profiled; analysing`);

  // As Ctrl+C in a terminal would: clinic expects the server to get the signal too.
  process.kill(-server.pid, 'SIGINT');
  if ((await server.exited) !== 0) throw new Error(`clinic failed: ${server.errors()}`);
  return join(folder, `${name}.clinic-${profiler}`);
}

/**
 * @param {string} name
 * @param {string} data
 * @param {ReturnType<typeof readOptions>} options
 */
async function draw(name, data, { publishing }) {
  const { title, parts } = profiles[name];
  const samples = JSON.parse(readFileSync(join(data, `${name}.clinic-flame-samples`), 'utf8'));
  const stacks = stacksOf(samples, inRepository(''));
  const svg = join(publishing ? inRepository('flamegraphs') : REPORTS, `${name}.svg`);
  writeFileSync(svg, flameGraph(title, stacks));

  const widest = widestFrames(stacks);
  for (const frame of widest.slice(0, 12))
    console.log(`${percent(frame.share).padStart(7)}  ${frame.name}`);
  console.log(svg);
  if (!publishing) return;

  const show = (/** @type {(typeof widest)[number] | undefined} */ frame) =>
    frame ? `\`${frame.name}\`, ${percent(frame.share)}` : 'none';
  const shares = Object.entries(parts).map(
    ([part, pattern]) => `${part} ${percent(shareUnder(stacks, pattern))}`,
  );
  const facts = [
    `- Widest frame: ${show(widest[0])}.`,
    `- Widest function: ${show(widest.find((frame) => !frame.name.includes(' in ') && /:\d+$/.test(frame.name)))}.`,
    `- With all that they call: ${shares.join(', ')}.`,
    `- [${name}.svg](${name}.svg): ${figure(stacks.length)} samples. ${describeMachine()}.`,
  ];
  const page = inRepository('flamegraphs/README.md');
  await writePage(page, replaceSection(readFileSync(page, 'utf8'), name, facts.join('\n')));
}

/** @param {ReturnType<typeof readOptions>} options */
async function main(options) {
  const { names, profiler, publishing } = options;
  exitOnSignals();
  pinSelf('load');
  mkdirSync(REPORTS, { recursive: true });
  for (const name of names) {
    const scope = openScope();
    try {
      const data = await collect(name, options, scope);
      if (profiler === 'flame') await draw(name, data, options);
      if (publishing) continue;
      const visualize = [...CLINIC, profiler, '--open=false', '--visualize-only', data];
      await scope.run(visualize, { cores: 'all', env: { NO_INSIGHT: '1' } });
      const report = join(REPORTS, `${name}.${profiler}.html`);
      cpSync(`${data}.html`, report);
      console.log(report);
    } finally {
      await scope.close();
    }
  }
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${/** @type {Error} */ (error).message} See --help.`);
  process.exit(2);
}
if (options.help) console.log(USAGE);
else await main(options);
