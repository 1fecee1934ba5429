// The stored deals that a sheet's row can be matched to, in words that tell them apart.
import { listDeals } from '../../deals/deal-queries.js';
import { paidByDeal } from '../../deals/record-queries.js';
import { groupBy } from '../../platform/lists.js';
import { shortened } from '../../platform/text.js';
import { dealName, money } from '../format.js';
import { otherTermsInWords, priceInWords } from './term-words.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { DraftTerms, Terms } from '../../deals/terms.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** Over all rows. Past it, a row is offered its own deal and those that would be removed. */
const MOST_OPTIONS = 20_000;
const MOST_FIELDS = 5;

/**
 * The names of the fields that differ among some deals, which may be all that tells them apart.
 * @param {DraftTerms[]} deals
 */
function tellingFields(deals) {
  const all = deals.flatMap(({ fields = {} }) => Object.entries(fields));
  return [...groupBy(all, ([name]) => name)]
    .filter(([, own]) => own.filter(([, value]) => value === own[0][1]).length < deals.length)
    .map(([name]) => name)
    .slice(0, MOST_FIELDS);
}

/** @type {(terms: DraftTerms, names: string[]) => string[]} */
function fieldsInWords({ fields = {} }, names) {
  return names
    .filter((name) => Object.hasOwn(fields, name))
    .map((name) => `${name}: ${shortened(fields[name])}`);
}

/** @type {(terms: DraftTerms, currency: string | null, fields: string[]) => string} */
function inWords(terms, currency, fields) {
  const videos =
    terms.videos.length > 0 ? `post ${terms.videos.slice(0, 3).join(', ')}` : 'no post yet';
  return [
    priceInWords(terms, currency),
    otherTermsInWords(terms, currency),
    videos,
    ...fieldsInWords(terms, fields),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** @type {(deal: Terms, paid: number, currency: string | null) => string} */
const nameWithPayments = (deal, paid, currency) =>
  `${dealName(deal)} (ID ${deal.id}), ${deal.proposed ? 'only proposed' : `${paid === 0 ? 'nothing' : money(paid, currency)} paid`}`;

/**
 * For each row in doubt, the question which stored deal it is.
 * @param {{ row: number, terms: DraftTerms, deals: (Terms & { paid: number })[] }[]} matches
 * @param {string | null} currency
 */
export function matchQuestions(matches, currency) {
  return matches.map(({ row, terms, deals }) => {
    /** @type {(label: string, id: string) => object} */
    const answer = (label, id) => ({ label, parameter: 'match', value: `${row}:${id}` });
    const fields = tellingFields([terms, ...deals]);
    const stored = deals.map((deal) =>
      answer(
        `${nameWithPayments(deal, deal.paid, currency)}: ${inWords(deal, currency, fields)}`,
        deal.id,
      ),
    );
    const creator = terms.creator ?? 'no name';
    return {
      row,
      creator,
      terms: inWords(terms, currency, fields),
      answers: [...stored, answer('A new deal', '')],
    };
  });
}

/**
 * @param {Queries} db
 * @param {Outline} stored
 * @param {{ rowCount: number, removed: string[] }} preview
 */
export async function storedDeals(db, { id, currency }, { rowCount, removed }) {
  const deals = new Map((await listDeals(db, id)).map(({ terms }) => [terms.id, terms]));
  const paid = await paidByDeal(db, id);
  /** @param {string} dealId */
  const nameOf = (dealId) =>
    nameWithPayments(/** @type {Terms} */ (deals.get(dealId)), paid.get(dealId) ?? 0, currency);
  /** @param {string} dealId */
  const optionFor = (dealId) => ({
    id: dealId,
    label: `${nameOf(dealId)}: ${priceInWords(deals.get(dealId) ?? {}, currency)}`,
  });
  const most = Math.floor(MOST_OPTIONS / rowCount);
  const offered = (deals.size <= most ? [...deals.keys()] : removed.slice(0, most))
    .filter((one) => deals.has(one))
    .map(optionFor);
  return {
    nameOf: (/** @type {string} */ dealId) => (deals.has(dealId) ? nameOf(dealId) : dealId),
    /** @param {string | undefined} matched */
    optionsFor: (matched) =>
      matched && deals.has(matched) && !offered.some((option) => option.id === matched)
        ? [optionFor(matched), ...offered]
        : offered,
  };
}
