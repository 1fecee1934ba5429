import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { apiAt, until } from '../../support/api.js';
import { PATIENT_FLAG } from '../../support/node-flags.js';

const PRELOADS = ['fixed-clock.cjs', 'end-with-parent.cjs'].map(
  (name) => `--require ${JSON.stringify(fileURLToPath(new URL(name, import.meta.url)))}`,
);
const LONGEST_LIFE_MS = 240_000;
const LONGEST_COMMAND_MS = 60_000;

export const START = Date.parse('2026-11-02T12:00:00Z');
export const DAY = 86_400_000;

/**
 * A place to run a checkout's programs: an empty folder, a clock that stands still until it is set,
 * and the checkout's mock YouTube on that clock.
 */
export async function openStage(checkout) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'release-')));
  const clockFile = join(folder, 'clock');
  const cleanUps = [];
  let time;

  function setClock(next) {
    time = next;
    // Renaming is atomic, so nobody reads half a number.
    writeFileSync(`${clockFile}.next`, String(next));
    renameSync(`${clockFile}.next`, clockFile);
  }
  setClock(START);

  const { startMock } = await import(pathToFileURL(join(checkout, 'mock-youtube/server.js')));
  const mock = await startMock({ now: () => time, dailyQuota: Infinity });
  cleanUps.push(mock.close);

  /** Nothing of the caller's environment is passed on, so no real key or database can be. */
  function launch(args, { program = 'src/cli.js', env, cwd = '.', maxFileBlocks, timeout } = {}) {
    const variables = Object.entries({
      NODE_OPTIONS: `--no-deprecation ${[...PRELOADS, PATIENT_FLAG].join(' ')}`,
      FIXED_CLOCK_FILE: clockFile,
      YOUTUBE_URI: mock.uri,
      PORT: '0',
      MOCK_PORT: '0',
      WORKERS: '1',
      ...env,
    }).map((pair) => pair.join('='));
    const limit = maxFileBlocks
      ? ['/bin/sh', '-c', `ulimit -f ${maxFileBlocks} && exec "$@"`, 'sh']
      : [];
    const node = [process.execPath, join(checkout, program), ...args];
    // tap adds its loaders to the `env` option of any spawn(), which doubles the cost of a start.
    const child = spawn('/usr/bin/env', ['-i', ...variables, ...limit, ...node], {
      cwd: join(folder, cwd),
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: timeout ?? LONGEST_LIFE_MS,
      killSignal: 'SIGKILL',
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = once(child, 'close').then(([code, signal]) => ({
      exit: code ?? signal,
      ...output,
    }));
    const stop = (signal = 'SIGTERM') => (child.kill(signal), ended);
    cleanUps.push(() => stop('SIGKILL'));
    return { child, output, ended, stop };
  }

  /** Starts a program that keeps running, and waits until it says where it listens. */
  async function start(args, options) {
    const { child, output, stop } = launch(args, options);
    const [, url] = await until(() => {
      if (child.exitCode !== null) throw new Error(`It did not start: ${output.stderr}`);
      return /listening on (http:\/\/127\.0\.0\.1:\d+)\D/i.exec(output.stdout);
    }, 'the line that names the address');
    return { url, output, stop, api: apiAt(url, { token: options?.env?.API_TOKEN }) };
  }

  return {
    checkout,
    folder,
    startMock,
    youtube: mock.control,
    now: () => time,
    setClock,
    start,

    /** Starts the service, and waits until its tracker runs. */
    async serve(env, { args = [], ...options } = {}) {
      const service = await start(args, { env, ...options });
      await caughtUp(service);
      return service;
    },

    /** Runs a command to its end, and gives `{ exit, stdout, stderr }`. */
    run: (args, options) => launch(args, { timeout: LONGEST_COMMAND_MS, ...options }).ended,

    write(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    },

    /** Starts a local HTTP server, such as a receiver of webhooks, and gives its address. */
    async listen(handler) {
      const server = createServer(handler).listen(0, '127.0.0.1');
      await once(server, 'listening');
      cleanUps.push(() => server.close().closeAllConnections());
      return `http://127.0.0.1:${server.address().port}`;
    },

    async close() {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** Waits until the tracker has taken every reading that is due, and sent every webhook. */
export const caughtUp = ({ api }) =>
  until(async () => {
    const { tracker, backlog, webhook } = (await api.get('/status')).body;
    return tracker.running && backlog.pending + backlog.due + webhook.undelivered === 0;
  }, 'the tracker to catch up');
