import { OperatorError } from '../problems.js';
import { createClient, parseCommand, printable } from './client.js';
import { formatReport } from './report-tables.js';

export const usage = `Usage: influencer-stats report <id> [options]

Prints a collection's totals, videos, creators and deals.

  --url <address>  The running service
  --json           Print them as JSON
  --csv            Print the CSV export, by video`;

/**
 * @param {string[]} args
 * @param {import('./client.js').Service} service
 */
export async function run(args, { url, token }) {
  const { values, positionals } = parseCommand(
    args,
    { json: { type: 'boolean' }, csv: { type: 'boolean' } },
    ["a collection's id"],
  );
  if (values.help) return console.log(usage);
  if (values.json && values.csv) throw new OperatorError('Choose --json or --csv, not both.');

  const client = createClient({ url: String(values.url ?? url), token });
  const path = `/collections/${positionals[0]}`;
  if (values.csv) {
    const csv = (await client.text(`${path}/report.csv`)).replace(/\n$/, '');
    // A file must get the export as it is, to import back the same.
    return console.log(process.stdout.isTTY ? csv.split('\r\n').map(printable).join('\n') : csv);
  }

  // Stats go first: they wait for videos that were never read.
  const stats = await client.json(`${path}/stats`);
  const [{ id, name, currency }, videos, creators, deals] = await Promise.all([
    client.json(path),
    client.list(`${path}/videos`),
    client.list(`${path}/creators`),
    client.list(`${path}/deals`),
  ]);
  const report = { id, name, currency, stats, videos, creators, deals };
  console.log(values.json ? toJson(report) : formatReport(report));
}

/** JSON.stringify leaves some control characters as they are. @param {unknown} value */
const toJson = (value) =>
  JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\p{Bidi_Control}]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
