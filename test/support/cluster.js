import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import root from 'tap';
import { Client } from 'undici';
import { startMock as startInstagramMock } from '../../mock-instagram/server.js';
import { startMock } from '../../mock-youtube/server.js';
import { apiAt, until } from './api.js';
import { freshFolder } from './databases.js';
import { NODE_FLAGS, PATIENT_FLAG } from './node-flags.js';

// A file that is run by itself would get tap's 30 s, not the limit that package.json sets.
root.setTimeout(900_000);

export const CLI = fileURLToPath(new URL('../../src/cli.js', import.meta.url));
const SERVE_WITH_TIMINGS = fileURLToPath(new URL('./serve-with-timings.js', import.meta.url));

/** Settings for a test that strands claims, whose readers should give up as soon as they usually do. */
export const IMPATIENT = { NODE_OPTIONS: undefined };

const NODE = [process.execPath, ...NODE_FLAGS];
const { PATH, NODE_COMPILE_CACHE } = process.env;

/**
 * The arguments for `env` that run a program with nothing inherited but the path and Node's cache,
 * so no real key or proxy reaches it.
 */
export const withOnly = (env, ...command) => [
  '-i',
  ...Object.entries({ PATH, NODE_COMPILE_CACHE, PORT: '0', MOCK_PORT: '0', WORKERS: '2', ...env })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${value}`),
  ...command,
];

/** The path of a program, or undefined. */
export const findProgram = (name) =>
  [...PATH.split(delimiter), '/usr/sbin'].map((folder) => join(folder, name)).find(existsSync);

/** Every process that is not a zombie, as [pid, parent]. */
const processes = () =>
  execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .flatMap(([pid, parent, state]) => (state[0] === 'Z' ? [] : [[Number(pid), Number(parent)]]));

export const isAlive = (pid) => processes().some(([other]) => other === pid);

export const childrenOf = (pid) =>
  processes().flatMap(([child, parent]) => (parent === pid ? [child] : []));

/** For a process that may have ended by itself. */
export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Runs a program to its end. */
export const runProgram = (command, env = {}, { cwd = freshFolder() } = {}) =>
  new Promise((resolve) => {
    execFile('env', withOnly(env, ...command), { cwd, timeout: 120_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });

/** Runs the executable to its end. */
export const runCli = (args, env, { cli = CLI, cwd } = {}) =>
  runProgram([...NODE, cli, ...args], env, { cwd });

/** A mock on the real clock, which the test controls. */
export async function startYouTube(t, options) {
  const mock = await startMock(options);
  t.teardown(() => mock.close());
  return { uri: mock.uri, ...mock.control };
}

/** Likewise of Instagram, with the settings that read it. */
export async function startInstagram(t, token) {
  const mock = await startInstagramMock({ tokens: [token] });
  t.teardown(() => mock.close());
  const env = { INSTAGRAM_URI: mock.uri, INSTAGRAM_TOKEN: token, INSTAGRAM_ACCOUNT_ID: '1' };
  return { env, ...mock.control };
}

/** The options for `startCluster` that replace some of src/app/timings.js. It then needs YOUTUBE_URI. */
export const withTimings = (timings) => ({
  cli: SERVE_WITH_TIMINGS,
  args: [JSON.stringify(timings)],
});

/** A real forked cluster on a free port, stopped when the test ends. */
export async function startCluster(
  t,
  env = {},
  { cwd = freshFolder(), cli = CLI, args = [], command = [...NODE, cli, ...args] } = {},
) {
  // As under npm, it then ends with its parent, even if a timeout kills the test.
  const primary = spawn(
    'env',
    withOnly(
      { npm_lifecycle_script: 'influencer-stats', NODE_OPTIONS: PATIENT_FLAG, ...env },
      ...command,
    ),
    {
      cwd,
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  const exited = once(primary, 'exit').then(([code, name]) => code ?? name);
  const stop = (name = 'SIGTERM') => {
    primary.kill(name);
    return exited;
  };
  const logs = [];
  let stderr = '';
  t.teardown(async () => {
    await stop();
    if (t.passing()) return;
    const trouble = logs.filter((entry) => !(entry.level < 40)).slice(-30);
    console.error([...trouble.map((entry) => entry.err?.stack ?? entry.msg), stderr].join('\n'));
  });

  primary.stderr.on('data', (chunk) => (stderr += chunk));
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: primary.stdout }).on('line', (line) => {
      const entry = line.startsWith('{') ? JSON.parse(line) : { msg: line };
      logs.push(entry);
      if (entry.msg?.startsWith('Listening on')) resolve(entry.url);
    });
    primary.once('close', (code, name) =>
      reject(new Error(`The service ended with ${code ?? name}: ${stderr}`)),
    );
  });

  const api = apiAt(url, { token: env.API_TOKEN });
  const workers = () => childrenOf(primary.pid);
  const logged = (pattern) => logs.filter((entry) => pattern.test(entry.msg));
  return {
    url,
    api,
    primary,
    exited,
    logs,
    logged,
    stderr: () => stderr,
    workers,
    stop,

    /** A client for each worker. Its one connection is made while the others are frozen, and accept nothing. */
    async eachWorker() {
      const [pids, clients] = [workers(), []];
      for (const pid of pids) {
        const others = pids.filter((other) => other !== pid);
        const dispatcher = new Client(url, { keepAliveMaxTimeout: 60_000 });
        t.teardown(() => dispatcher.destroy());
        clients.push(apiAt(url, { token: env.API_TOKEN, dispatcher }));
        for (const other of others) signal(other, 'SIGSTOP');
        await clients
          .at(-1)
          .get('/health')
          .finally(() => others.forEach((other) => signal(other, 'SIGCONT')));
      }
      return clients;
    },

    /** Resolves with the log's verdict. */
    async reload() {
      const verdicts = () => logged(/^Reloaded|reload was abandoned/);
      const before = verdicts().length;
      primary.kill('SIGHUP');
      return (await until(() => verdicts()[before], 'the reload')).msg;
    },

    /** Each series' value by its name and labels, without the prefix that they all have. */
    async metrics() {
      const { body } = await api.get('/metrics');
      const series = body.matchAll(/^influencer_stats_(.+) (\S+)$/gm);
      return Object.fromEntries([...series].map(([, name, value]) => [name, Number(value)]));
    },

    /** As a power cut would, but for the disk's cache. */
    killEverything() {
      for (const pid of [primary.pid, ...workers()]) signal(pid, 'SIGKILL');
      return exited;
    },
  };
}
