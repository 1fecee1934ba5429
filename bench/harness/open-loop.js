import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'undici';
import { percentile } from './figures.js';
import { nextRequest, varies } from './workload.js';

/**
 * @typedef {{ rate: number, seconds: number, connections: number }} Pace
 * @typedef {{ latencies: number[], errors: number, seconds: number }} Arrivals
 * @typedef {(scope: import('./scope.js').Scope, origin: string, workload: import('./workload.js').Workload, pace: Pace) => Promise<Arrivals>} Pacer
 */

const TIMEOUT_MS = 30_000;

/**
 * Takes its connections in turn. A request that finds them all busy waits, and that wait counts;
 * one that is still waiting at the end is not sent, and shows as a lower rate.
 * @type {Pacer}
 */
async function builtIn(_scope, origin, workload, { rate, seconds, connections }) {
  const clients = Array.from(
    { length: connections },
    () => new Client(origin, { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS }),
  );
  const idle = [...clients];
  for (const client of clients)
    await (await client.request({ method: 'GET', path: '/health' })).body.dump();

  /** @type {number[]} */
  const latencies = [];
  const total = Math.round(rate * seconds);
  const start = performance.now();
  let sent = 0;
  let errors = 0;
  const open = () => sent < total && performance.now() - start < seconds * 1000 + 50;

  function sendDue() {
    while (idle.length > 0 && open()) {
      const due = start + (sent * 1000) / rate;
      if (due > performance.now()) return;
      sent++;
      send(/** @type {Client} */ (idle.shift()), due);
    }
  }

  /** @param {Client} client @param {number} due */
  function send(client, due) {
    let status = 0;
    const finish = () => {
      if (status === (workload.status ?? 200)) latencies.push(performance.now() - due);
      else errors++;
      idle.push(client);
      queueMicrotask(sendDue);
    };
    client.dispatch(nextRequest(workload), {
      onRequestStart() {},
      onResponseStart: (_controller, code) => void (status = code),
      onResponseEnd: finish,
      onResponseError() {
        status = 0;
        finish();
      },
    });
  }

  while (open() || idle.length < connections) {
    sendDue();
    await sleep(1);
  }
  const elapsed = (performance.now() - start) / 1000;
  await Promise.all(clients.map((client) => client.destroy()));
  return { latencies, errors, seconds: Math.max(seconds, elapsed) };
}

/**
 * Opens connections as it needs them, up to the given number.
 * @type {Pacer}
 */
async function vegeta(scope, origin, workload, { rate, seconds, connections }) {
  const count = varies(workload) ? Math.ceil(rate * (seconds + 0.1)) : 1;
  const targets = Array.from({ length: count }, () => {
    const { method, path, headers, body = '' } = nextRequest(workload);
    const header = Object.fromEntries(Object.entries(headers).map(([name, v]) => [name, [v]]));
    return `${JSON.stringify({ method, url: origin + path, header, body: btoa(body) })}\n`;
  });
  const file = join(scope.newFolder(), 'targets');
  writeFileSync(file, targets.join(''));
  const flags = [
    `-rate=${Math.round(rate)}`,
    `-duration=${seconds * 1000}ms`,
    `-max-workers=${connections}`,
  ];
  const results = await scope.run(
    ['vegeta', 'attack', '-format=json', `-targets=${file}`, '-max-body=0', ...flags],
    { cores: 'load' },
  );
  const csv = await scope.run(['vegeta', 'encode', '-to=csv', results], { cores: 'load' });
  const rows = [...readFileSync(csv, 'utf8').matchAll(/^(\d+),(\d+),(\d+),/gm)]
    .map(([, at, status, took]) => ({
      at: Number(at) / 1e6,
      status: Number(status),
      took: Number(took) / 1e6,
    }))
    .sort((a, b) => a.at - b.at);
  // vegeta times a request from when it left. One that left late is timed from when it was due.
  const start = rows[0].at;
  const latencies = rows.flatMap(({ at, status, took }, index) =>
    status === (workload.status ?? 200)
      ? took + Math.max(0, at - start - (index * 1000) / rate)
      : [],
  );
  const end = rows.reduce((latest, { at, took }) => Math.max(latest, at + took), start);
  return {
    latencies,
    errors: rows.length - latencies.length,
    seconds: Math.max(seconds, (end - start) / 1000),
  };
}

/** Requests are due at a fixed rate, whether or not the earlier ones have been answered. */
export const pacers = { 'built-in': builtIn, vegeta };

/** @param {Arrivals} arrivals */
export function summarise({ latencies, errors, seconds }) {
  const sorted = Float64Array.from(latencies).sort();
  const [p50, p99, p999, p9999] = [50, 99, 99.9, 99.99].map((p) => percentile(sorted, p));
  return { good: sorted.length, rate: sorted.length / seconds, errors, p50, p99, p999, p9999 };
}
