import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { canPin, describeMachine, findProgram, pinSelf } from './harness/machine.js';
import { publish, summarise } from './harness/publish.js';
import { table, TARGET_HEAD, targetRow } from './harness/report.js';
import { exitOnSignals, openScope } from './harness/scope.js';
import { inRepository } from './harness/servers.js';
import { DEFAULT_SCENARIOS, HEADLINE, scenarios } from './scenarios/index.js';

const USAGE = `Usage: npm run bench -- [scenario ...] [options]

Scenarios (default: ${DEFAULT_SCENARIOS.join(', ')})
${Object.entries(scenarios)
  .map(([name, { title }]) => `  ${name.padEnd(16)}${title}`)
  .join('\n')}

Options
  --full        run every scenario; those named "release…" only with --release
  --release DIR a release's checkout, with its packages installed, for those scenarios
  --publish     rewrite their sections of bench/results.md, and the tables of docs/performance.md
  --duration N  seconds in a round (2)
  --rounds N    rounds for each candidate (5)
  --batches N   how many times those rounds an inconclusive target may get (3)
  --soak N      seconds of the soak (300)
  --scale X     shrink the large data sets for a trial, from 0.001 to 1 (1)
  --tool NAME   wrk or autocannon (wrk where installed)
  --pacer NAME  vegeta or built-in, for fixed rates (vegeta where installed)`;

/** @param {string} name */
const needsRelease = (name) => name.startsWith('release');

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: 'boolean', short: 'h' },
      full: { type: 'boolean' },
      release: { type: 'string' },
      publish: { type: 'boolean' },
      duration: { type: 'string', default: '2' },
      rounds: { type: 'string', default: '5' },
      batches: { type: 'string', default: '3' },
      soak: { type: 'string', default: '300' },
      scale: { type: 'string', default: '1' },
      tool: { type: 'string' },
      pacer: { type: 'string' },
    },
  });

  /** @param {'duration' | 'rounds' | 'batches' | 'soak'} flag */
  function whole(flag) {
    if (/^[1-9]\d{0,3}$/.test(values[flag])) return Number(values[flag]);
    throw new Error(`--${flag} must be a whole number from 1 to 9999, not "${values[flag]}".`);
  }
  /**
   * @template {string} Name
   * @param {'tool' | 'pacer'} flag
   * @param {Name} program
   * @param {Name} fallback
   */
  function choose(flag, program, fallback) {
    const installed = findProgram(program) !== null;
    const chosen = values[flag] ?? (installed ? program : fallback);
    if (chosen === fallback) return fallback;
    if (chosen !== program) throw new Error(`--${flag} must be ${program} or ${fallback}.`);
    if (!installed) throw new Error(`${program} is not installed.`);
    return program;
  }

  const unknown = positionals.find((name) => !Object.hasOwn(scenarios, name));
  if (unknown !== undefined) throw new Error(`There is no scenario "${unknown}".`);
  const scale = Number(values.scale);
  if (!(scale >= 0.001 && scale <= 1)) throw new Error('--scale must be from 0.001 to 1.');
  if (values.publish && scale < 1) throw new Error('A run with --scale cannot be published.');
  const chosen = positionals.length > 0 ? positionals : DEFAULT_SCENARIOS;
  const release = values.release && resolve(values.release);
  if (release ? !existsSync(resolve(release, '.git')) : chosen.some(needsRelease))
    throw new Error("--release must be the folder of a release's git checkout.");
  const all = Object.keys(scenarios).filter((name) => release || !needsRelease(name));
  return {
    help: values.help,
    publishing: values.publish,
    names: values.full ? all : chosen,
    settings: {
      seconds: whole('duration'),
      rounds: whole('rounds'),
      batches: whole('batches'),
      soakSeconds: whole('soak'),
      release,
      sized: (/** @type {number} */ count) => Math.ceil(count * scale),
      tool: choose('tool', 'wrk', 'autocannon'),
      pacer: choose('pacer', 'vegeta', 'built-in'),
    },
  };
}

/** @param {ReturnType<typeof readOptions>} options */
async function main({ names, publishing, settings }) {
  const progress = (/** @type {string} */ text) =>
    console.error(`[${process.uptime().toFixed(0).padStart(4)} s] ${text}`);
  console.log(describeMachine());
  for (const program of ['wrk', 'nginx', 'varnishd', 'vegeta'])
    if (findProgram(program) === null) console.log(`${program} is not installed.`);
  if (!canPin) console.log('Servers and load share cores: pinning needs taskset and two cores.');

  exitOnSignals();
  pinSelf('load');
  const session = openScope();
  const [results, summary] = ['bench/results.md', 'docs/performance.md'].map(inRepository);
  const targets = [];
  for (const name of names) {
    const { title, run } = scenarios[name];
    const scope = openScope();
    try {
      const report = await run({
        ...settings,
        scope,
        session,
        progress: (text) => progress(`${name}: ${text}`),
      });
      const day = new Date().toISOString().slice(0, 10);
      const footer = `\`npm run bench -- ${name}\`: ${report.method}. ${describeMachine()}, ${day}.`;
      console.log(['', `## ${title}`, ...report.blocks, `${footer}\n`].join('\n\n').slice(1));
      targets.push(...(report.targets ?? []));
      if (!publishing) continue;
      await publish(results, { name, title, report, footer });
      await summarise({ results, summary }, HEADLINE);
    } catch (error) {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    } finally {
      await scope.close();
    }
  }
  await session.close();
  if (targets.length > 0)
    console.log(`## Targets\n\n${table(TARGET_HEAD, targets.map(targetRow))}`);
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
