import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { startMock } from '../../mock-youtube/server.js';
import { apiAt } from './api.js';
import { freshFolder } from './databases.js';

export const CLI = fileURLToPath(new URL('../../src/cli.js', import.meta.url));

/** Nothing is inherited but the path, so no real key or proxy reaches the service. */
const environment = (env) => ({
  PATH: process.env.PATH,
  PORT: '0',
  MOCK_PORT: '0',
  WORKERS: '2',
  ...env,
});

export function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith(
      'Z',
    );
  } catch {
    return false;
  }
}

function childrenOf(parent) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([pid, ppid]) => (ppid === parent ? [pid] : []));
}

/** Runs the executable to its end. */
export const runCli = (args, env = {}, { cwd = freshFolder() } = {}) =>
  new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI, ...args],
      { cwd, env: environment(env), timeout: 120_000 },
      (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });

/** A mock on the real clock, which the test controls. */
export async function startYouTube(t, options) {
  const mock = await startMock(options);
  t.teardown(() => mock.close());
  return { uri: mock.uri, ...mock.control };
}

/** A real forked cluster on a free port, stopped when the test ends. */
export async function startCluster(
  t,
  env = {},
  { cwd = freshFolder(), cli = CLI, args = [] } = {},
) {
  const primary = spawn(process.execPath, [cli, ...args], {
    cwd,
    env: environment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(primary, 'exit').then(([code, signal]) => code ?? signal);
  const stop = (signal = 'SIGTERM') => {
    primary.kill(signal);
    return exited;
  };
  t.teardown(() => stop());

  const logs = [];
  let stderr = '';
  primary.stderr.on('data', (chunk) => (stderr += chunk));
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: primary.stdout }).on('line', (line) => {
      const entry = line.startsWith('{') ? JSON.parse(line) : { msg: line };
      logs.push(entry);
      if (entry.msg?.startsWith('Listening on')) resolve(entry.url);
    });
    exited.then((end) => reject(new Error(`The service ended with ${end}: ${stderr}`)));
  });

  const workers = () => childrenOf(primary.pid);
  return {
    url,
    api: apiAt(url, { token: env.API_TOKEN }),
    primary,
    exited,
    logs,
    workers,
    stop,
    /** As a power cut would, but for the disk's cache. */
    killEverything() {
      for (const pid of workers()) process.kill(pid, 'SIGKILL');
      return stop('SIGKILL');
    },
  };
}
