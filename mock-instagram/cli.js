#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { reportFailure, wholeNumber } from '../mock-youtube/command-line.js';
import { MOST_COUNTED } from './call-log.js';
import { startMock } from './server.js';

const HELP = `A simulated Instagram Graph API, on 127.0.0.1.

Usage: npm run mock:instagram -- [options]

  --port <n>         the port; 0 takes a free one (default: MOCK_INSTAGRAM_PORT, or 8082)
  --token <token>    accept only this token; may be repeated (default: any token)
  --account-id <id>  accept only this as the caller's own account (default: any digits)
  --calls <n>        calls in any 60 minutes, or "unlimited" (default: 200)
  -h, --help         show this

docs/mock.md describes the control routes.`;

/** @param {string} text */
function readCalls(text) {
  if (text === 'unlimited') return Infinity;
  const rule = `--calls must be a whole number below ${MOST_COUNTED} or "unlimited"`;
  return wholeNumber(text, MOST_COUNTED - 1, rule);
}

async function main() {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', default: process.env.MOCK_INSTAGRAM_PORT || '8082' },
      token: { type: 'string', multiple: true },
      'account-id': { type: 'string' },
      calls: { type: 'string', default: '200' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(HELP);

  const mock = await startMock({
    port: wholeNumber(values.port, 65_535, '--port or MOCK_INSTAGRAM_PORT must be from 0 to 65535'),
    tokens: values.token,
    accountId: values['account-id'],
    callsPerHour: readCalls(values.calls),
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, mock.close);
  console.log(`Mock Instagram listening on ${mock.uri} (every figure is simulated)`);
}

main().catch((error) => reportFailure(error, 'MOCK_INSTAGRAM_PORT'));
