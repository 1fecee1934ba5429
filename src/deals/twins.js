// What tells apart one creator's deals that have no video and equal terms, as with one for each month:
// their fields, and which of them a sheet calls paid.
import { groupBy } from '../platform/lists.js';

/** @import { DraftTerms, Terms } from './terms.js' */

/** @typedef {[incoming: DraftTerms[], stored: Terms[]]} Group */

/** @param {DraftTerms} deal */
const entriesOf = ({ fields = {} }) => Object.entries(fields);

/** @param {DraftTerms} deal */
export const fieldMarks = (deal) => entriesOf(deal).map((entry) => JSON.stringify(entry));

/**
 * The incoming deals whose fields are those of as many stored ones, wherever they stand.
 * @param {DraftTerms[]} incoming
 * @param {Terms[]} twins
 * @returns {Group[]}
 */
export function unchangedFields(incoming, twins) {
  // A field that one side lacks altogether is new, or was not sent.
  const [given, stored] = [incoming, twins].map(
    (deals) => new Set(deals.flatMap(entriesOf).map(([name]) => name)),
  );
  /** @param {DraftTerms} deal */
  function keyOf(deal) {
    const shared = entriesOf(deal).filter(([name]) => given.has(name) && stored.has(name));
    return JSON.stringify(shared.sort());
  }
  const storedByKey = groupBy(twins, keyOf);
  return [...groupBy(incoming, keyOf)].flatMap(([key, same]) => {
    const theirs = storedByKey.get(key);
    return theirs?.length === same.length ? [[same, theirs]] : [];
  });
}

/**
 * Twins that are proposed, apart from those that are booked. If any has gone from one to the other,
 * only their order tells which, so they stay together.
 * @param {DraftTerms[]} incoming
 * @param {Terms[]} twins
 * @returns {Group[]}
 */
export function byStage(incoming, twins) {
  /** @type {Group[]} */
  const groups = [true, false].map((isProposed) => [
    incoming.filter(({ proposed }) => Boolean(proposed) === isProposed),
    twins.filter(({ proposed }) => Boolean(proposed) === isProposed),
  ]);
  return groups.every(([deals, theirs]) => deals.length >= theirs.length)
    ? groups
    : [[incoming, twins]];
}

/**
 * The deals between which a pairing would pass a mark on. They may have changed places instead, and
 * nothing says which happened.
 * @param {DraftTerms[]} incoming
 * @param {Map<DraftTerms, Terms>} matches
 * @param {Terms[]} dropped stored deals that none of them is
 * @param {(deal: DraftTerms) => string[]} marksOf an incoming deal or a stored one
 * @returns {Map<DraftTerms, Terms[]>} for each, the stored deals that it could be
 */
export function passingMarks(incoming, matches, dropped, marksOf) {
  const changes = incoming.map((deal) => {
    const twin = matches.get(deal);
    const [was, is] = [twin ? marksOf(twin) : [], marksOf(deal)];
    const lost = was.filter((mark) => !is.includes(mark));
    return { deal, twin, lost, gained: is.filter((mark) => !was.includes(mark)) };
  });
  const losses = [...dropped.map((twin) => ({ twin, lost: marksOf(twin) })), ...changes];
  const losers = new Map(losses.flatMap(({ twin, lost }) => lost.map((mark) => [mark, twin])));
  const allGained = new Set(changes.flatMap(({ gained }) => gained));
  return new Map(
    changes.flatMap(({ deal, twin, lost, gained }) => {
      const givers = gained.flatMap((mark) => losers.get(mark) ?? []);
      if (givers.length === 0 && !lost.some((mark) => allGained.has(mark))) return [];
      return [[deal, [...new Set(givers.concat(twin ?? []))]]];
    }),
  );
}
