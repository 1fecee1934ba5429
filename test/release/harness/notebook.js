import { csvColumns, xlsxColumns } from './tables.js';

/** These describe the connection or the moment, or grow with any added field. */
const TRANSPORT_HEADERS = [
  'connection',
  'keep-alive',
  'date',
  'content-length',
  'transfer-encoding',
];

/** What differs from one run to the next, and what stands in its place. */
const MASKS = [
  // The system picks free ports.
  [/127\.0\.0\.1:\d+/g, '127.0.0.1:<port>'],
  // A share link's secret and id are random, and so is a webhook's id.
  [/\/share\/[\w-]{43}(?![\w-])/g, '/share/<secret>'],
  [/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, '<uuid>'],
  // So is a session's cookie.
  [/influencer-stats=[\w-]{43};/g, 'influencer-stats=<secret>;'],
  // Node 22 and later add this to the message of JSON.parse().
  [/ \(line \d+ column \d+\)/g, ''],
];

/** A reply as it is recorded. */
export function shown({ status, headers, body, bytes }) {
  const kept = Object.entries(headers).filter(([name]) => !TRANSPORT_HEADERS.includes(name));
  const type = headers['content-type'] ?? '';
  // Pages are not contract.
  if (type.startsWith('text/html')) return { status, headers: { 'content-type': type } };
  if (type.startsWith('text/csv')) body = csvColumns(body);
  if (type.includes('spreadsheetml')) body = xlsxColumns(bytes);
  return {
    status,
    headers: {
      ...Object.fromEntries(kept),
      // ETags are opaque. Steps of their own say when two are the same.
      ...(headers.etag && { etag: '<etag>' }),
      // New readings empty the cache on a real timer. Steps of their own pin a hit and a miss.
      ...(headers['cache-status'] && { 'cache-status': '<hit or miss>' }),
    },
    body,
  };
}

export const linesOf = (text) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** Names as an object, because a recorded object may grow and a recorded list may not. */
export const setOf = (names) => Object.fromEntries([...names].sort().map((name) => [name, true]));

/**
 * Collects the steps of one chapter, each under a name of its own. A step in `upgrades` is sent with
 * more `query`, `fields` or `flags` than its name says.
 */
export function openNotebook(stage, upgrades = {}) {
  const steps = {};
  const masked = (text) =>
    MASKS.reduce(
      (result, [pattern, mask]) => result.replace(pattern, mask),
      text.replaceAll(stage.folder, '<folder>'),
    );

  /** Records any JSON value. */
  function note(label, value) {
    const name = masked(label);
    if (name in steps) throw new Error(`Two steps are named "${name}".`);
    steps[name] = JSON.parse(masked(JSON.stringify(value)));
  }

  /** Gives `see(label, 'PUT /path', body, headers)`, which records a reply and returns it. */
  const watch =
    ({ api }) =>
    async (label, line, given, headers) => {
      const name = `${label}: ${line.slice(0, 120)}`;
      const { query, fields } = upgrades[name] ?? {};
      const [method, target] = line.split(' ');
      const path = query ? `${target}${target.includes('?') ? '&' : '?'}${query}` : target;
      const body = fields ? { ...given, ...fields } : given;
      const send = api[method.toLowerCase()];
      const reply = await (/^P/.test(method) ? send(path, body, headers) : send(path, headers));
      note(name, shown(reply));
      return reply;
    };

  /** Runs a command, and records its exit code and what `read` makes of its stdout. */
  async function command(label, args, { read = linesOf, ...options } = {}) {
    const name = `${label}: ${args.join(' ')}`;
    const { flags = [], env } = upgrades[name.replace(/:\d+\//, ':<port>/')] ?? {};
    const result = await stage.run([...args, ...flags], env ? { ...options, env } : options);
    note(name, { exit: result.exit, stdout: read(result.stdout) });
    return result;
  }

  /** Runs a command that must fail. Of stderr, only that it names each of `words` is recorded. */
  async function refusal(label, args, words, options) {
    const { exit, stdout, stderr } = await stage.run(args, options);
    note(`${label}: ${args.join(' ')}`.trim(), {
      exit,
      stdout,
      explained: stderr.trim() !== '' && !/^\s+at /m.test(stderr),
      ...(options?.oneLine && { lines: linesOf(stderr).length }),
      names: setOf(words.filter((word) => stderr.includes(word))),
    });
  }

  return { steps, note, watch, command, refusal };
}
