// Stores in a real database what people entered with the mock. It only ever adds.
import { findPerson, listTokens, personTable, tokenTable } from '../../access/people-queries.js';
import { ROSTER_KEY } from '../../access/roster.js';
import { editCollection } from '../../collections/collection-commands.js';
import { findOutline } from '../../collections/collection-queries.js';
import {
  findCreatorsNamed,
  loadCreators,
  replaceCreators,
} from '../../creators/creator-queries.js';
import { duePartsAfter } from '../../deals/balance.js';
import { savePayments } from '../../deals/record-queries.js';
import { saveStandings } from '../../deals/standing-commands.js';
import { standingsById } from '../../deals/standing-queries.js';
import { appendTrail } from '../../events/trail-queries.js';
import { commit } from '../../platform/db/commit.js';
import { changedFields, groupBy } from '../../platform/lists.js';
import { OperatorError } from '../../platform/problems.js';
import { nameKey } from '../../platform/text.js';
import { FORMAT } from '../format.js';
import { adoptSettings, withDatabase } from '../prepare-store.js';
import { settingState } from './entered.js';

/** @import { Author } from '../../access/access.js' */
/** @import { Creator } from '../../creators/creator.js' */
/** @import { Flag } from '../../deals/flags.js' */
/** @import { Draft, Standing } from '../../deals/standing.js' */
/** @import { TrailEntry } from '../../events/trail.js' */
/** @import { Transaction } from '../../platform/db/commit.js' */
/** @import { Config } from '../config.js' */
/** @import { Entered, EnteredCampaign } from './entered.js' */

/** @typedef {Omit<Entered, 'leftBehind'>} Chosen */

/**
 * @typedef {object} Carrying
 * @property {Chosen} carried
 * @property {Chosen} skipped since the real database has its own of that name
 * @property {LapsedFlag[]} lapsedFlags
 */

/**
 * A flag that someone had set aside, and that the deal does not have with the same cause now.
 * @typedef {{ deal: Standing, flag: Flag }} LapsedFlag
 */

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Promise<unknown>} findOwn
 */
async function sortOut(items, findOwn) {
  /** @type {{ fresh: Item[], known: Item[] }} */
  const sorted = { fresh: [], known: [] };
  for (const item of items) sorted[(await findOwn(item)) ? 'known' : 'fresh'].push(item);
  return sorted;
}

/** @type {(tx: Transaction, creator: Creator) => Promise<boolean>} */
async function isTaken(tx, { id, names }) {
  return (await findCreatorsNamed(tx, names)).size + (await loadCreators(tx, [id])).size > 0;
}

/** @type {(tx: Transaction, chosen: Pick<Chosen, 'people' | 'tokens'>, author: Author) => Promise<void>} */
async function addPeople(tx, { people, tokens }, author) {
  await personTable.add(tx, people);
  await tokenTable.add(tx, tokens);
  /** @type {(action: TrailEntry['action'], shown: object) => TrailEntry} */
  const entry = (action, shown) => ({
    action,
    collectionId: null,
    changes: changedFields(null, shown),
  });
  await appendTrail(tx, author, [
    ...people.map(({ id, name, role }) => entry('person.invited', { person: id, name, role })),
    ...tokens.map(({ id, name, role }) => entry('token.created', { token: id, name, role })),
  ]);
  tx.touch('edited', [ROSTER_KEY]);
}

/** @param {Standing} deal */
const setAside = ({ flags }) => flags.filter(({ dismissal }) => dismissal);

/**
 * A deal keeps the times at which people acted on it. Otherwise a deposit would be due from today,
 * an upload from before today would go unseen, and sales that were entered early would count as final.
 * @param {Standing} deal as it has just been made
 * @param {Standing} past as the mock left it
 * @returns {Draft}
 */
function withPast(deal, past) {
  const { bookedAt, salesEnteredAt, sheetWarning } = past;
  const watches = Object.entries(deal.watches ?? {}).map(([network, watch]) => [
    network,
    { ...watch, since: past.watches?.[network]?.since ?? watch.since },
  ]);
  const draft = {
    ...deal,
    bookedAt,
    salesEnteredAt,
    sheetWarning,
    // Nothing has been read yet, so a flag that has the same cause here came of what people entered.
    flags: [...setAside(past), ...deal.flags],
    watches: deal.watches && Object.fromEntries(watches),
    ...(deal.terms.agreed && { agreedAt: past.agreedAt, priceWhenAgreed: past.priceWhenAgreed }),
  };
  if (!deal.settlement) return draft;
  const { owed, at } = deal.settlement;
  if (past.settlement?.owed === owed && Boolean(past.terms.agreed) === Boolean(deal.terms.agreed)) {
    // A raise after settling is due later than the rest, and is no part of an instalment.
    const settlement = { ...deal.settlement, parts: past.settlement.parts };
    return { ...draft, settlement, settledInstalments: past.settledInstalments };
  }
  // It needs no reading, so it settled as it was made, before it had these times.
  const parts = duePartsAfter({ ...draft, settlement: null }, owed, at);
  return { ...draft, settlement: { ...deal.settlement, parts } };
}

/** @type {(tx: Transaction, campaign: EnteredCampaign, author: Author) => Promise<void>} */
async function addCampaign(tx, { collection, payments }, author) {
  const { id: collectionId } = collection;
  // An empty list keeps a deal that has no schedule from getting the campaign's.
  const deals = collection.deals.map((terms) => ({ instalments: [], ...terms }));
  await editCollection(tx, { ...collection, deals, ...author, alone: true });

  const byDeal = groupBy(payments, ({ deal }) => deal);
  for (const [id, own] of byDeal) {
    // Runs are not carried over, so a payment names none.
    const rows = own.map(({ payment: { run, ...payment } }, number) => ({
      deal: { collectionId, id },
      payment,
      number,
    }));
    await savePayments(tx, rows);
  }
  await appendTrail(
    tx,
    author,
    payments.map(({ deal, payment: { id, amount, currency, paidAt, reference, note } }) => ({
      action: 'payment.recorded',
      collectionId,
      dealId: deal,
      changes: changedFields(null, { payment: id, amount, currency, paidAt, reference, note }),
    })),
  );
}

/**
 * Gives the deals of a campaign that has just been added what people did to them.
 * @type {(tx: Transaction, campaign: EnteredCampaign, author: Author) => Promise<LapsedFlag[]>}
 */
async function restorePast(tx, { collection, standings, payments: carriedPayments }, author) {
  const ids = standings.map(({ id }) => id);
  const made = await standingsById(tx, collection.id, ids);
  const paidDeals = new Set(carriedPayments.map(({ deal }) => deal));
  const drafts = standings.map((past) => {
    const was = /** @type {Standing} */ (made.get(past.id));
    const { payments, paymentCount, credits } = past;
    const paid = paidDeals.has(past.id) && { payments, paymentCount, credits };
    return { was, draft: { ...withPast(was, past), ...paid } };
  });
  await saveStandings(tx, drafts, { ...author, cause: 'edit' });

  const restored = await standingsById(tx, collection.id, ids);
  return standings.flatMap((past) => {
    const deal = /** @type {Standing} */ (restored.get(past.id));
    const kept = setAside(deal).map(({ code }) => code);
    return setAside(past).flatMap((flag) => (kept.includes(flag.code) ? [] : { deal, flag }));
  });
}

/** @type {(tx: Transaction, chosen: Chosen, author: Author) => Promise<Carrying>} */
async function addAll(tx, chosen, author) {
  // Tokens may share a name, but a token and a person may not: the trail could not tell them apart.
  const tokenNames = new Set((await listTokens(tx)).map(({ name }) => nameKey(name)));
  const people = await sortOut(
    chosen.people,
    async ({ id, name }) =>
      tokenNames.has(nameKey(name)) ||
      ((await findPerson(tx, name)) ?? (await personTable.get(tx, [{ id }]))[0]),
  );
  const tokens = await sortOut(
    chosen.tokens,
    async ({ id, name }) => (await findPerson(tx, name)) ?? (await tokenTable.get(tx, [{ id }]))[0],
  );
  const creators = await sortOut(chosen.creators, (creator) => isTaken(tx, creator));
  const campaigns = await sortOut(chosen.campaigns, (one) => findOutline(tx, one.collection.id));
  const settings = await sortOut(
    Object.entries(chosen.settings),
    async ([name]) => name in (await settingState.read(tx, name)),
  );
  /** @type {(which: 'fresh' | 'known') => Chosen} */
  const all = (which) => ({
    people: people[which],
    tokens: tokens[which],
    creators: creators[which],
    campaigns: campaigns[which],
    settings: Object.fromEntries(settings[which]),
  });

  const carried = all('fresh');
  await addPeople(tx, carried, author);
  await settingState.write(tx, carried.settings);
  // Before the deals, which then find their creators by name and by alias.
  await replaceCreators(tx, [], carried.creators);
  for (const campaign of carried.campaigns) await addCampaign(tx, campaign, author);
  // Only now, since a deal's flags can depend on other campaigns.
  const lapsedFlags = [];
  for (const campaign of carried.campaigns)
    lapsedFlags.push(await restorePast(tx, campaign, author));
  return { carried, skipped: all('known'), lapsedFlags: lapsedFlags.flat() };
}

/**
 * Stores all of it in one transaction, or nothing.
 * @param {Config} config the real service's
 * @param {Chosen} chosen
 * @param {number} now
 */
export async function carryOver(config, chosen, now) {
  /** @param {Transaction} tx */
  async function carry(tx) {
    await adoptSettings(tx, { source: config.source, retentionDays: null });
    return addAll(tx, chosen, { by: 'setup', now });
  }
  // As a commit, it reaches the workers of a running service. It is old news, so no webhook is sent.
  const setup = { commands: { carry }, format: FORMAT, settings: { webhookEvents: [] } };
  const call = { name: 'carry', args: /** @type {never} */ (null) };
  const { results } = await withDatabase(config.databaseUrl, (db) => commit(db, setup, [call]));
  const [{ problem, value }] = results;
  if (problem) throw new OperatorError(`Nothing could be carried over. ${problem.detail}`);
  return /** @type {Carrying} */ (value);
}
