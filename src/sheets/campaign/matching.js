// Which stored deal each row of a sheet stands for.
import { creatorKey, hasNoVideo, hasOtherTerms, matchDeals } from '../../deals/matching.js';
import { groupBy } from '../../platform/lists.js';
import { MAX_ERRORS, badEntries } from '../../platform/problems.js';
import { nameKey } from '../../platform/text.js';
import { badItem, itemsOf, memorised, recalled } from '../answers.js';
import { dealsKeptApart, newlyCalledOff, rivalFinder } from './match-doubts.js';

/** @import { DraftTerms, Terms } from '../../deals/terms.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Known } from './known-deals.js' */
/** @import { Sheet, SheetContext, SheetEntry } from './merge.js' */

/** @typedef {Map<SheetEntry, Terms | undefined>} Matches undefined where the row is a new deal */

const MOST_OFFERED = 20;

/**
 * @param {SheetEntry[]} rows those that are deals
 * @param {Terms[]} stored
 * @param {Pick<Sheet, 'entries' | 'fields' | 'choices' | 'exported' | 'report' | 'calledOff'>} sheet
 * @param {SheetContext & { known: Known }} context
 * @param {Choices} remember is added to
 * @returns {Matches}
 */
export function matchRows(rows, stored, sheet, context, remember) {
  const { fields, exported } = sheet;
  const matches = chosenMatches(sheet, rows, stored);
  const spellings = keepNames(rows, stored, matches, context);
  if (!exported) remember.spellings = memorised(spellings);
  /** @type {Map<string, string>} the sheet's own ids for deals that are stored under others */
  const aliases = new Map(recalled(context.remembered, 'aliases'));
  const free = new Map(stored.map((deal) => [deal.id, deal]));
  /** @type {(row: SheetEntry, deal: Terms | undefined) => void} */
  function pair(row, deal) {
    matches.set(row, deal);
    if (deal) free.delete(deal.id);
  }
  for (const [row, deal] of matches) pair(row, deal);

  const storedIds = new Set(stored.map(({ id }) => id));
  for (const row of rows) {
    const { id } = row.terms;
    if (id === undefined || matches.has(row) || !free.has(id)) continue;
    pair(row, free.get(id));
  }
  for (const row of rows) {
    const { id } = row.terms;
    const alias = id === undefined || storedIds.has(id) ? undefined : aliases.get(id);
    if (alias !== undefined && !matches.has(row) && free.has(alias)) pair(row, free.get(alias));
  }

  // One whose own row is cancelled is no other row's, unless that has its video.
  for (const { id = '' } of sheet.calledOff) if (free.get(id)?.videos.length === 0) free.delete(id);

  const unmatched = rows.filter((row) => !matches.has(row));
  // Terms that the sheet does not give stay with the stored deal, so they must not change rows either.
  const withOtherTerms = stored.filter((deal) => hasNoVideo(deal) && hasOtherTerms(deal, fields));
  const atStake = new Set([...context.recorded, ...withOtherTerms.map(({ id }) => id)]);
  const paid = new Set([
    ...unmatched.filter((row) => row.paid && row.paid.amount !== 0).map(({ terms }) => terms),
    ...stored.filter(({ id }) => context.paid.has(id)),
  ]);
  /**
   * @param {SheetEntry[]} some
   * @param {Terms[]} among
   * @param {{ nameIsEnough?: (deal: Terms) => boolean, others?: DraftTerms[] }} more
   * @returns {[SheetEntry, Terms[]][]} the rows in doubt, with the deals that each could be
   */
  function matchWithoutIds(some, among, more) {
    const drafts = some.map(({ terms }) => terms);
    const rules = { fields, usual: context.schedule, atStake, paid, ...more };
    const found = matchDeals(
      drafts,
      among.filter(({ id }) => free.has(id)),
      rules,
    );
    return some.flatMap((row) => {
      if (found.matches.has(row.terms)) pair(row, found.matches.get(row.terms));
      const candidates = found.doubts.get(row.terms);
      return candidates ? [[row, candidates]] : [];
    });
  }
  /** @type {(some: SheetEntry[], among: Terms[]) => [SheetEntry, Terms[]][]} */
  function matchAmong(some, among) {
    const withNewIds = some.filter(({ terms }) => terms.id !== undefined);
    return [
      ...matchWithoutIds(
        some.filter(({ terms }) => terms.id === undefined),
        among,
        { others: withNewIds.map(({ terms }) => terms) },
      ),
      // A sheet that gains ids of its own still describes the stored deals: a row whose id is new
      // finds one by a shared video, or one with no video by its creator.
      ...matchWithoutIds(withNewIds, among, { nameIsEnough: hasNoVideo }).filter(([, candidates]) =>
        candidates.some(hasNoVideo),
      ),
    ];
  }
  const keptApart = dealsKeptApart(unmatched, [...free.values()], sheet, context.known);
  const strangers = new Set([...context.known.strangers, ...keptApart]);
  const { first, last } = inTurns(unmatched, [...free.values()], strangers);
  const doubts = matchAmong(unmatched, first);
  const doubted = new Set(doubts.map(([row]) => row));
  const left = unmatched.filter((row) => !matches.has(row) && !doubted.has(row));
  if (last.length > 0) doubts.push(...matchAmong(left, last));

  const calledOff = newlyCalledOff(sheet, rows, context, remember);
  const rivalsOf = rivalFinder(
    [...free.values()],
    { strangers, keptApart, calledOff },
    fields,
    context,
  );
  for (const row of unmatched) {
    const deal = matches.get(row);
    const rivals = deal && rivalsOf(row.terms, deal);
    if (rivals) doubts.push([row, rivals]);
  }
  if (doubts.length > 0) throw unclear(doubts, [...free.values()], context.paid);
  return matches;
}

/**
 * Rows stay with the deals that the sheet had. So a deal that it never had, or that was kept with no
 * row, is tried last, unless its creator has a row to spare.
 * @param {SheetEntry[]} rows
 * @param {Terms[]} stored
 * @param {Set<string>} strangers
 */
function inTurns(rows, stored, strangers) {
  if (strangers.size === 0) return { first: stored, last: [] };
  const rowsOf = groupBy(rows, ({ terms }) => creatorKey(terms));
  const knownOf = groupBy(
    stored.filter(({ id }) => !strangers.has(id)),
    creatorKey,
  );
  /** @param {Terms} deal */
  function isLast(deal) {
    const name = creatorKey(deal);
    const spare = (rowsOf.get(name)?.length ?? 0) - (knownOf.get(name)?.length ?? 0);
    return strangers.has(deal.id) && spare <= 0;
  }
  return { first: stored.filter((deal) => !isLast(deal)), last: stored.filter(isLast) };
}

/**
 * A row that the user matches to a deal with a payment or a settlement does not rename it. Its own
 * spelling is remembered as standing for that deal, for as long as no other row has it.
 * @param {SheetEntry[]} rows their names are changed
 * @param {Terms[]} stored
 * @param {Matches} matches is added to
 * @param {SheetContext} context
 */
function keepNames(rows, stored, matches, { remembered, recorded }) {
  /** @type {Map<string, string>} the deal for each name */
  const before = new Map(recalled(remembered, 'spellings'));
  if (before.size + matches.size === 0) return [];
  const byName = groupBy(rows, ({ terms }) => nameKey(terms.creator ?? ''));
  for (const [name, id] of before) {
    const [row, namesake] = byName.get(name) ?? [];
    const deal = stored.find((one) => one.id === id);
    const isFree =
      deal && ![...matches.values()].includes(deal) && !byName.has(nameKey(deal.creator ?? ''));
    if (row && !namesake && isFree && !matches.has(row)) matches.set(row, deal);
  }
  return [...matches].flatMap(([{ terms }, deal]) => {
    const name = nameKey(terms.creator ?? '');
    if (!name || !deal?.creator || !recorded.has(deal.id) || name === nameKey(deal.creator))
      return [];
    terms.creator = deal.creator;
    return [[name, deal.id]];
  });
}

/**
 * @param {Pick<Sheet, 'choices' | 'report'>} sheet its `match` is such as `4:ada,5:`
 * @param {SheetEntry[]} rows
 * @param {Terms[]} stored
 * @returns {Matches}
 */
function chosenMatches({ choices: { match: list }, report }, rows, stored) {
  /** @type {Matches} */
  const matches = new Map();
  for (const item of itemsOf(list)) {
    const [, number, id] = /^(\d+):(.*)$/.exec(item) ?? [];
    const row = rows.find((entry) => entry.rows.includes(Number(number)));
    const deal = stored.find((other) => other.id === id);
    if (report.skipped.some((skip) => skip.row === Number(number))) continue;
    if (!row) throw badItem('match', item, 'does not begin with the row of a deal, as 4:ada does');
    if (id && !deal) throw badItem('match', item, 'names no stored deal');
    matches.set(row, deal);
  }
  const taken = [...matches.values()].filter(Boolean);
  if (new Set(taken).size < taken.length)
    throw badItem('match', String(list), 'gives one stored deal to two rows');
  return matches;
}

/**
 * `matches` gives each row in doubt with the stored deals that it could be.
 * @param {[SheetEntry, Terms[]][]} doubts
 * @param {Terms[]} free
 * @param {SheetContext['paid']} paid
 */
function unclear(doubts, free, paid) {
  const byCreator = groupBy(free, creatorKey);
  const errors = doubts.map(([{ rows, terms }, candidates]) => ({
    row: rows[0],
    value: terms.creator ?? terms.videos[0],
    reason: `it is not clear which stored deal this is, as it or another row also fits ${candidates
      .slice(0, 5)
      .map(({ id }) => id)
      .join(', ')}; ${terms.id ? 'say which with ?match=' : 'add a "Deal ID" column that says'}`,
  }));
  const matches = doubts.slice(0, MAX_ERRORS).map(([{ rows, terms }, candidates]) => {
    const namesakes = (terms.creator && byCreator.get(nameKey(terms.creator))) || [];
    const deals = new Set([...candidates, ...namesakes]);
    return {
      row: rows[0],
      terms,
      deals: [...deals]
        .slice(0, MOST_OFFERED)
        .map((deal) => ({ ...deal, paid: paid.get(deal.id) ?? 0 })),
    };
  });
  return badEntries('invalid_sheet', errors, { parameter: 'match', matches });
}
