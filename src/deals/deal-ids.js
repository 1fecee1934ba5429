// The ids of the deals that a PUT sends without one.
import { copyWith } from '../platform/lists.js';
import { MAX_ERRORS, Problem, badEntries } from '../platform/problems.js';
import { dealNamer } from './deal-names.js';
import { MOST_CANDIDATES, matchDeals } from './matching.js';

/** @import { DraftTerms, Terms } from './terms.js' */

/**
 * Gives each deal of a PUT an id: its own, that of the stored deal that it is, or a new one. One
 * that is in doubt is new, unless the doubt concerns money or a found video.
 * @param {DraftTerms[]} drafts
 * @param {Terms[]} stored
 * @param {{ recorded: Set<string>, finders: Set<string> }} ids of the stored deals that have a
 *   payment or a settlement, and of those that hold a found video
 * @param {Terms['instalments'] | null} [usual] the campaign's schedule
 * @returns {Terms[]}
 */
export function withIds(drafts, stored, { recorded, finders }, usual) {
  const given = new Set(drafts.flatMap(({ id }) => id ?? []));
  const { matches, doubts } = matchDeals(
    drafts.filter(({ id }) => id === undefined),
    stored.filter(({ id }) => !given.has(id)),
    { usual, atStake: new Set([...recorded, ...finders]) },
  );
  /** @param {Set<string>} ids */
  const doubtsAbout = (ids) =>
    drafts.flatMap((draft, index) => {
      const candidates = doubts.get(draft)?.map(({ id }) => id) ?? [];
      const deal = candidates.find((id) => ids.has(id));
      return deal ? { pointer: `/deals/${index}`, deal, candidates } : [];
    });

  const aboutMoney = doubtsAbout(recorded);
  if (aboutMoney.length > 0) throw unclearIdentity(aboutMoney);
  const errors = doubtsAbout(finders).map(({ pointer, deal }) => ({
    pointer: `${pointer}/id`,
    value: undefined,
    reason: `it may or may not be the deal "${deal}", for which a video was found; give it an id`,
  }));
  if (errors.length > 0) throw badEntries('invalid_body', errors);

  const newId = dealNamer([...given, ...stored.map(({ id }) => id)]);
  return drafts.map((draft) =>
    copyWith(draft, { id: draft.id ?? matches.get(draft)?.id ?? newId(draft) }),
  );
}

/** @param {{ pointer: string, deal: string, candidates: string[] }[]} doubts */
function unclearIdentity(doubts) {
  const [{ pointer, deal, candidates }] = doubts;
  const alike = doubts.filter((doubt) => doubt.deal === deal).slice(0, MOST_CANDIDATES);
  const choice =
    candidates.length > 1
      ? `${pointer} has no id, and could be the deal ${candidates.map((id) => `"${id}"`).join(' or ')}`
      : `${alike.map((doubt) => doubt.pointer).join(' and ')} could each be the deal "${deal}"`;
  return new Problem(
    'deal_identity',
    `${choice}. "${deal}" has a payment or a settlement, so give each deal its id. Nothing was stored.`,
    { deals: [...new Set(doubts.flatMap((doubt) => doubt.candidates))].slice(0, MAX_ERRORS) },
  );
}
