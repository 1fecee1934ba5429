// An old sheet must not undo a correction unasked.
import { dealInWords } from '../../deals/deal-names.js';
import { TERM_FIELDS, isByVideo, setTerm, termAt } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { numberInWords } from '../../platform/text.js';
import { itemsOf, memorised, recalled } from '../answers.js';
import { quoted } from '../cells/question.js';
import { cellOfTerm } from '../cells/term-cells.js';
import { warning } from '../warnings.js';
import { blankedPrices } from './resending.js';

/** @import { Correction } from '../../deals/record-queries.js' */
/** @import { TermField } from '../../deals/term-fields.js' */
/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Warning } from '../warnings.js' */
/** @import { Placed } from './placing.js' */

const CODE = 'undoes_correction';

/** Ids, names and videos say which deal a row is, and have guards of their own. */
const WATCHED = TERM_FIELDS.filter((field) => field.section !== 'deal' && !isByVideo(field));

/** So has a settled amount, which leaves only the time to pay it. */
const WATCHED_ONCE_SETTLED = WATCHED.filter(({ path }) => path === 'netDays');

/** @type {(terms: object, field: TermField) => string} */
const jsonAt = (terms, { path }) => JSON.stringify(termAt(terms, path) ?? null);

/**
 * The terms to which a row gives a value that a correction replaced.
 * @type {(old: Terms, terms: Terms, corrections: Correction[]) => TermField[]}
 */
function termsPutBack(old, terms, corrections) {
  /** @type {string[]} these are asked about as `blanked_row` */
  const blanked = blankedPrices(old, terms);
  return (corrections[0].isSettled ? WATCHED_ONCE_SETTLED : WATCHED).filter((field) => {
    const value = jsonAt(terms, field);
    if (value === jsonAt(old, field) || blanked.includes(field.path)) return false;
    return corrections.some(
      ({ from, to }) => jsonAt(from, field) === value && jsonAt(to, field) !== value,
    );
  });
}

/** @type {(terms: Terms, field: TermField) => string} */
function valueInWords(terms, field) {
  const cell = cellOfTerm(field, termAt(terms, field.path));
  if (cell === undefined) return 'blank';
  return typeof cell === 'number' ? numberInWords(cell) : quoted(cell);
}

/**
 * Keeps each correction that a row would undo, and warns of it, until the user has said which holds.
 * @param {Placed[]} placed are changed
 * @param {Correction[]} corrections
 * @param {Memory} memory
 * @returns {Warning[]}
 */
export function guardCorrections(placed, corrections, { choices, remembered, remember }) {
  const byDeal = groupBy(corrections, ({ dealId }) => dealId);
  const accepted = new Set(itemsOf(choices.accept));
  const chosen = new Set(itemsOf(choices.keepDeals));
  const keptBefore = new Set(recalled(remembered, 'keptCorrections'));
  /** @type {string[]} */
  const kept = [];

  const warnings = placed.flatMap(({ row, terms, old, whole }) => {
    const own = old && byDeal.get(old.id);
    if (whole || !old || !own) return [];
    const answer = `${CODE}:${old.id}`;
    const fields = termsPutBack(old, terms, own);
    if (fields.length === 0 || accepted.has(CODE) || accepted.has(answer)) return [];

    const undone = fields
      .map(
        (field) =>
          `${quoted(field.label)} from ${valueInWords(old, field)} back to ${valueInWords(terms, field)}`,
      )
      .join(', and ');
    for (const { path } of fields) setTerm(terms, path, termAt(old, path));
    // An answer holds for these values alone.
    const subject = `${terms.id} ${undone}`;
    if (chosen.has(old.id) || keptBefore.has(subject)) {
      kept.push(subject);
      return [];
    }
    return warning(CODE, {
      detail: `Row ${row} would undo a correction of ${dealInWords(old)}: it takes ${undone}. Is the sheet out of date?`,
      flag: `its row takes ${undone}, which was not applied`,
      rows: [row],
      deals: [terms.id],
      answers: [
        { label: 'Yes, keep the correction', parameter: 'keepDeals', value: old.id },
        { label: 'No, the sheet is right', parameter: 'accept', value: answer },
      ],
    });
  });
  remember.keptCorrections = memorised(kept);
  return warnings;
}
