// An old sheet must not undo a correction unasked.
import { dealInWords } from '../../deals/deal-names.js';
import { faultsOf } from '../../deals/term-faults.js';
import { TERM_FIELDS, canonical, isByVideo, setTerm, termAt } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { numberInWords } from '../../platform/text.js';
import { itemsOf, memorised, recalled } from '../answers.js';
import { quoted } from '../cells/question.js';
import { cellOfTerm } from '../cells/term-cells.js';
import { warning } from '../warnings.js';
import { blankedPrices } from './resending.js';

/** @import { Correction } from '../../deals/correction-queries.js' */
/** @import { TermField } from '../../deals/term-fields.js' */
/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Warning } from '../warnings.js' */
/** @import { Placed } from './placing.js' */

const CODE = 'undoes_correction';

/** A row's id, name and videos say which deal it is, so the sheet decides those. */
const WATCHED = TERM_FIELDS.filter(({ section }) => section !== 'deal');

/** @type {(terms: object, field: TermField) => string} */
const jsonAt = (terms, { path }) => JSON.stringify(termAt(terms, path) ?? null);

/**
 * The terms to which a row gives a value that a correction replaced.
 * @type {(old: Terms, terms: Terms, corrections: Correction[]) => TermField[]}
 */
function termsPutBack(old, terms, corrections) {
  /** @type {string[]} these are asked about as `blanked_row` */
  const blanked = blankedPrices(old, terms);
  const videos = new Set(terms.videos);
  const keepsVideos = old.videos.every((video) => videos.has(video));
  return WATCHED.filter((field) => {
    const value = jsonAt(terms, field);
    if (value === jsonAt(old, field) || blanked.includes(field.path)) return false;
    if (isByVideo(field) && !keepsVideos) return false;
    return corrections.some(
      ({ from, to }) => jsonAt(from, field) === value && jsonAt(to, field) !== value,
    );
  });
}

/** @type {(field: TermField, old: Terms, terms: Terms) => string} */
function undoingInWords(field, old, terms) {
  if (isByVideo(field)) return `${quoted(field.label)} back to what it was`;
  /** @param {Terms} side */
  function valueOn(side) {
    const cell = cellOfTerm(field, termAt(side, field.path));
    if (cell === undefined) return 'blank';
    return typeof cell === 'number' ? numberInWords(cell) : quoted(cell);
  }
  return `${quoted(field.label)} from ${valueOn(old)} back to ${valueOn(terms)}`;
}

/**
 * Gives a row's deal its stored value for some terms. If the rest of the row cannot stand beside
 * those, as a cap cannot below a fee, the whole deal stays as it is.
 * @type {(place: Placed, old: Terms, fields: TermField[]) => void}
 */
function keepTerms(place, old, fields) {
  if (fields.length === 0) return;
  for (const { path } of fields) setTerm(place.terms, path, termAt(old, path));
  if (faultsOf(place.terms).length > 0) Object.assign(place, { terms: old, whole: true });
}

/**
 * Keeps each correction that a row would undo, and warns of it, until the user has said which holds.
 * @param {Placed[]} placed are changed
 * @param {Correction[]} corrections
 * @param {{ exported: boolean }} sheet
 * @param {Memory} memory
 * @returns {Warning[]}
 */
export function guardCorrections(placed, corrections, sheet, { choices, remembered, remember }) {
  const byDeal = groupBy(corrections, ({ dealId }) => dealId);
  const accepted = new Set(itemsOf(choices.accept));
  const chosen = new Set(itemsOf(choices.keepDeals));
  const keptBefore = new Set(recalled(remembered, 'keptCorrections'));
  /** @type {string[]} */
  const answers = [];

  const warnings = placed.flatMap((place) => {
    const { row, old, whole } = place;
    const own = old && byDeal.get(old.id);
    if (whole || !old || !own) return [];
    const accepting = `${CODE}:${old.id}`;
    if (accepted.has(CODE) || accepted.has(accepting)) return [];

    const terms = canonical(place.terms);
    /** @param {TermField} field an answer holds for one value of one term */
    const answerFor = (field) => `${old.id} ${field.path} ${jsonAt(terms, field)}`;
    const putBack = termsPutBack(old, terms, own);
    const kept = putBack.filter((field) => chosen.has(old.id) || keptBefore.has(answerFor(field)));
    // A change to a settled amount is refused with both amounts, which says more than this could.
    const asked = putBack.filter(
      (field) => !kept.includes(field) && (!own[0].isSettled || field.path === 'netDays'),
    );
    answers.push(...kept.map(answerFor));
    keepTerms(place, old, [...kept, ...asked]);
    if (asked.length === 0) return [];

    const undone = asked.map((field) => undoingInWords(field, old, terms)).join(', and ');
    return warning(CODE, {
      detail: `Row ${row} would undo a correction of ${dealInWords(old)}: it takes ${undone}. Is the sheet out of date?`,
      flag: `its row takes ${undone}, which was not applied`,
      rows: [row],
      deals: [old.id],
      answers: [
        { label: 'Yes, keep the correction', parameter: 'keepDeals', value: old.id },
        { label: 'No, the sheet is right', parameter: 'accept', value: accepting },
      ],
    });
  });
  // An export says nothing of the user's own sheet.
  if (!sheet.exported) remember.keptCorrections = memorised(answers);
  return warnings;
}
