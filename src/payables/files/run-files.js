// Which files a run has in each format, what keeps one from being made, and its bytes.
import { stringify } from 'csv-stringify/sync';
import { chunksOf, groupBy } from '../../platform/lists.js';
import { MAX_ERRORS, Problem, badParameter } from '../../platform/problems.js';
import { firstFew } from '../../platform/text.js';
import { CSV_DIALECT } from '../../reports/export-files.js';
import { escapeText } from '../../sheets/formats/escaping.js';
import { changedLines, stopsFiles } from '../run-changes.js';
import { MAX_RUN_BILLS, refusalOfBills } from '../run.js';
import { columnKey, fileFormat } from './formats.js';
import { headingsIn } from './settings.js';

/** @import { ShownRun } from '../run-changes.js' */
/** @import { FileFormat, FormatName } from './formats.js' */
/** @import { PayoutSettings } from './settings.js' */

/** @typedef {{ format: FormatName, currency?: string, part?: number }} WantedFile */

/** @type {Record<string, string>} */
const LACKS = {
  name: 'a creator',
  currency: 'a currency: cancel this run, set that, and make another',
  email: 'an email',
  payeeId: 'a payee ID',
};

/** @param {ShownRun} run */
const linesToPay = ({ bills }) =>
  bills.filter(({ result }) => result !== 'excepted' && result !== 'voided');

/** @type {(format: FileFormat, run: ShownRun, settings: PayoutSettings) => string[]} */
function headingsOf({ ownHeadings, headings }, run, settings) {
  const own = ownHeadings && settings[ownHeadings];
  return own ? headingsIn(own) : headings(linesToPay(run));
}

/**
 * Each payee, or else each deal, that lacks something, with the page on which it is given.
 * @type {(name: FormatName, run: ShownRun, settings: PayoutSettings) => { id: string | null, name: string, lacks: string[], words: string, url: string }[]}
 */
function incompletePayees(name, run, settings) {
  const format = fileFormat(name);
  const headings = headingsOf(format, run, settings);
  const found = linesToPay(run).flatMap((line) => {
    const { creatorId, collection, deal, payee } = line;
    if (!line.currency && name !== 'csv')
      return {
        id: null,
        name: line.campaign ?? collection,
        lacks: ['currency'],
        url: `/campaigns/${collection}/edit`,
      };
    const lacks = format.lacks?.(line, headings) ?? [];
    if (payee.name && lacks.length === 0) return [];
    return creatorId
      ? { id: creatorId, name: String(line.creator), lacks, url: `/creator/${creatorId}` }
      : {
          id: null,
          name: `The deal “${deal}”`,
          lacks: ['name'],
          url: `/campaigns/${collection}/deals/${deal}`,
        };
  });
  return [...groupBy(found, ({ url }) => url).values()].map(([one]) => ({
    ...one,
    words: one.lacks.map((field) => LACKS[field]).join(' and '),
  }));
}

/**
 * What keeps a run from having files in a format, if anything does.
 * @param {ShownRun} run
 * @param {FormatName} name
 * @param {PayoutSettings} settings
 * @returns {Problem | undefined}
 */
export function refusalOfFiles(run, name, settings) {
  const { label, movesMoney, settings: needed = [] } = fileFormat(name);
  if (run.state === 'cancelled' || (run.state === 'paid' && movesMoney)) {
    const reason = `Run “${run.id}” is ${run.state}, so it has no ${label} file. Uploading one could pay its bills twice.`;
    return new Problem('run_conflict', reason, { reason });
  }
  if (linesToPay(run).length === 0) {
    const reason = `All the payments of run “${run.id}” have been voided, so it has no file.`;
    return new Problem('run_conflict', reason, { reason });
  }
  const changed = changedLines(run.bills, stopsFiles);
  if (run.state === 'open' && changed.length > 0) {
    const mend =
      'A bill of this run has changed. If its file has been paid, mark the run paid. If not, undo the change or set the flag aside, or else cancel the run and make another.';
    return refusalOfBills('run_changed', mend, changed);
  }
  const payees = incompletePayees(name, run, settings);
  if (payees.length > 0) {
    const list = firstFew(
      payees.map((payee) => `${payee.name} needs ${payee.words} (${payee.url})`),
    );
    return new Problem('payee_incomplete', `No ${label} file can be made: ${list}.`, {
      creators: payees.slice(0, MAX_ERRORS),
      count: payees.length,
    });
  }
  const missing = needed.filter((setting) => !settings[setting]);
  if (missing.length === 0) return undefined;
  return new Problem(
    'settings_needed',
    `A ${label} file needs ${missing.join(', ')}. Give them once, with PATCH /payout-settings.`,
    { settings: missing },
  );
}

/**
 * A run's lines as a format's limits cut them.
 * @param {ShownRun} run
 * @param {FormatName} name
 */
export function partsOf(run, name) {
  const { hasOneCurrency, mostLines = MAX_RUN_BILLS } = fileFormat(name);
  const byCurrency = groupBy(linesToPay(run), ({ currency }) => (hasOneCurrency ? currency : null));
  return [...byCurrency]
    .flatMap(([currency, lines]) =>
      chunksOf(lines, mostLines).map((some) => ({ currency, lines: some })),
    )
    .map((file, place) => ({ ...file, part: place + 1 }));
}

/** @type {(run: ShownRun, wanted: WantedFile) => ReturnType<typeof partsOf>[number] & { isOnly: boolean }} */
function chosenPart(run, { format, currency, part }) {
  const parts = partsOf(run, format);
  const fitting = parts.filter(
    (one) => (currency ?? one.currency) === one.currency && (part ?? one.part) === one.part,
  );
  if (fitting.length === 1) return { ...fitting[0], isOnly: parts.length === 1 };
  const choices = parts.map(
    (one) => `part=${one.part}${one.currency ? ` in ${one.currency}` : ''}`,
  );
  const reason = `this run's ${format} files are ${choices.join(', ')}; name one`;
  throw badParameter('?part', part, reason);
}

/**
 * @param {ShownRun} run
 * @param {WantedFile} wanted
 * @param {{ settings: PayoutSettings, source: string }} service
 * @returns {{ name: string, bytes: Uint8Array }}
 */
export function fileOfRun(run, wanted, { settings, source }) {
  const refusal = refusalOfFiles(run, wanted.format, settings);
  if (refusal) throw refusal;
  const { lines, currency, part, isOnly } = chosenPart(run, wanted);
  const format = fileFormat(wanted.format);
  const headings = headingsOf(format, run, settings);
  const byKey = new Map(
    Object.entries(format.cells).map(([heading, cell]) => [columnKey(heading), cell]),
  );
  const cells = headings.map((heading) => byKey.get(columnKey(heading)));
  const context = { run, settings, source };
  /** Importers take a line break for the end of a row. @param {string | null | undefined} value */
  const asText = (value) => (value ? escapeText(value.replace(/\p{Cc}+/gu, ' ')) : '');
  const rows = lines.map((line) => cells.map((cell) => asText(cell?.(line, context))));
  const text = stringify(format.hasNoHeadings ? rows : [headings.map(asText), ...rows], {
    ...CSV_DIALECT,
    // Excel needs the mark, and an importer could take it for part of the first heading.
    bom: wanted.format === 'csv',
  });
  const name = [
    source === 'mock' && 'SIMULATED',
    run.id,
    wanted.format !== 'csv' && wanted.format,
    currency,
    !isOnly && `part${part}`,
  ];
  return { name: name.filter(Boolean).join('-'), bytes: Buffer.from(text) };
}
