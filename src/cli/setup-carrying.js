// Asks what to carry over from the mock's database, and tells what was and was not.
import { dealName, nameOnPages } from '../deals/deal-names.js';
import { FLAG_TYPES } from '../deals/flags.js';
import { describeDatabase } from '../platform/db/database.js';
import { amountInWords, dateInWords } from '../platform/in-words.js';
import { firstFew, some } from '../platform/text.js';
import { printable } from './terminal.js';

/** @import { Carrying, Chosen, LapsedFlag } from '../app/carry-over/carry-commands.js' */
/** @import { Entered, EnteredCampaign } from '../app/carry-over/entered.js' */
/** @import { Glance } from '../app/neighbour-queries.js' */
/** @import { Terms } from '../deals/terms.js' */
/** @import { Prompts } from './prompts.js' */

const MOST_LISTED = 20;

/** @type {(lines: string[], most?: number) => void} */
function list(lines, most = MOST_LISTED) {
  for (const line of lines.slice(0, most)) console.log(`  - ${printable(line)}`);
  if (lines.length > most) console.log(`  - and ${lines.length - most} more`);
}

/**
 * A count with some names, as a list of one line, or of none if there is nothing to count.
 * @type {(names: string[], one: string, many?: string) => string[]}
 */
const named = (names, one, many) =>
  names.length > 0 ? [`${some(names.length, one, many)}: ${firstFew(names)}`] : [];

/** @type {(count: number, one: string, rest?: string) => string[]} */
const counted = (count, one, rest = '') => (count > 0 ? [some(count, one) + rest] : []);

/** @param {{ name: string }[]} items */
const namesOf = (items) => items.map(({ name }) => name);

/** @param {EnteredCampaign} campaign */
const titleOf = ({ collection }) => collection.name ?? collection.id;

/** @type {(campaigns: EnteredCampaign[], count: (campaign: EnteredCampaign) => number) => number} */
const sumOver = (campaigns, count) => campaigns.reduce((sum, one) => sum + count(one), 0);

/** @param {EnteredCampaign} campaign */
const agreedDeals = ({ collection }) => collection.deals.filter(({ agreed }) => agreed);

/** @param {Pick<Chosen, 'people' | 'tokens'>} chosen */
const peopleInWords = ({ people, tokens }) => [
  ...named(namesOf(people), 'person', 'people'),
  ...named(namesOf(tokens), 'token'),
];

/** @param {Pick<Chosen, 'campaigns' | 'creators' | 'settings'>} chosen */
const termsInWords = ({ campaigns, creators, settings }) => [
  ...named(campaigns.map(titleOf), 'campaign'),
  ...named(namesOf(creators), 'creator’s details', 'creators’ details'),
  ...(Object.keys(settings).length > 0
    ? ['the team’s settings, such as its name, its logo and those of payment files']
    : []),
];

/** @type {(terms: Terms, currency: string | null) => string} */
function agreementInWords({ id, creator, agreed: { views, owed } = {} }, currency) {
  const figures = [
    ...(views === undefined ? [] : [some(views, 'view')]),
    ...(owed === undefined ? [] : [amountInWords({ owed, currency })]),
  ];
  return `${creator ?? id}: ${figures.join(' and ')}`;
}

/**
 * The deals whose fee or guarantee the Estimate page may have filled in.
 * @param {EnteredCampaign} campaign
 */
function estimatedDeals({ collection, estimated }) {
  const ids = new Set(estimated);
  return collection.deals.filter(({ id }) => ids.has(id));
}

/** @param {Terms} terms */
const hasFeeOrGuarantee = ({ fee, guaranteedViews }) => (fee ?? guaranteedViews) !== undefined;

/** @type {(terms: Terms, currency: string | null) => string} */
function priceInWords(terms, currency) {
  const { fee, guaranteedViews } = terms;
  const figures = [
    ...(fee === undefined ? [] : [`a fee of ${amountInWords({ owed: fee, currency })}`]),
    ...(guaranteedViews === undefined ? [] : [`${some(guaranteedViews, 'view')} guaranteed`]),
  ];
  return `${dealName(terms)}: ${figures.join(' and ') || 'no fee or guarantee'}`;
}

/** @type {(original: EnteredCampaign, carried: EnteredCampaign[]) => string[]} */
function pricesToCheck(original, carried) {
  const { id, currency } = original.collection;
  const deals = carried.find(({ collection }) => collection.id === id)?.collection.deals ?? [];
  const priced = new Set(deals.filter(hasFeeOrGuarantee).map((terms) => terms.id));
  return estimatedDeals(original).map((terms) => {
    const isLeftOut = hasFeeOrGuarantee(terms) && !priced.has(terms.id);
    return `${titleOf(original)}, ${priceInWords(terms, currency)}${isLeftOut ? ', left out as you chose. Enter the real price before you pay' : ''}`;
  });
}

/** @param {LapsedFlag} lapsed */
function lapsedInWords({ deal, flag: { code, dismissal } }) {
  const note = dismissal?.note ? `: ${dismissal.note}` : '';
  return `${deal.collectionId}, ${nameOnPages(deal)}: "${FLAG_TYPES[code].label}", set aside by ${dismissal?.by}${note}`;
}

/**
 * A payment, an agreed figure or a booked price may be real, or a trial on simulated views. A wrong
 * guess either way would pay a wrong amount, so these questions have no usual answer.
 * @param {Prompts} prompts
 * @param {EnteredCampaign} campaign
 * @returns {Promise<EnteredCampaign>}
 */
async function withRealRecords(prompts, campaign) {
  const title = printable(titleOf(campaign));
  let { collection, payments } = campaign;
  const creators = new Map(collection.deals.map(({ id, creator }) => [id, creator ?? id]));

  if (payments.length > 0) {
    console.log(`\n"${title}" has ${some(payments.length, 'recorded payment')}:`);
    list(
      payments.map(
        ({ deal, payment: { amount, currency, paidAt } }) =>
          `${creators.get(deal)}: ${amountInWords({ owed: amount, currency })} on ${dateInWords(paidAt)}`,
      ),
    );
    console.log('With y they count as paid. With n they are left out, and their bills are unpaid.');
    if (!(await prompts.yesOrNo('Was this money really paid?'))) payments = [];
  }

  const agreed = agreedDeals(campaign);
  if (agreed.length > 0) {
    console.log(`\n"${title}" has ${some(agreed.length, 'deal')} with agreed figures:`);
    list(agreed.map((terms) => agreementInWords(terms, collection.currency)));
    console.log(
      'With y they decide what is owed. With n they are left out, and real views decide.',
    );
    if (!(await prompts.yesOrNo('Were they really agreed, and not taken from simulated views?')))
      collection = { ...collection, deals: collection.deals.map(({ agreed, ...terms }) => terms) };
  }

  // A deal that is only proposed owes nothing, so it is enough to name it at the end.
  const booked = estimatedDeals({ ...campaign, collection }).filter(
    (terms) => !terms.proposed && hasFeeOrGuarantee(terms),
  );
  if (booked.length > 0) {
    console.log(
      `\n"${title}" has ${some(booked.length, 'booked deal')} whose price may come from a simulated estimate:`,
    );
    list(booked.map((terms) => priceInWords(terms, collection.currency)));
    console.log(
      'With y they decide what is owed. With n those fees and guarantees are left out, for you to enter.',
    );
    if (!(await prompts.yesOrNo('Were these prices really agreed?'))) {
      const unpriced = new Map(
        booked.map(({ fee, guaranteedViews, ...terms }) => [terms.id, terms]),
      );
      const deals = collection.deals.map((terms) => unpriced.get(terms.id) ?? terms);
      collection = { ...collection, deals };
    }
  }
  return { ...campaign, collection, payments };
}

/**
 * Enter carries things only into a database that has none of their kind. Otherwise running setup for
 * a new key could bring back a person or a campaign that has been removed.
 * @param {Prompts} prompts
 * @param {{ from: string, entered: Entered, real: Glance }} databases
 * @returns {Promise<Chosen | null>} null for nothing
 */
export async function askWhatToCarry(prompts, { from, entered, real }) {
  /** @type {Chosen} */
  const chosen = { people: [], tokens: [], campaigns: [], creators: [], settings: {} };
  const creators = entered.creators.filter(({ names }) => names.length > 0);
  const [people, terms] = [peopleInWords(entered), termsInWords({ ...entered, creators })];
  if (people.length + terms.length === 0) return null;

  console.log(
    `\nReal figures get a database of their own. The mock’s, ${describeDatabase(from)}, stays as it is. It holds:`,
  );
  list([...people, ...terms]);
  const isNew = !real.hasPeople && !real.hasCampaigns;
  const takesPeople =
    people.length > 0 &&
    (await prompts.yesOrNo('Carry over the people, with their passwords and tokens?', isNew));
  if (takesPeople) Object.assign(chosen, { people: entered.people, tokens: entered.tokens });

  if (entered.leftBehind.openRuns > 0) {
    console.log(
      `It also has ${some(entered.leftBehind.openRuns, 'open payment run')}, which cannot be carried over. If the file of one has gone to the bank,\nstop with Ctrl+C and mark the run paid first, or its bills will be due again.`,
    );
  }
  const takesTerms =
    terms.length > 0 &&
    (await prompts.yesOrNo(
      'Carry over the campaigns’ terms, with nothing that was simulated?',
      !real.hasCampaigns,
    ));
  if (takesTerms) {
    Object.assign(chosen, { creators, settings: entered.settings });
    for (const campaign of entered.campaigns)
      chosen.campaigns.push(await withRealRecords(prompts, campaign));
  }
  return takesPeople || takesTerms ? chosen : null;
}

/**
 * @param {Entered} entered
 * @param {Carrying} carrying
 * @param {string} into
 */
export function tellWhatWasCarried(entered, { carried, skipped, lapsedFlags }, into) {
  const { campaigns } = carried;
  const ids = new Set(campaigns.map(({ collection }) => collection.id));
  const originals = entered.campaigns.filter(({ collection }) => ids.has(collection.id));
  /** @param {EnteredCampaign[]} some */
  const paymentsIn = (some) => sumOver(some, ({ payments }) => payments.length);
  /** @param {EnteredCampaign[]} some */
  const agreedIn = (some) => sumOver(some, (campaign) => agreedDeals(campaign).length);
  const { readings, orders, shares, openRuns } = entered.leftBehind;
  const nameless = entered.creators.filter(({ names }) => names.length === 0);

  /** @type {(heading: string, lines: string[], most?: number) => void} */
  function section(heading, lines, most) {
    if (lines.length === 0) return;
    console.log(`\n${heading}:`);
    list(lines, most);
  }
  section(`Carried over to ${describeDatabase(into)}`, [
    ...peopleInWords(carried),
    ...termsInWords(carried),
    ...counted(
      sumOver(campaigns, ({ collection }) => collection.deals.length),
      'deal',
    ),
    ...counted(
      sumOver(campaigns, ({ collection }) => collection.videos.length),
      'video',
      ', to be read afresh',
    ),
    ...counted(paymentsIn(campaigns), 'payment'),
    ...counted(agreedIn(campaigns), 'agreed figure'),
  ]);
  section(
    'Not carried over, because the real database has its own of those names, which stay as they are',
    [...peopleInWords(skipped), ...termsInWords(skipped)],
  );
  if (campaigns.length === 0) return;
  section('Not carried over', [
    'simulated readings and titles, and the amounts, settlements and flags that came of them',
    'events, the trail and payment runs',
    ...counted(
      sumOver(campaigns, ({ foundUploads }) => foundUploads),
      'upload',
      ' found on simulated channels. The real channels will be looked through',
    ),
    ...counted(paymentsIn(originals) - paymentsIn(campaigns), 'payment', ', as you chose'),
    ...counted(agreedIn(originals) - agreedIn(campaigns), 'agreed figure', ', as you chose'),
    ...counted(openRuns, 'open payment run', '. Record what the bank has paid of that'),
    ...counted(shares, 'share link', ' and any final reports. Make new ones'),
    ...counted(readings, 'reading', ' that people gave. Import or enter the real ones again'),
    ...counted(orders, 'order', '. Import your shop’s export again'),
    ...named(
      nameless.map(({ name, details }) => details?.email ?? name),
      'creator known only by a simulated channel',
      'creators known only by simulated channels',
    ),
  ]);
  // These are listed whole, since nothing else will tell of them.
  section(
    'Check the price of these deals. Their expected views may have been simulated, and were left out',
    originals.flatMap((original) => pricesToCheck(original, campaigns)),
    Infinity,
  );
  section(
    'These flags are no longer set aside, and will show again if they still apply',
    lapsedFlags.map(lapsedInWords),
    Infinity,
  );
}
