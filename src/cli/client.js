import { request } from 'undici';
import { loadClientConfig } from '../app/config.js';
import { settledChangesInWords } from '../deals/guards.js';
import { OperatorError, messageOf } from '../platform/problems.js';
import { unansweredLines } from './sheet-questions.js';
import { flagWith, printable } from './terminal.js';

/** @import { SettledChanges } from '../deals/guards.js' */
/** @import { Code, Extra } from '../platform/problems.js' */
/** @import { ShownColumn } from '../sheets/mapping/columns.js' */
/** @import { Question } from '../sheets/questions.js' */

const TIMEOUT_MS = 120_000;

/** @typedef {{ query?: Record<string, string>, body?: Uint8Array }} Call one with a body is a PUT */

/**
 * Talks to a running service. Every failure is an OperatorError.
 * @param {string} [address] in place of the one that the settings give
 */
export function createClient(address) {
  const { url, token } = loadClientConfig();
  const base = (address ?? url).replace(/\/+$/, '');
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base))
    throw new OperatorError(
      `"${printable(base)}" is not an address such as http://127.0.0.1:8080.`,
    );

  /** @type {(path: string, call?: Call) => Promise<string>} */
  async function text(path, { query, body } = {}) {
    let status, answer;
    try {
      const reply = await request(`${base}${path}`, {
        method: body ? 'PUT' : 'GET',
        query,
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
    const problem = parse(answer, status);
    if (typeof problem?.detail !== 'string') throw stranger(status);
    throw new OperatorError(explain(problem).map(printable).join('\n'), { cause: problem });
  }

  /** @param {number} status */
  const stranger = (status) =>
    new OperatorError(`${base} answered ${status}, but not as influencer-stats does.`);

  /**
   * @param {string} answer
   * @param {number} status
   */
  function parse(answer, status) {
    try {
      return JSON.parse(answer);
    } catch {
      throw stranger(status);
    }
  }

  /** @type {<Reply>(path: string, call?: Call) => Promise<Reply>} */
  const json = async (path, call) => parse(await text(path, call), 200);

  /** @type {<Item>(path: string, after?: string) => Promise<Item[]>} all its pages */
  async function list(path, after) {
    /** @type {{ items: never[], next: string | null }} */
    const page = await json(path, { query: { limit: '1000', ...(after && { after }) } });
    return page.next ? [...page.items, ...(await list(path, page.next))] : page.items;
  }
  return { text, json, list };
}

/**
 * A problem in the terminal's terms, with flags where its `detail` names query parameters.
 * @param {Extra & { code: Code, detail: string, questions?: Question[], columns?: ShownColumn[] } & Partial<SettledChanges>} problem
 */
function explain({
  code,
  detail,
  reason,
  parameter,
  options,
  errors,
  questions,
  columns,
  changes = [],
  changeCount = changes.length,
}) {
  if (code === 'unauthorized') return ['The service needs its token. Set API_TOKEN to it.'];
  if (code === 'settlement_at_risk')
    return [
      `${reason} ${settledChangesInWords({ changes, changeCount })}`.trim(),
      'Repeat with --force to go ahead.',
    ];
  if (code === 'settled_amount_changes')
    return [`${reason} Nothing was stored. Repeat with --amend to go ahead.`];
  if (code === 'ambiguous_sheet' && questions) return unansweredLines(questions, columns, errors);
  if (reason && parameter) {
    const ways = (options ?? ['']).map((option) => flagWith(parameter, option));
    return [`${reason} Decide with ${ways.join(' or ')}. Nothing was stored.`];
  }
  if (!errors) return [detail];
  const entries = errors.map(
    ({ row, pointer, reason }) => `  ${row ? `Row ${row}` : pointer || 'The file'}: ${reason}`,
  );
  const mend =
    parameter === 'match'
      ? ['Or say which with --match, such as --match 4:ada-2,5: where row 5 is a new deal.']
      : [];
  return ['Nothing was stored.', ...entries, ...mend];
}
