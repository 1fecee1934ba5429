// An old sheet must not undo a correction unasked.
import { dealInWords } from '../../deals/deal-names.js';
import { faultsOf } from '../../deals/term-faults.js';
import {
  TERM_FIELDS,
  canonical,
  holdsAmounts,
  isByVideo,
  setTerm,
  termAt,
} from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { nameKey, numberInWords } from '../../platform/text.js';
import { accepts, itemsOf, memorised, recalled } from '../answers.js';
import { cellOfTerm } from '../cells/term-cells.js';
import { quoted, warning } from '../questions.js';
import { blankedPrices } from './losses.js';

/** @import { Correction } from '../../deals/correction-queries.js' */
/** @import { TermField } from '../../deals/term-fields.js' */
/** @import { Terms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { Question } from '../questions.js' */
/** @import { Placed } from './placing.js' */

const CODE = 'undoes_correction';

/** A row's id and name say which deal it is, so the sheet decides those. */
const WATCHED = TERM_FIELDS.filter(({ section }) => section !== 'deal');

/** @typedef {{ path: string, words: string, value: string, isMoney?: boolean, video?: string }} PutBack */

/** @param {string[] | undefined} videos */
const marksOf = (videos) => Object.fromEntries(videos?.map((video) => [video, true]) ?? []);

/**
 * Terms with their make-goods in the form of their starts, so that a path leads to each video's mark.
 * @type {(terms: Partial<Terms>) => Record<string, unknown>}
 */
const withMarks = (terms) => ({ ...terms, makeGoods: marksOf(terms.makeGoods) });

/** @type {(terms: object, field: TermField) => string} */
const jsonAt = (terms, { path }) => JSON.stringify(termAt(terms, path) ?? null);

/**
 * The terms to which a row gives a value that a correction replaced. One that says something of
 * each video counts once for each video that the deal keeps, and `fields` once for each heading.
 * @type {(old: Terms, terms: Terms, corrections: Correction[]) => PutBack[]}
 */
function termsPutBack(old, terms, corrections) {
  /** @type {string[]} these are asked about as `blanked_row` */
  const blanked = blankedPrices(old, terms);
  const storedVideos = new Set(old.videos);
  const videos = terms.videos.filter((video) => storedVideos.has(video));
  // A deal that was replaced whole, by a program that knows of no fields, has had none corrected.
  const headings = Object.keys(old.fields ? { ...old.fields, ...terms.fields } : {});
  const fields = WATCHED.flatMap((field) => {
    const parts = field.kind === 'fields' ? headings : isByVideo(field) && videos;
    if (!parts) return field;
    return parts.map((part) => ({
      ...field,
      path: `${field.path}/${part}`,
      label: `${field.label}: ${part}`,
    }));
  });
  const stored = withMarks(old);
  const sent = withMarks(terms);
  const changes = corrections.map(({ from, to }) => ({ from: withMarks(from), to: withMarks(to) }));
  return fields.flatMap((field) => {
    const value = jsonAt(sent, field);
    // Going back to being proposed has been asked about as `back_to_proposed`.
    if (field.path === 'proposed' && terms.proposed) return [];
    if (value === jsonAt(stored, field) || blanked.includes(field.path.split('/')[0])) return [];
    if (
      !changes.some(({ from, to }) => jsonAt(from, field) === value && jsonAt(to, field) !== value)
    )
      return [];
    const words = `${field.path === 'proposed' ? 'it' : quoted(field.label)} from ${valueInWords(stored, field)} back to ${valueInWords(sent, field)}`;
    return { path: field.path, words, value, isMoney: holdsAmounts(field) };
  });
}

/**
 * The videos that one list has and another lacks, where a change by hand had it the other way.
 * @type {(one: string[], other: string[], changes: Correction[], side: 'from' | 'to') => string[]}
 */
function videosOnlyIn(one, other, changes, side) {
  /** @type {(some: string[] | undefined, others: string[] | undefined) => string[]} */
  const without = (some, others) => (some ?? []).filter((video) => !others?.includes(video));
  const differing = without(one, other);
  if (differing.length === 0) return [];
  const moved = changes.flatMap(({ byHand, from, to }) => {
    if (!byHand) return [];
    return side === 'from' ? without(from.videos, to.videos) : without(to.videos, from.videos);
  });
  return differing.filter((video) => moved.includes(video));
}

/** @type {(video: string, value: 'in' | 'out') => PutBack} */
function videoPutBack(video, value) {
  return { path: `videos/${video}`, words: `video ${video} back ${value}`, value, video };
}

/** @type {(terms: object, field: TermField) => string} */
function valueInWords(terms, field) {
  const cell = cellOfTerm(field, termAt(terms, field.path));
  if (field.path === 'proposed') return cell ? 'proposed' : 'booked';
  if (cell === undefined) return 'blank';
  return typeof cell === 'number' ? numberInWords(cell) : quoted(cell);
}

/**
 * A row's terms with some as they are stored. If its other terms cannot stand beside those, as a cap
 * cannot below a fee, the row gives only its name and its videos.
 * @type {(terms: Terms, old: Terms, held: PutBack[]) => Terms}
 */
function withStoredTerms(terms, old, held) {
  const stored = withMarks(old);
  const mixed = withMarks(terms);
  stored.videos = marksOf(old.videos);
  mixed.videos = marksOf(terms.videos);
  const paths = held.flatMap(({ path, video }) =>
    video ? [path, `startsAt/${video}`, `makeGoods/${video}`] : path,
  );
  for (const path of paths) setTerm(mixed, path, termAt(stored, path));
  const kept = canonical(
    /** @type {Terms} */ ({
      ...mixed,
      videos: [...new Set([...old.videos, ...terms.videos])].filter((video) =>
        termAt(mixed, `videos/${video}`),
      ),
      makeGoods: Object.keys(mixed.makeGoods ?? {}),
    }),
  );
  if (faultsOf(kept).length === 0) return kept;
  const { creator, videos, startsAt, makeGoods } = kept;
  return canonical({ ...old, creator, videos, startsAt, makeGoods });
}

/**
 * Keeps each correction that a row would undo, and warns of it, until the user has said which holds.
 * @param {Placed[]} placed are changed
 * @param {Correction[]} corrections
 * @param {{ exported: boolean, changesCurrency: boolean }} sheet
 * @param {Memory} memory
 * @returns {Question[]}
 */
export function guardCorrections(placed, corrections, sheet, { choices, remembered, remember }) {
  const byDeal = groupBy(corrections, ({ dealId }) => dealId);
  const chosen = new Set(itemsOf(choices.keepDeals));
  /** @type {Map<string, string[]>} by deal, the values that the user has chosen to pass over */
  const answers = new Map(recalled(remembered, 'keptCorrections'));

  const doubted = placed.flatMap((place) => {
    const { old, whole, terms } = place;
    const changes = old && byDeal.get(old.id);
    if (whole || !old || !changes) return [];
    const before = answers.get(old.id) ?? [];
    answers.delete(old.id);
    if (accepts(choices, CODE, old.id)) return [];
    const returning = videosOnlyIn(terms.videos, old.videos, changes, 'from');
    return { place, old, changes, before, returning };
  });
  // A video that the sheet gives to another deal goes there, unless that too undoes a correction.
  const given = new Set(placed.flatMap(({ terms }) => terms.videos));
  for (const { returning } of doubted) for (const video of returning) given.delete(video);

  const warnings = doubted.flatMap(({ place, old, changes, before, returning }) => {
    const { row } = place;
    const terms = canonical(place.terms);
    const leaving = videosOnlyIn(old.videos, terms.videos, changes, 'to');
    const putBack = [
      // A stored amount means nothing in another currency.
      ...termsPutBack(old, terms, changes).filter(
        ({ isMoney }) => !(sheet.changesCurrency && isMoney),
      ),
      ...returning.map((video) => videoPutBack(video, 'in')),
      ...leaving.flatMap((video) => (given.has(video) ? [] : videoPutBack(video, 'out'))),
    ];
    /** @param {PutBack} field an answer about a video holds only while the row has the same videos */
    const answerFor = ({ path, value, video }) =>
      `${nameKey(terms.creator ?? '')} ${video ? terms.videos.toSorted() : `${path} ${value}`}`;
    const kept = putBack.filter((field) => chosen.has(old.id) || before.includes(answerFor(field)));
    // A change to a settled amount is refused with both amounts, which says more than this could.
    const [{ isSettled }] = changes;
    const held = putBack.filter(
      (field) =>
        kept.includes(field) || !isSettled || field.video || /^netDays|^fields/.test(field.path),
    );
    // An export does not show that the user's own sheet has caught up.
    const after = new Set([...(sheet.exported ? before : []), ...kept.map(answerFor)]);
    if (after.size > 0) answers.set(old.id, [...after]);
    if (held.length > 0) place.terms = withStoredTerms(terms, old, held);
    if (held.length === kept.length) return [];

    const undone = held.map(({ words }) => words).join(', and ');
    return warning(CODE, {
      detail: `Row ${row} would undo a correction of ${dealInWords(old)}: it takes ${undone}. Is the sheet out of date?`,
      flag: `its row takes ${undone}, which was not applied`,
      rows: [row],
      deals: [old.id],
      answers: [
        { label: 'Yes, keep the correction', parameter: 'keepDeals', value: old.id },
        { label: 'No, the sheet is right', parameter: 'accept', value: `${CODE}:${old.id}` },
      ],
    });
  });
  remember.keptCorrections = memorised(answers);
  return warnings;
}
