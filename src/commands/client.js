import { parseArgs } from 'node:util';
import { request } from 'undici';
import { ID_PATTERN } from '../campaign/terms.js';
import { OperatorError, messageOf } from '../problems.js';

/** @typedef {{ url: string, token?: string | null }} Service */

const TIMEOUT_MS = 120_000;

/**
 * Text from a sheet or from YouTube, without what could steer a terminal.
 * @param {unknown} text
 */
export const printable = (text) =>
  String(text).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ');

/** The flag for a query parameter. @param {string} parameter */
export const flagOf = (parameter) =>
  parameter.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/**
 * @param {string[]} args
 * @param {Record<string, { type: 'string' | 'boolean' }>} options beside --url and --help
 * @param {string[]} names of the positional arguments, the first a collection's id
 */
export function parseCommand(args, options, names) {
  /** @type {{ values: Record<string, string | boolean | undefined>, positionals: string[] }} */
  let parsed;
  try {
    parsed = parseArgs({
      args,
      allowPositionals: true,
      options: { ...options, url: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
    });
  } catch (error) {
    throw new OperatorError(`${printable(messageOf(error).split('. ')[0])}. See --help.`);
  }
  if (parsed.values.help) return parsed;
  if (parsed.positionals.length !== names.length) {
    throw new OperatorError(`This command takes ${names.join(' and ')}. See --help.`);
  }
  if (!new RegExp(ID_PATTERN).test(parsed.positionals[0])) {
    throw new OperatorError(
      `"${printable(parsed.positionals[0])}" is not a collection's id: 1 to 128 of A-Z a-z 0-9 . _ ~ -`,
    );
  }
  return parsed;
}

/**
 * Talks to a running service. Every failure is an OperatorError.
 * @param {Service} service
 */
export function createClient({ url, token }) {
  const base = url.replace(/\/+$/, '');
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    throw new OperatorError(`"${printable(url)}" is not an address such as http://127.0.0.1:8080.`);
  }

  /**
   * @param {string} path
   * @param {{ query?: Record<string, string>, body?: Uint8Array }} [options] a body is PUT
   */
  async function text(path, { query = {}, body } = {}) {
    const search = String(new URLSearchParams(query));
    let status, answer;
    try {
      const reply = await request(`${base}${path}${search && `?${search}`}`, {
        method: body ? 'PUT' : 'GET',
        body,
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(body && { 'content-type': 'application/octet-stream' }),
        },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      status = reply.statusCode;
      // Unlike body.text(), this keeps the byte-order mark of a CSV file.
      answer = Buffer.from(await reply.body.arrayBuffer()).toString();
    } catch (error) {
      throw new OperatorError(
        `No answer from ${base} (${messageOf(error)}). Start the service, or name it with --url.`,
      );
    }
    if (status < 300) return answer;
    throw new OperatorError(explain(status, answer, base));
  }

  /** @type {(...args: Parameters<typeof text>) => Promise<any>} */
  async function json(path, options) {
    const answer = await text(path, options);
    try {
      return JSON.parse(answer);
    } catch {
      throw new OperatorError(`${base} did not answer with JSON. Is it influencer-stats?`);
    }
  }

  /** Every item of a list, page after page. @param {string} path */
  async function list(path) {
    const items = [];
    let page = await json(path, { query: { limit: '1000' } });
    items.push(...page.items);
    while (page.next) {
      page = await json(path, { query: { limit: '1000', after: page.next } });
      items.push(...page.items);
    }
    return items;
  }

  return { text, json, list };
}

/**
 * A problem reply in the terminal's terms: flags where the service names query parameters.
 * @param {number} status
 * @param {string} answer
 * @param {string} base
 */
function explain(status, answer, base) {
  /** @type {{ detail?: string, options?: string[], errors?: import('../problems.js').BadEntry[] } | null} */
  let problem;
  try {
    problem = JSON.parse(answer);
  } catch {
    problem = null;
  }
  if (typeof problem?.detail !== 'string')
    return `${base} answered ${status}. Is it influencer-stats?`;
  if (status === 401) return 'The service needs its token. Set API_TOKEN to it.';

  let { detail } = problem;
  for (const option of (problem.options ?? []).filter((option) => /[^\w,-]/.test(option))) {
    detail = detail.replace(`=${option}`, () => `=${JSON.stringify(option)}`);
  }
  detail = detail
    .replace(/(?<=^|\s)\?(\w+)=(true\b)?/g, (_, name, on) => `--${flagOf(name)}${on ? '' : ' '}`)
    .replace(/ \./g, '.')
    .replace(/ \(and \d+ more in "errors"\)/, '');
  const errors = problem.errors ?? [];
  const more = errors
    .slice(1)
    .map(({ row, pointer, reason }) => `  ${row ? `Row ${row}` : pointer}: ${reason}`);
  return [detail, ...more].map(printable).join('\n');
}
