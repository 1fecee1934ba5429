// One creator's booked deals with equal terms, such as one for each month. Only their fields, and
// which of them a sheet calls paid, tell them apart.
import { groupBy } from '../platform/lists.js';

/** @import { DraftTerms, Terms } from './terms.js' */

/**
 * Sorts incoming deals and their stored twins by the fields that have kept all their values, as a
 * month does when rows are sorted or a note is edited. Where such fields disagree, none decides.
 * @param {DraftTerms[]} incoming
 * @param {Terms[]} twins
 * @returns {[DraftTerms[], Terms[]][]} groups within which fields decide nothing
 */
export function groupsOfTwins(incoming, twins) {
  /** @type {(deal: DraftTerms, names: string[]) => string} */
  const valuesOf = ({ fields = {} }, names) => JSON.stringify(names.map((name) => fields[name]));
  /** @param {string[]} names */
  function areKept(names) {
    const [ours, theirs] = [incoming, twins].map((deals) =>
      deals.map((deal) => valuesOf(deal, names)).sort(),
    );
    return ours.every((values, place) => values === theirs[place]);
  }
  if (twins.length === 1 || incoming.length !== twins.length) return [[incoming, twins]];

  // A field that is blank on every incoming deal may just not have been sent.
  const given = new Set(incoming.flatMap(({ fields = {} }) => Object.keys(fields)));
  const stored = new Set(twins.flatMap(({ fields = {} }) => Object.keys(fields)));
  const kept = [...given].filter((name) => stored.has(name) && areKept([name]));
  if (!areKept(kept)) return [[incoming, twins]];
  const byValues = groupBy(twins, (deal) => valuesOf(deal, kept));
  return [...groupBy(incoming, (deal) => valuesOf(deal, kept))].map(([values, same]) => [
    same,
    byValues.get(values) ?? [],
  ]);
}

/** @type {(deal: DraftTerms) => string[]} */
export const fieldMarks = ({ fields = {} }) =>
  Object.entries(fields).map((field) => JSON.stringify(field));

/**
 * Whether a pairing would take a mark from one deal and give it to another. The deals may then have
 * changed places instead, and nothing says which happened.
 * @param {DraftTerms[]} incoming
 * @param {Map<DraftTerms, Terms>} matches
 * @param {(deal: DraftTerms) => string[]} marksOf an incoming deal or a stored one
 */
export function passesMarkOn(incoming, matches, marksOf) {
  const changes = incoming.map((deal) => {
    const twin = matches.get(deal);
    return { was: twin ? marksOf(twin) : [], is: marksOf(deal) };
  });
  const lost = new Set(changes.flatMap(({ was, is }) => was.filter((mark) => !is.includes(mark))));
  return changes.some(({ was, is }) => is.some((mark) => lost.has(mark) && !was.includes(mark)));
}
