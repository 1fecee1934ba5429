// What the previews of a campaign's sheet and of past readings have in common.
import { SCALABLE } from '../../sheets/campaign/layout.js';
import { choicesFor } from '../../sheets/mapping/chosen-roles.js';
import { OPTION_LABELS } from '../../sheets/questions.js';
import { inPlainWords, plainly } from '../plain-words.js';

/** @import { PlainProblem } from '../../platform/problems.js' */
/** @import { ChoiceList, Choices } from '../../sheets/choices.js' */
/** @import { ShownColumn } from '../../sheets/mapping/columns.js' */
/** @import { SheetKind } from '../../sheets/mapping/mapping.js' */
/** @import { Question } from '../../sheets/questions.js' */

export const MOST_ROWS = 500;

const SCALES = new Map([
  [1, 'As they stand'],
  [1000, 'In thousands'],
  [10_000, 'In ten thousands'],
  [100_000, 'In lakhs'],
  [1_000_000, 'In millions'],
  [0.01, 'In cents'],
]);

const SETTINGS = {
  repeated: 'A fee on several rows of one deal',
  continued: 'A post with no terms under a deal',
  series: 'The views are',
  cancelledRows: 'A negative row that is cancelled calls off',
  hiddenRows: 'Hidden rows',
  decimal: 'Decimal mark',
  dates: 'Order of dates',
  currency: 'Currency, such as USD',
  sheet: 'Worksheet, by name or number',
  timezone: 'Time zone, such as Europe/Berlin',
  charset: 'Character set, such as windows-1251',
};

const ORIGINS = { proposed: 'Proposed', remembered: 'Remembered', answered: 'Your answer' };

/**
 * @param {ChoiceList} list
 * @param {SheetKind} kind
 * @param {Record<string, string>} roles the labels of what a column can be
 * @param {{ choices: Choices, problem?: PlainProblem, columns?: ShownColumn[], warnings?: Question[] }} trial
 */
export function controlsOf(list, { several }, roles, { choices, problem, ...read }) {
  /** @type {{ columns?: ShownColumn[], questions?: Question[], errors?: object[] }} */
  const { columns = read.columns, questions = read.warnings ?? [], errors } = problem?.extra ?? {};
  const isFault = problem && problem.code !== 'ambiguous_sheet';
  return {
    problem,
    fault: isFault && { ...inPlainWords({ ...problem, message: problem.detail }), errors },
    columns: columns?.filter(({ heading, samples }) => heading || samples.length > 0),
    confirming: questions.find(({ code }) => code === 'columns'),
    questions: questions.filter(({ code }) => code !== 'columns'),
    openCount: questions.length,
    isProvisional: questions.some(({ required }) => required),
    // Confirming and saving name each role, so that they hold for what was shown even if a colleague confirms otherwise meanwhile.
    asShown: JSON.stringify(choicesFor(columns ?? [])),
    choices,
    roles,
    several,
    origins: ORIGINS,
    /** @param {ShownColumn} column */
    scalesFor: ({ role, basis, scale, samples }) =>
      scale ||
      (basis !== 'documented' &&
        [...SCALABLE, 'views'].includes(String(role)) &&
        /\d/.test(String(samples)))
        ? new Map([...SCALES, [scale ?? 1, SCALES.get(scale ?? 1) ?? `Times ${scale}`]])
        : null,
    settings: Object.entries(SETTINGS).flatMap(([name, label]) =>
      name in list ? { name, label, options: list[name].enum } : [],
    ),
    /** @param {string} name */
    isList: (name) => list[name]?.list,
    optionLabels: OPTION_LABELS,
    plainly,
  };
}
