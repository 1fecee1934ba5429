import { readFile } from 'node:fs/promises';
import { OperatorError, messageOf } from '../platform/problems.js';
import { some } from '../platform/text.js';
import { createClient } from './client.js';
import { columnLines, createAsker, matchQuestion, questionLines } from './sheet-questions.js';
import { printable } from './terminal.js';

/** @import { Changes } from '../collections/changes.js' */
/** @import { Collection } from '../collections/collection.js' */
/** @import { SheetReport } from '../sheets/campaign/merge.js' */
/** @import { Question } from '../sheets/questions.js' */

const MOST_LISTED = 50;

/**
 * @param {string} id
 * @param {string} file
 * @param {{ url?: string } & Record<string, string | boolean>} flags but for `url` and `amend`, query parameters
 */
export async function run(id, file, { url, amend, ...flags }) {
  const client = createClient(url);
  const body = await readFile(file).catch((error) => {
    throw new OperatorError(`Cannot read ${printable(file)}: ${printable(messageOf(error))}`);
  });
  if (body.length === 0) throw new OperatorError(`${printable(file)} is empty.`);
  const query = Object.fromEntries(
    Object.entries(flags).flatMap(([name, value]) => (value === '' ? [] : [[name, String(value)]])),
  );
  if (amend) query.keepSettled = 'false';
  /** @type {Collection & { import?: SheetReport & { changes: Changes, warnings?: Question[] } }} */
  const reply = await answering(query, (answers) =>
    client.json(`/collections/${id}`, { query: answers, body }),
  );

  const proposals = reply.deals.filter(({ proposed }) => proposed).length;
  const proposed = proposals > 0 ? ` (${proposals} only proposed)` : '';
  const holds = `${some(reply.videos.length, 'video')} and ${some(reply.deals.length, 'deal')}${proposed}`;
  const money = reply.currency ? `, in ${reply.currency}` : '';
  const lines = [
    ...(reply.import ? describe(reply.import) : []),
    query.dryRun
      ? `Dry run: nothing was stored. ${id} would hold ${holds}${money}.`
      : `${id} holds ${holds}${money}.`,
  ];
  console.log(lines.map(printable).join('\n'));

  const warnings = reply.import?.warnings ?? [];
  if (warnings.length === 0) return;
  const title = `${some(warnings.length, 'open question')}. To answer, import the sheet again with a flag:`;
  console.error(['', title, ...warnings.flatMap(questionLines)].map(printable).join('\n'));
}

/**
 * At a terminal, asks each question that the sheet is refused for, and sends it again.
 * @template Reply
 * @param {Record<string, string>} given
 * @param {(query: Record<string, string>) => Promise<Reply>} send
 */
async function answering(given, send) {
  const asker = createAsker();
  try {
    for (let query = given; ;) {
      try {
        return await send(query);
      } catch (error) {
        const problem = Object(Object(error).cause);
        const questions =
          problem.matches?.map(matchQuestion) ??
          (problem.code === 'ambiguous_sheet' && problem.questions);
        if (!questions || !process.stdin.isTTY || !process.stderr.isTTY) throw error;
        query = await asker.ask(query, { ...problem, questions });
      }
    }
  } finally {
    asker.close();
  }
}

/** @type {(title: string, lines: string[]) => string[]} */
function section(title, lines) {
  if (lines.length === 0) return [];
  const rest = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [title, ...[...lines.slice(0, MOST_LISTED), ...rest].map((line) => `  ${line}`), ''];
}

/** @param {SheetReport & { changes: Changes }} report */
function describe({ sheet, columns, rows, skipped, unused, changes: { added, changed, removed } }) {
  /** @param {Changes['added']} side */
  const listed = ({ videos, deals, payments = [] }) => [
    ...deals.map(({ id, creator }) => `deal ${id}${creator ? ` (${creator})` : ''}`),
    ...videos.map((video) => `video ${video}`),
    ...payments.map(({ deal, amount }) => `payment of ${amount} to deal ${deal}`),
  ];
  /** @type {(name: string, change: { from: unknown, to: unknown }) => string} */
  const step = (name, { from, to }) =>
    `${name} from ${[from, to].map((value) => (value === null ? 'none' : JSON.stringify(value))).join(' to ')}`;
  const changes = [
    ...section('Added', listed(added)),
    ...section('Changed', [
      ...(changed.currency ? [step('currency', changed.currency)] : []),
      ...changed.deals.map(
        ({ id, terms }) =>
          `deal ${id}: ${Object.entries(terms)
            .map(([name, change]) => step(name, change))
            .join(', ')}`,
      ),
    ]),
    ...section('Removed', listed(removed)),
  ];
  return [
    ...section(
      `Read ${some(rows, 'row')}${sheet ? ` of worksheet "${sheet}"` : ''}`,
      columnLines(columns),
    ),
    ...section(
      'Skipped',
      skipped.map(({ row, reason }) => `row ${row}: ${reason}`),
    ),
    ...section(
      'Not stored',
      unused.map(({ row, reason }) => `row ${row}: ${reason}`),
    ),
    ...(changes.length > 0 ? changes : ['No changes.']),
  ];
}
