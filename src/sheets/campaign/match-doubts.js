// When a row that has found a stored deal with no id may yet be another job of its creator's.
import { creatorKey, termsKeyFor } from '../../deals/matching.js';
import { groupBy } from '../../platform/lists.js';
import { memorised, recalled } from '../answers.js';

/** @import { DraftTerms, Terms } from '../../deals/terms.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Known } from './known-deals.js' */
/** @import { Sheet, SheetContext, SheetEntry } from './merge.js' */

/**
 * The ids of the deals that stand with no row, or with only a name in it, and whose videos no row has.
 * @type {(rows: SheetEntry[], stored: Terms[], sheet: Pick<Sheet, 'entries'>, known: Known) => Set<string>}
 */
export function dealsKeptApart(rows, stored, { entries }, { rowless, added, nameOnly }) {
  if (rowless.size + added.size + nameOnly.size === 0) return new Set();
  const names = new Set(
    entries.flatMap(({ kind, terms }) => (kind === 'label' ? creatorKey(terms) : [])),
  );
  const listed = new Set(rows.flatMap(({ terms }) => terms.videos));
  const kept = stored.filter(
    (deal) =>
      rowless.has(deal.id) ||
      added.has(deal.id) ||
      (nameOnly.has(deal.id) && names.has(creatorKey(deal))),
  );
  return new Set(
    kept.flatMap(({ id, videos }) => (videos.some((video) => listed.has(video)) ? [] : id)),
  );
}

/**
 * The creators who have a row, and more cancelled ones than in the last import.
 * @param {Pick<Sheet, 'calledOff' | 'exported'>} sheet
 * @param {SheetEntry[]} rows
 * @param {SheetContext} context
 * @param {Choices} remember is added to
 * @returns {Set<string>} their names' keys
 */
export function newlyCalledOff({ calledOff, exported }, rows, { remembered }, remember) {
  if (exported) return new Set();
  const cancelled = groupBy(calledOff, creatorKey);
  const names = new Set(cancelled.size > 0 ? rows.map(({ terms }) => creatorKey(terms)) : []);
  const counts = [...cancelled]
    .filter(([name]) => name && names.has(name))
    .map(([name, { length }]) => /** @type {const} */ ([name, length]));
  /** @type {Map<string, number>} */
  const before = new Map(recalled(remembered, 'calledOff'));
  remember.calledOff = memorised(counts);
  return new Set(counts.flatMap(([name, count]) => (count > (before.get(name) ?? 0) ? name : [])));
}

/**
 * @param {Terms[]} free the stored deals that no row has found
 * @param {Record<'strangers' | 'keptApart' | 'calledOff', Set<string>>} sets `strangers` are the deals that the sheet does not have
 * @param {string[]} fields
 * @param {SheetContext & { known: Known }} context
 * @returns {(row: DraftTerms, deal: Terms) => Terms[] | undefined} the deals that a row could be, if its match is in doubt
 */
export function rivalFinder(free, { strangers, keptApart, calledOff }, fields, context) {
  const dropped = groupBy(
    free.filter(({ id }) => !strangers.has(id)),
    creatorKey,
  );
  const waiting = groupBy(
    free.filter(({ id }) => keptApart.has(id)),
    creatorKey,
  );
  const corrections = groupBy(context.corrections, ({ dealId }) => dealId);
  const termsKey = termsKeyFor(fields);
  const { rowless, added } = context.known;

  return (row, deal) => {
    const name = creatorKey(deal);
    /** @param {Terms} other */
    const agrees = (other) => termsKey(other) === termsKey(row);
    // One that only its video leads to may have had that pasted into the wrong row.
    const isStranger =
      strangers.has(deal.id) || ((rowless.has(deal.id) || added.has(deal.id)) && !agrees(deal));
    // A row does not leave a deal that the sheet had for one that it never did.
    const own = isStranger && name && !row.id && dropped.get(name);
    if (own) return [...own, deal];
    if (deal.videos.some((video) => row.videos.includes(video))) return undefined;
    // `guardStages` asks about that, and offers the row as another deal.
    if (row.proposed && !deal.proposed) return undefined;
    const isRecorded = context.recorded.has(deal.id);

    if (keptApart.has(deal.id)) {
      if (agrees(deal)) return isRecorded ? [deal] : undefined;
      // `guardCorrections` asks about a row that has the deal as it once was.
      const wasSo = corrections.get(deal.id)?.some(({ from }) => agrees({ ...deal, ...from }));
      return wasSo && !isRecorded && !rowless.has(deal.id) ? undefined : [deal];
    }
    const kept = (waiting.get(name) ?? []).filter(
      (other) => !agrees(deal) && (calledOff.has(name) || agrees(other)),
    );
    // The row that was cancelled just now may be the paid deal's, and this one another job.
    return kept.length > 0 || (isRecorded && calledOff.has(name)) ? [deal, ...kept] : undefined;
  };
}
