// The emails that a sheet gives its creators. Money goes to them, so one replaces another only when asked.
import { isEmail } from '../../creators/creator-input.js';
import { creatorNameIn } from '../../deals/creator-links.js';
import { groupBy } from '../../platform/lists.js';
import { firstFew, nameKey } from '../../platform/text.js';
import { accepts, digest, memorised, recalled } from '../answers.js';
import { accepting, quoted, rowsInWords, warning } from '../questions.js';

/** @import { NewEmail } from '../../creators/creator-commands.js' */
/** @import { Creator } from '../../creators/creator.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Sheet } from './merge.js' */
/** @import { CellReader } from './rows.js' */

/** @type {CellReader} */
export const readEmail = ({ text }) => {
  const value = text.replace(/\p{Cf}/gu, '').replace(/^mailto:|^[^<>@]*<(.*)>$/i, '$1');
  return isEmail(value)
    ? { value }
    : { reason: `${quoted(text)} is not one email address, and is not kept` };
};

/**
 * Each email of a sheet, with the name of its creator if the row has one.
 * @param {Pick<Sheet, 'entries'>} sheet
 */
export function emailsIn({ entries }) {
  return entries.flatMap(({ rows: [row], terms, emails = [] }) =>
    emails.map((email) => ({ row, email, creator: creatorNameIn(terms) ?? '' })),
  );
}

/**
 * @param {Sheet} sheet its report is added to
 * @param {Map<string, Creator>} creators
 * @param {Memory} memory
 * @returns {NewEmail[]}
 */
export function newEmails(sheet, creators, { choices, remembered, remember, ask }) {
  const all = emailsIn(sheet);
  for (const { row, email } of all.filter(({ creator }) => !creator))
    sheet.report.unused.push({
      row,
      reason: `${quoted(email)} is not kept, as the row names no creator`,
    });
  const byCreator = groupBy(
    all.filter(({ creator }) => creator),
    ({ creator }) => creators.get(nameKey(creator)) ?? nameKey(creator),
  );
  const passedBefore = new Set(recalled(remembered, 'passedEmails'));
  /** @type {NewEmail[]} */
  const emails = [];
  /** @type {string[]} */
  const passed = [];
  /** @type {{ row: number, words: string, isClear: boolean }[]} */
  const doubts = [];

  for (const own of byCreator.values()) {
    const [{ row, creator, email }] = own;
    const stored = creators.get(nameKey(creator))?.details;
    const from = stored?.email ?? null;
    const given = [...new Set(own.map((one) => one.email.toLowerCase()))];
    const isClear = given.length === 1;
    if (isClear && given[0] === from?.toLowerCase()) continue;
    const answer = digest(`${nameKey(creator)} ${given}`);
    // One that was cleared by hand does not come back unasked.
    const isFirst = !stored?.lastGiven?.email && !stored?.lastGiven?.payeeId;
    if (isClear && (isFirst || accepts(choices, 'replace_emails')))
      emails.push({ creator, from, to: email });
    else if (accepts(choices, 'email_differs') || passedBefore.has(answer)) passed.push(answer);
    else
      doubts.push({
        row,
        isClear,
        words: `${creator} ${given.join(' and ')} (stored: ${from ?? stored?.payeeId ?? 'none'})`,
      });
  }
  remember.passedEmails = memorised(passed);
  if (doubts.length === 0) return emails;

  const rows = doubts.map(({ row }) => row);
  const answers = [accepting('Keep what is stored', 'email_differs')];
  if (doubts.some(({ isClear }) => isClear))
    answers.push(accepting('Take the sheet’s, and flag the next bills', 'replace_emails'));
  const detail = `${rowsInWords(rows)} would give a creator another email to be paid at, or more than one: ${firstFew(doubts.map(({ words }) => words))}. Which is to stand?`;
  ask(
    warning('email_differs', {
      detail,
      flag: 'its row has another email for its creator',
      rows,
      answers,
    }),
  );
  return emails;
}
