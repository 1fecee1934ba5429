#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { reportFailure, wholeNumber } from './command-line.js';
import { startMock } from './server.js';

const HELP = `A simulated YouTube Data API, on 127.0.0.1.

Usage: npm run mock -- [options]

  --port <n>     the port; 0 takes a free one (default: MOCK_PORT, or 8081)
  --key <key>    accept only this key; may be repeated (default: any key)
  --quota <n>    calls a day in each bucket, or "unlimited" (default: 10000)
  -h, --help     show this

docs/mock.md describes the control routes.`;

async function main() {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', default: process.env.MOCK_PORT || '8081' },
      key: { type: 'string', multiple: true },
      quota: { type: 'string', default: '10000' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(HELP);

  const mock = await startMock({
    port: wholeNumber(values.port, 65_535, '--port or MOCK_PORT must be from 0 to 65535'),
    keys: values.key,
    dailyQuota:
      values.quota === 'unlimited'
        ? Infinity
        : wholeNumber(values.quota, Infinity, '--quota must be a whole number or "unlimited"'),
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, mock.close);
  console.log(`Mock YouTube listening on ${mock.uri} (every figure is simulated)`);
}

main().catch((error) => reportFailure(error, 'MOCK_PORT'));
