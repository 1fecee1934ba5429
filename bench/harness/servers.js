import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { freePort } from '../free-port.js';
import { findProgram } from './machine.js';
import { sample } from './workload.js';

/** @import { Scope } from './scope.js' */
/** @import { Cores } from './machine.js' */
/** @typedef {Awaited<ReturnType<typeof serve>>} Server */

const START_LIMIT_MS = 120_000;

/** @param {string} path from the root of the repository */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/**
 * @param {ReturnType<Scope['launch']>} program
 * @param {number} port
 */
async function serve(program, port) {
  const origin = `http://127.0.0.1:${port}`;
  for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(30)) {
    try {
      await (await fetch(`${origin}/health`)).arrayBuffer();
      return { ...program, origin, pids: [program.pid] };
    } catch (cause) {
      if (!program.running() || Date.now() > deadline)
        throw new Error(`A server did not start: ${program.errors()}`, { cause });
    }
  }
}

/**
 * @typedef {object} NodeOptions
 * @property {Record<string, string>} [env]
 * @property {Cores} [cores] one core of its own, unless given
 * @property {string[]} [wrapper] the command that stands for `node`, to run it under a profiler
 */

/** @type {NodeOptions} */
export const ALL_CORES = { cores: 'all', env: { WORKERS: '' } };

/**
 * Starts a script that listens on PORT.
 * @param {Scope} scope
 * @param {string[]} script its path, from the root of the repository, and its arguments
 * @param {NodeOptions} [options]
 */
export async function startScript(scope, [path, ...args], options = {}) {
  const { env, cores = 'server', wrapper = [process.execPath] } = options;
  const port = await freePort();
  const command = [...wrapper, resolve(inRepository(''), path), ...args];
  return serve(scope.launch(command, { cores, env: { PORT: String(port), ...env } }), port);
}

/**
 * @param {Scope} scope
 * @param {{ latencyMs?: number, cores?: Cores }} [options]
 */
export async function startMock(scope, { latencyMs = 0, cores = 'load' } = {}) {
  const port = await freePort();
  const command = [
    process.execPath,
    inRepository('mock-youtube/cli.js'),
    '--port',
    String(port),
    '--quota',
    'unlimited',
  ];
  const mock = await serve(scope.launch(command, { cores }), port);
  await sample(mock.origin, {
    method: 'PUT',
    path: '/control/latency',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ms: latencyMs }),
    status: 204,
  });
  return { ...mock, env: { YOUTUBE_URI: `${mock.origin}/youtube/v3`, YOUTUBE_API_KEY: 'bench' } };
}

/** @typedef {Awaited<ReturnType<typeof startMock>>} Mock */

/**
 * The product with its defaults, but for one worker and a database of its own.
 * @param {Scope} scope
 * @param {Mock} mock
 * @param {NodeOptions & { entry?: string }} [options] `entry` is that of another checkout
 */
export const startProduct = (scope, mock, { entry = 'src/cli.js', ...options } = {}) =>
  startScript(scope, [entry], {
    ...options,
    env: { WORKERS: '1', ...mock.env, ...options.env },
  });

/**
 * The product in one thread, with its commits on the event loop.
 * @type {typeof startProduct}
 */
export const startOneThread = (scope, mock, options = {}) =>
  startScript(scope, ['bench/servers/one-thread.js'], {
    ...options,
    env: { ...mock.env, ...options.env },
  });

/** @typedef {{ headers: Headers, body: string }} Reply */

/** Those that a server does not add by itself. @param {Headers} headers */
function ownHeaders(headers) {
  /** @type {[string, string][]} */
  const own = [];
  headers.forEach((value, name) => {
    if (!['date', 'connection', 'keep-alive', 'content-length'].includes(name))
      own.push([name, value]);
  });
  return own;
}

/**
 * @param {Scope} scope
 * @param {Reply} reply what its stats route answers
 */
export const startPlainFastify = (scope, { headers, body }) =>
  startScript(scope, [
    'bench/servers/plain-fastify.js',
    JSON.stringify({ headers: Object.fromEntries(ownHeaders(headers)), body }),
  ]);

/**
 * One nginx worker with two ports: one returns the reply from its configuration, and the other
 * caches the first.
 * @param {Scope} scope
 * @param {Reply} reply
 * @returns {Promise<{ returning: Server, caching: Server } | null>} null when it is not installed
 */
export async function startNginx(scope, { headers, body }) {
  const nginx = findProgram('nginx');
  if (nginx === null) return null;
  const folder = scope.newFolder();
  const [returnPort, cachePort] = [await freePort(), await freePort()];
  const quoted = (/** @type {string} */ text) => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const added = ownHeaders(headers).filter(([name]) => name !== 'content-type');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${process.getuid?.() === 0 ? `user ${userInfo().username};` : ''}
    daemon off; worker_processes 1; pid nginx.pid; error_log stderr;
    events { worker_connections 4000; }
    http {
      access_log off; keepalive_requests 1000000000;
      ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
      proxy_cache_path cache keys_zone=replies:1m;
      server {
        listen 127.0.0.1:${returnPort} backlog=4096;
        default_type ${quoted(String(headers.get('content-type')))};
        ${added.map(([name, value]) => `add_header ${name} ${quoted(value)};`).join(' ')}
        return 200 ${quoted(body)};
      }
      server {
        listen 127.0.0.1:${cachePort};
        location / {
          proxy_pass http://127.0.0.1:${returnPort};
          proxy_cache replies; proxy_cache_valid 1h; proxy_ignore_headers Cache-Control;
        }
      }
    }`,
  );
  const program = scope.launch([nginx, '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    cores: 'server',
    folder,
  });
  return { returning: await serve(program, returnPort), caching: await serve(program, cachePort) };
}

/**
 * Varnish in front of a server.
 * @param {Scope} scope
 * @param {Server} backend
 * @returns {Promise<Server | null>} null when it is not installed
 */
export async function startVarnish(scope, backend) {
  const varnishd = findProgram('varnishd');
  if (varnishd === null) return null;
  const [folder, port] = [scope.newFolder(), await freePort()];
  writeFileSync(
    join(folder, 'cache.vcl'),
    `vcl 4.1;
    backend default { .host = "127.0.0.1"; .port = "${new URL(backend.origin).port}"; }
    sub vcl_backend_response { set beresp.ttl = 1h; return (deliver); }`,
  );
  const flags = {
    j: 'none',
    T: 'none',
    a: `127.0.0.1:${port}`,
    n: join(folder, 'work'),
    f: join(folder, 'cache.vcl'),
  };
  const command = [
    varnishd,
    ...Object.entries(flags).flatMap(([flag, value]) => [`-${flag}`, value]),
    '-F',
  ];
  return serve(scope.launch(command, { cores: 'server', folder }), port);
}
