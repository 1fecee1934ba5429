// A sheet may change only what it has known. A proposal can be made, given terms and booked on a page,
// so this follows how much of each one the campaign's own sheet has had.
import { creatorKey } from '../../deals/matching.js';
import { hasPrice } from '../../deals/pricing.js';
import { BASE_PRICES, TERM_FIELDS, isByVideo } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { memorised, recalled } from '../answers.js';

/** @import { Terms } from '../../deals/terms.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Sheet, SheetContext, SheetEntry } from './merge.js' */
/** @import { Placed } from './placing.js' */

/**
 * @typedef {object} Known each by a stored deal's id
 * @property {Set<string>} strangers those that began as proposals, and that no row has stood for
 * @property {Set<string>} asProposals those that the sheet last had as only proposed
 * @property {Map<string, string[]>} unheld for those that were strangers, the terms that no row has given yet
 * @property {Set<string>} bookedByHand
 * @property {Set<string>} rowless those that the user has kept although they had no row
 * @property {Set<string>} added the booked ones with a price that were added since the last import
 * @property {Set<string>} nameOnly those that the user has kept although their row had only a name
 */

/** The terms that a blank cell would clear. */
const CLEARABLE = [
  ...new Set(
    TERM_FIELDS.filter((field) => !isByVideo(field)).map(({ path }) => path.split('/')[0]),
  ),
].filter((name) => !['id', 'proposed', 'fields'].includes(name));

/**
 * Each answer to keep a deal, as what was asked and its id. Those for the campaign's own sheet wait
 * while exports are sent, which have every deal.
 * @param {Choices | null | undefined} remembered
 * @returns {Set<string>}
 */
export function keptAnswers(remembered) {
  return new Set([...recalled(remembered, 'keptDeals'), ...recalled(remembered, 'keptAside')]);
}

/**
 * @param {Terms[]} stored
 * @param {Pick<SheetContext, 'remembered' | 'corrections'>} context
 * @returns {Known}
 */
export function recallKnown(stored, { remembered, corrections }) {
  // A deal that was added since may have the id of an earlier one.
  const added = new Set(recalled(remembered, 'addedDeals'));
  /** @type {Known['asProposals']} */
  const asProposals = new Set(recalled(remembered, 'proposedDeals'));
  /** @type {Known['unheld']} */
  const unheld = new Map(recalled(remembered, 'unheldTerms'));
  for (const id of added) {
    asProposals.delete(id);
    unheld.delete(id);
  }
  const bookedByHand = new Set(
    corrections.flatMap(({ dealId, byHand, from }) => (byHand && from.proposed ? dealId : [])),
  );
  const strangers = stored
    .filter(({ id, proposed }) => proposed || bookedByHand.has(id))
    .map(({ id }) => id)
    .filter((id) => !asProposals.has(id) && !unheld.has(id));
  const booked = stored.filter(
    (deal) => added.has(deal.id) && !deal.proposed && !bookedByHand.has(deal.id) && hasPrice(deal),
  );
  const kept = keptAnswers(remembered);
  const withTerms = new Map(recalled(remembered, 'keptTerms'));
  /** @param {string} code */
  const keptAs = (code) =>
    new Set(stored.flatMap(({ id }) => (kept.has(`${code} ${id}`) ? id : [])));
  return {
    strangers: new Set(strangers),
    asProposals,
    unheld,
    bookedByHand,
    rowless: keptAs('removes_added_deal'),
    added: new Set(booked.map(({ id }) => id)),
    nameOnly: new Set([...keptAs('blanked_row')].filter((id) => !withTerms.has(id))),
  };
}

/**
 * The stored terms that a row leaves blank and has never given, which it therefore does not clear.
 * But a row that has a price of its own does not get the stored one beside it: that is `replaced`,
 * even if the sheet has no column for it.
 * @param {SheetEntry} entry
 * @param {Terms | undefined} old
 * @param {Sheet} sheet
 * @param {Known} known
 * @returns {{ unheld: string[], replaced: string[] }}
 */
export function unheldTerms({ terms, denied = [] }, old, { exported, cleared }, known) {
  const names = old && (known.strangers.has(old.id) ? CLEARABLE : known.unheld.get(old.id));
  if (!names || exported) return { unheld: [], replaced: [] };
  const blank = names.filter((name) => name in old && !(name in terms));
  const hasOwnPrice = BASE_PRICES.some((name) => name in terms);
  const replaced = hasOwnPrice ? BASE_PRICES.filter((name) => blank.includes(name)) : [];
  const decided = [...replaced, ...denied, ...cleared.map((path) => path.split('/')[0])];
  return { unheld: blank.filter((name) => !decided.includes(name)), replaced };
}

/**
 * Finds those of some skipped rows that have a deal's id, and then those that have its creator.
 * @param {Sheet['calledOff']} rows
 */
export function rowFinder(rows) {
  const byId = groupBy(rows, ({ id }) => id);
  const byName = groupBy(
    rows.filter(({ creator }) => creator),
    creatorKey,
  );
  /** @param {Terms} deal */
  const listsOf = (deal) => [
    byId.get(deal.id) ?? [],
    (deal.creator && byName.get(creatorKey(deal))) || [],
  ];
  return {
    /** @type {(deal: Terms) => number | undefined} It does not go through all the rows of a creator who has many. */
    first: (deal) => listsOf(deal).find((list) => list.length > 0)?.[0].row,
    /** @param {Terms} deal */
    all: (deal) => [
      ...new Set(
        listsOf(deal)
          .flat()
          .map(({ row }) => row),
      ),
    ],
  };
}

/**
 * Decides on the deals that have no row, and that the sheet has not known as they are. A proposal that
 * it says nothing of stays. The others would go, which `guardLosses` asks about.
 * @param {Placed[]} placed is added to
 * @param {Terms[]} stored
 * @param {Sheet} sheet
 * @param {Known} known
 * @returns {Map<string, string>} by deal, why its removal is in doubt, to follow "which"
 */
export function placeUnknownDeals(placed, stored, sheet, known) {
  const { exported, fields, calledOff, passedOver } = sheet;
  const matched = new Set(placed.map(({ old }) => old));
  const [cancelled, passed] = [calledOff, passedOver].map(rowFinder);
  const cancelledIds = new Set(calledOff.map(({ id }) => id));
  const newlyProposed = new Set(
    placed.flatMap(({ old, terms }) =>
      (!old || known.strangers.has(old.id)) && terms.proposed && terms.creator
        ? creatorKey(terms)
        : [],
    ),
  );
  // A client's export never has the proposed deals.
  const omitsProposals = exported && !fields.includes('proposed');
  /** @type {Map<string, string>} */
  const doubts = new Map();
  for (const deal of stored.filter((one) => !matched.has(one))) {
    const { id, proposed } = deal;
    const isStranger = known.strangers.has(id);
    const [offRow, passedRow] = [cancelled.first(deal), passed.first(deal)];
    if (!proposed) {
      if (isStranger) doubts.set(id, 'was proposed and booked outside the sheet');
      else if (known.asProposals.has(id))
        doubts.set(id, 'is booked, though the sheet only had it as proposed');
      else if (cancelledIds.has(id)) continue;
      else if (passedRow)
        doubts.set(id, `is booked, and may be row ${passedRow} that an earlier answer leaves out`);
      else if (newlyProposed.has(creatorKey(deal)))
        doubts.set(id, 'is booked, while its creator’s new row is only proposed');
    } else if (omitsProposals || (isStranger && !exported && !offRow))
      placed.push({ row: Infinity, terms: deal, old: deal, whole: true });
    else if (isStranger) {
      const cause = offRow ? `, and which row ${offRow} seems to call off` : '';
      doubts.set(id, `was proposed outside the sheet${cause}`);
    }
  }
  return doubts;
}

/**
 * Notes what the sheet knows once it is stored. An export tells nothing of the user's own sheet.
 * @param {Placed[]} placed
 * @param {Sheet} sheet
 * @param {Known} known
 * @param {Choices} remember is added to
 */
export function rememberKnown(placed, { entries, exported }, known, remember) {
  const byRow = new Map(entries.map((entry) => [entry.rows[0], entry]));
  /** @type {string[]} */
  const asProposals = [];
  /** @type {[string, string[]][]} */
  const unheld = [];
  for (const { row, terms, old = terms, whole, unheld: names = [] } of placed) {
    const entry = whole || exported ? undefined : byRow.get(row);
    const wasProposal = known.asProposals.has(old.id);
    if (!entry) {
      const before = known.unheld.get(old.id);
      if (wasProposal) asProposals.push(terms.id);
      if (before) unheld.push([terms.id, before]);
      continue;
    }
    const saysNoStage = entry.unread?.includes('proposed') && terms.videos.length === 0;
    if (entry.terms.proposed || terms.proposed || (wasProposal && saysNoStage))
      asProposals.push(terms.id);
    if (names.length > 0 || known.bookedByHand.has(old.id)) unheld.push([terms.id, names]);
  }
  remember.proposedDeals = memorised(asProposals);
  remember.unheldTerms = memorised(unheld);
}
