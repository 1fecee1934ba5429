// Which of several deals gets an order: of those that have one of its codes and whose days hold it,
// the one that was published last.
import { groupBy } from '../../platform/lists.js';

/** @import { ClaimRow } from './claim-queries.js' */

/** @param {ClaimRow} claim */
const nameOf = ({ collectionId, dealId }) => `${collectionId} ${dealId}`;

/** @type {(one: ClaimRow, other: ClaimRow) => number} The ids only decide between deals of one moment. */
const strongerFirst = (one, other) =>
  other.startsAt - one.startsAt || (nameOf(one) < nameOf(other) ? -1 : 1);

/**
 * Thousands of deals can share a code, so an order does not look at them all.
 * @param {ClaimRow[]} claims on one code
 * @returns {(at: number) => ClaimRow | undefined}
 */
function finderAmong(claims) {
  const ranked = claims.toSorted(strongerFirst);
  /** The latest end among each claim and those after it. */
  const reach = ranked.map(({ endsAt }) => endsAt);
  for (let place = reach.length - 2; place >= 0; place--)
    reach[place] = Math.max(reach[place], reach[place + 1]);

  return (at) => {
    let place = 0;
    for (let end = ranked.length; place < end;) {
      const middle = (place + end) >> 1;
      if (ranked[middle].startsAt > at) place = middle + 1;
      else end = middle;
    }
    while (reach[place] > at && ranked[place].endsAt <= at) place++;
    return reach[place] > at ? ranked[place] : undefined;
  };
}

/** @param {ClaimRow[]} claims */
export function createContest(claims) {
  const byCode = groupBy(claims, ({ code }) => code);
  const finders = new Map([...byCode].map(([code, own]) => [code, finderAmong(own)]));
  return {
    /** @param {string} code */
    has: (code) => finders.has(code),

    /** @type {(order: { at: number | null, codes: string[] }) => ClaimRow | undefined} */
    winnerOf: ({ at, codes }) =>
      at === null
        ? undefined
        : codes.flatMap((code) => finders.get(code)?.(at) ?? []).sort(strongerFirst)[0],
  };
}
