import { readFile } from 'node:fs/promises';
import { OperatorError, messageOf } from '../problems.js';
import { SHEET_CHOICES } from '../sheets/choices.js';
import { createClient, flagOf, parseCommand, printable } from './client.js';

/** @import { Changes } from '../campaign/changes.js' */
/** @import { SheetReport } from '../campaign/sheet-merge.js' */

const SWITCHES = {
  dryRun: 'Show what would change, and store nothing',
  skipInvalid: 'Leave out rows that cannot be read, and keep their stored deals',
  force: 'Go ahead even if a settled deal would be dropped',
};

const MOST_LISTED = 50;

/** @type {(flag: string, description: string) => string} */
const helpLine = (flag, description) => `  --${flag.padEnd(32)}${description}`;

export const usage = [
  'Usage: influencer-stats import <id> <file> [options]',
  '',
  'Makes a CSV, TSV or XLSX sheet, or a list of links, the videos and deals of a collection.',
  '',
  helpLine('url <address>', 'The running service'),
  ...Object.entries(SWITCHES).map(([name, description]) => helpLine(flagOf(name), description)),
  '',
  'For a sheet that can be read in more than one way:',
  ...Object.entries(SHEET_CHOICES).map(([name, choice]) =>
    helpLine(`${flagOf(name)} <${choice.enum?.join('|') ?? 'value'}>`, choice.description),
  ),
].join('\n');

/**
 * @param {string[]} args
 * @param {import('./client.js').Service} service
 */
export async function run(args, { url, token }) {
  const parameters = [...Object.keys(SWITCHES), ...Object.keys(SHEET_CHOICES)];
  const { values, positionals } = parseCommand(
    args,
    Object.fromEntries(
      parameters.map((name) => [flagOf(name), { type: name in SWITCHES ? 'boolean' : 'string' }]),
    ),
    ["a collection's id", 'a file'],
  );
  if (values.help) return console.log(usage);

  const [id, file] = positionals;
  const body = await readFile(file).catch((error) => {
    throw new OperatorError(`Cannot read ${printable(file)}: ${printable(messageOf(error))}`);
  });
  if (body.length === 0) throw new OperatorError(`${printable(file)} is empty.`);
  const query = Object.fromEntries(
    parameters.flatMap((name) =>
      values[flagOf(name)] ? [[name, String(values[flagOf(name)])]] : [],
    ),
  );
  const client = createClient({ url: String(values.url ?? url), token });
  const reply = await client.json(`/collections/${id}`, { query, body });

  const holds = `${count(reply.videos.length, 'video')} and ${count(reply.deals?.length ?? 0, 'deal')}`;
  const money = reply.currency ? `, in ${reply.currency}` : '';
  const lines = [
    ...(reply.import ? describe(reply.import) : []),
    query.dryRun
      ? `Dry run: nothing was stored. ${id} would hold ${holds}${money}.`
      : `${id} holds ${holds}${money}.`,
  ];
  console.log(lines.map(printable).join('\n'));
}

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** @type {(title: string, lines: string[]) => string[]} */
function section(title, lines) {
  if (lines.length === 0) return [];
  const rest = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [title, ...[...lines.slice(0, MOST_LISTED), ...rest].map((line) => `  ${line}`), ''];
}

/** @param {SheetReport & { changes: Changes }} report */
function describe({ sheet, columns, rows, skipped, changes: { added, changed, removed } }) {
  const width = Math.max(...columns.map(({ heading }) => heading?.length ?? 0));
  /** @param {Changes['added']} side */
  const listed = ({ videos, deals }) => [
    ...deals.map(({ id, creator }) => `deal ${id}${creator ? ` (${creator})` : ''}`),
    ...videos.map((video) => `video ${video}`),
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
      `Read ${count(rows, 'row')}${sheet ? ` of worksheet "${sheet}"` : ''}`,
      columns.map(
        ({ column, heading, role }) =>
          `${column.padEnd(3)}${(heading ?? '').padEnd(width)}  ${role ?? '(ignored)'}`,
      ),
    ),
    ...section(
      'Skipped',
      skipped.map(({ row, reason }) => `row ${row}: ${reason}`),
    ),
    ...(changes.length > 0 ? changes : ['No changes.']),
  ];
}
