// A sheet's questions on the command line: as text, or asked at a terminal.
import { createInterface } from 'node:readline';
import { OperatorError } from '../platform/problems.js';
import { SHEET_CHOICES, SHEET_ROLES } from '../sheets/choices.js';
import { warning } from '../sheets/questions.js';
import { flagWith, printable } from './terminal.js';

/** @import { DraftTerms, Terms } from '../deals/terms.js' */
/** @import { BadEntry } from '../platform/problems.js' */
/** @import { ShownColumn } from '../sheets/mapping/columns.js' */
/** @import { Answer, Question } from '../sheets/questions.js' */

/** @typedef {Record<string, string>} Query */

/**
 * Each column with its role, and some of its values if `withSamples`.
 * @type {(columns: ShownColumn[], withSamples?: boolean) => string[]}
 */
export function columnLines(columns, withSamples) {
  const cells = columns.map(({ heading, role, basis, scale = 1, kept }) => {
    const what = role ?? (kept ? '(kept as a field)' : '(ignored)');
    const origin = basis === 'proposed' || basis === 'remembered' ? `, ${basis}` : '';
    return [heading ?? '', `${what}${scale === 1 ? '' : ` times ${scale}`}${origin}`];
  });
  const [headings, roles] = [0, 1].map((place) =>
    Math.max(...cells.map((row) => row[place].length)),
  );
  return columns.map(({ column, samples }, place) => {
    const [heading, role] = cells[place];
    const line = `${column.padEnd(3)}${heading.padEnd(headings)}  `;
    return withSamples
      ? `${line}${role.padEnd(roles)}  ${samples.slice(0, 2).join(' | ')}`.trimEnd()
      : line + role;
  });
}

/** @param {Question} question with a line for each answer */
export function questionLines({ detail, answers }) {
  return [
    detail,
    ...answers.map(({ label, parameter, value }) => `    ${flagWith(parameter, value)}: ${label}`),
  ];
}

/** @type {(columns: ShownColumn[]) => string[]} */
const proposalLines = (columns) => [
  'The columns, as they would be read:',
  ...columnLines(columns, true).map((line) => `  ${line}`),
  '',
];

/** @type {(questions: Question[], columns?: ShownColumn[], errors?: BadEntry[]) => string[]} */
export function unansweredLines(questions, columns, errors = []) {
  const isRequired = questions.some(({ required }) => required);
  const faults = isRequired ? [] : errors.map(({ row, reason }) => `  Row ${row}: ${reason}`);
  const hasProposal = columns && questions.some(({ code }) => code === 'columns');
  return [
    'Nothing was stored. Import the sheet again, with a flag that answers each question.',
    ...(hasProposal ? ['', ...proposalLines(columns)] : []),
    ...questions.flatMap((question) => [
      ...(question.answers.length > 0
        ? questionLines(question)
        : [question.detail, `    ${flagWith(question.parameter, '')}`]),
      ...(question.code === 'columns'
        ? ['    Change a role with a flag such as --fee-column C, or --ignore-columns C for none.']
        : []),
    ]),
    ...(faults.length > 0 ? ['', 'Read in that way, these rows would fail:', ...faults] : []),
    ...(isRequired || faults.length > 0
      ? []
      : ['', 'Or repeat with --no-strict, to take what is proposed and flag those deals.']),
  ];
}

/** @type {(query: Query, answer: Omit<Answer, 'label'>) => Query} */
function withAnswer(query, { parameter, value }) {
  const earlier = SHEET_CHOICES[parameter]?.list && query[parameter];
  return { ...query, [parameter]: earlier ? `${earlier},${value}` : value };
}

/**
 * The answers after a line such as "C fee" or "C none", or undefined if it is no such line.
 * @type {(query: Query, line: string, columns: ShownColumn[], several: string[]) => Query | undefined}
 */
function withRole(query, line, columns, several) {
  const [letter, name = ''] = line.toLowerCase().split(/[\s=:]+/);
  const { column, heading } = columns.find((one) => one.column.toLowerCase() === letter) ?? {};
  const role = ['none', ...Object.keys(SHEET_ROLES)].find((one) => one.toLowerCase() === name);
  if (!column || !role) return undefined;
  /** @param {string} list */
  const without = (list) =>
    list
      .split(',')
      .filter((item) => item !== column && item.toLowerCase() !== heading?.toLowerCase())
      .join();
  const others = Object.entries(query)
    .map(([parameter, value]) => [parameter, /Columns?$/.test(parameter) ? without(value) : value])
    .filter(([, value]) => value);
  if (role === 'none')
    return withAnswer(Object.fromEntries(others), { parameter: 'ignoreColumns', value: column });
  const fellows = columns.filter(
    (one) => several.includes(role) && one.role === role && one.column !== column,
  );
  return {
    ...Object.fromEntries(others),
    [`${role}Column`]: [...fellows.map((one) => one.column), column].join(),
  };
}

/**
 * A row that could be several stored deals, as a question.
 * @param {{ row: number, terms: DraftTerms, deals: (Terms & { paid: number })[] }} doubt
 * @returns {Question}
 */
export function matchQuestion({ row, terms, deals }) {
  /** @type {(label: string, id: string) => Answer} */
  const answer = (label, id) => ({ label, parameter: 'match', value: `${row}:${id}` });
  const stored = deals.map(({ id, paid, ...rest }) =>
    answer(`${id}, with ${paid || 'nothing'} paid: ${JSON.stringify(rest)}`, id),
  );
  const detail = `Which deal is row ${row}? It has ${JSON.stringify(terms)}.`;
  return warning('match', { detail, answers: [...stored, answer('A new deal', '')] });
}

/** Asks a sheet's questions, one at a time. It reads nothing until the first. */
export function createAsker() {
  /** @type {import('node:readline').Interface | undefined} */
  let terminal;
  /** @type {AsyncIterator<string> | undefined} */
  let lines;
  /** @param {string[]} text */
  const say = (text) => console.error(text.map(printable).join('\n'));

  async function nextLine() {
    terminal ??= createInterface({ input: process.stdin, terminal: false });
    lines ??= terminal[Symbol.asyncIterator]();
    process.stderr.write('> ');
    const { value, done } = await lines.next();
    if (done || /^q(?:uit)?$/i.test(value.trim())) throw new OperatorError('Nothing was stored.');
    return value.trim();
  }

  return {
    close: () => terminal?.close(),

    /**
     * @param {Query} query the answers so far
     * @param {{ questions: Question[], columns?: ShownColumn[] }} refusal
     * @returns {Promise<Query>} with one more
     */
    async ask(query, { questions: [{ code, detail, parameter, answers }], columns = [] }) {
      const { choicesFor } = await import('../sheets/mapping/chosen-roles.js');
      const { CAMPAIGN_SHEET } = await import('../sheets/campaign/proposal.js');
      const isMapping = code === 'columns';
      const help = [
        answers.length > 0 ? 'Type an answer’s number' : 'Type the answer',
        isMapping && 'a column and its role, as in "C fee" or "C none"',
        'q to stop',
      ];
      const prompt = `${help.filter(Boolean).join(', or ')}.`;
      say([
        '',
        ...(isMapping ? proposalLines(columns) : []),
        detail,
        ...answers.map(({ label }, place) => `  ${place + 1}. ${label}`),
        prompt,
      ]);
      for (;;) {
        const line = await nextLine();
        const answer =
          answers.length > 0 ? answers[Number(line) - 1] : line && { parameter, value: line };
        // The roles go with a confirmation, so that it is of what was shown.
        if (answer)
          return withAnswer(
            answer.value === 'columns' ? { ...query, ...choicesFor(columns) } : query,
            answer,
          );
        const changed = isMapping && withRole(query, line, columns, CAMPAIGN_SHEET.several);
        if (changed) return changed;
        say([
          prompt,
          ...(isMapping ? [`The roles are ${Object.keys(SHEET_ROLES).join(', ')}.`] : []),
        ]);
      }
    },
  };
}
