import { instalmentInWords } from '../../deals/bills/instalments.js';
import { deliverableInWords } from '../../deals/deliverables.js';
import { FLAG_TYPES } from '../../deals/flags.js';
import { tiersOf } from '../../deals/pricing.js';
import { TERM_FIELDS, termAt } from '../../deals/term-fields.js';
import { TERMS } from '../../deals/terms.js';
import { moneyInWords } from '../../platform/in-words.js';
import { changedFields } from '../../platform/lists.js';
import { numberInWords, shortened, some } from '../../platform/text.js';
import { isDateAlone } from '../../platform/time.js';
import { count, date, money, time } from '../format.js';
import { billLabel } from '../labels.js';

/** @import { FlagCode } from '../../deals/flags.js' */
/** @import { Deliverable, DraftTerms, Instalment, PairPart, Term, WholeTerms } from '../../deals/terms.js' */
/** @import { TrailEntry } from '../../events/trail.js' */

/**
 * A deal's price in words.
 * @param {WholeTerms & { paysCommission?: true }} terms
 * @param {string | null} currency
 */
export function priceInWords(terms, currency) {
  const { fee, feePerVideo, viewCap, cap, commission, bonuses = [], extras = [] } = terms;
  /** @param {number} amount */
  const exact = (amount) => moneyInWords(amount, currency);
  const tiers = tiersOf(terms).map(
    ({ fromViews, cpm }) =>
      `${exact(cpm)} per 1,000 views${fromViews > 0 ? ` from ${count(fromViews)}` : ''}`,
  );
  const parts = [
    fee !== undefined && `${exact(fee)} fee`,
    feePerVideo !== undefined && `${exact(feePerVideo)} per post`,
    tiers.length > 0 &&
      tiers.join(', then ') + (viewCap === undefined ? '' : ` (to ${some(viewCap, 'view')})`),
    ...bonuses.map(({ views, amount }) => `${exact(amount)} at ${some(views, 'view')}`),
    commission?.percent !== undefined && `${numberInWords(commission.percent)}% of revenue`,
    commission?.perOrder !== undefined && `${exact(commission.perOrder)} per order`,
    terms.paysCommission && 'a commission',
  ].filter(Boolean);
  const price =
    parts.join(' + ') + (cap === undefined || parts.length === 0 ? '' : `, up to ${exact(cap)}`);
  return (
    [price, ...extras.map(({ label, amount }) => `${label}: ${exact(amount)}`)]
      .filter(Boolean)
      .join('; ') || 'No price set'
  );
}

/** Those that a page shows in some other way. */
const SHOWN_ELSEWHERE =
  'id creator videos fee feePerVideo cpm cpmTiers viewCap bonuses commission/percent commission/perOrder cap extras fields'.split(
    ' ',
  );

/** @param {Deliverable} deliverable */
function deliverableTermInWords(deliverable) {
  const { count: many, counted, deliveredAt, video, share } = deliverable;
  const words = [
    deliverableInWords(deliverable, many),
    counted !== undefined && (counted ? 'counted' : 'not counted'),
    deliveredAt && `delivered on ${date(deliveredAt)}`,
    video,
    share !== undefined && `${share}% of the cost`,
  ];
  return words.filter(Boolean).join(', ');
}

/**
 * @param {Instalment[]} instalments
 * @param {string | null} currency
 */
function scheduleInWords(instalments, currency) {
  const steps = instalments.map((one) =>
    billLabel(instalmentInWords(one, money(one.amount, currency))),
  );
  return steps.join(', ') || 'none';
}

/**
 * One term's value in words.
 * @param {Term | PairPart} term
 * @param {unknown} value
 * @param {string | null} currency
 * @returns {string}
 */
function termInWords(term, value, currency) {
  if (value === null || value === undefined) return 'not set';
  if (term.kind === 'percent') return `${numberInWords(Number(value))}%`;
  if (typeof value === 'number')
    return term.kind === 'amount' ? moneyInWords(value, currency) : count(value);
  if (term.kind === 'starts') return Object.values(Object(value)).slice(0, 3).map(time).join('; ');
  if (term.kind === 'flag') return 'yes';
  if (term.kind === 'time') return isDateAlone(value) ? date(String(value)) : time(String(value));
  if (term.kind === 'texts') return Object(value).join(', ');
  if (term.kind === 'deliverables') return Object(value).map(deliverableTermInWords).join('; ');
  if (term.kind === 'instalments')
    return scheduleInWords(/** @type {Instalment[]} */ (value), currency);
  const { pair, options } = /** @type {Term} */ (term);
  if (!Array.isArray(value)) return options?.[String(value)] ?? shortened(String(value));
  if (!pair) return value.length > 5 ? some(value.length, 'post') : value.join(', ') || 'none';
  return value
    .map((item) =>
      Object.entries(pair)
        .map(([name, part]) => termInWords(part, item[name], currency))
        .join(': '),
    )
    .join('; ');
}

/**
 * @param {DraftTerms} terms
 * @param {string | null} currency
 */
export function otherTermsInWords(terms, currency) {
  const words = TERM_FIELDS.flatMap((field) => {
    const value = termAt(terms, field.path);
    return value === undefined || SHOWN_ELSEWHERE.includes(field.path)
      ? []
      : `${field.label}: ${termInWords(field, value, currency)}`;
  });
  return words.join(' · ');
}

/** Those that have a part of a statement to themselves, or say nothing to its reader. */
const APART_ON_STATEMENT =
  'agreed windowDays startsAt makeGoods channel instagram deliverables publishFrom instalments proposed estimatedViews clicks orders revenue'.split(
    ' ',
  );

/**
 * A deal's price and its other terms, as a statement gives them.
 * @param {DraftTerms} terms
 * @param {string | null} currency
 */
export function statementTerms(terms, currency) {
  const apart = Object.fromEntries(APART_ON_STATEMENT.map((name) => [name, undefined]));
  return {
    price: priceInWords(terms, currency),
    otherTerms: otherTermsInWords({ ...terms, ...apart }, currency),
  };
}

/** Fields of the trail that say nothing to a reader. */
const UNSPOKEN = ['payment', 'lastSettlement'];

/**
 * A field of the trail that is no term.
 * @type {(name: string, value: unknown, currency: string | null) => string}
 */
function fieldInWords(name, value, currency) {
  if (value === null) return 'not set';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number' && name !== 'settlement') return money(value, currency);
  if (Array.isArray(value)) return value.join(', ') || 'none';
  if (name.endsWith('At')) return date(String(value));
  if (name === 'dismissed') return FLAG_TYPES[/** @type {FlagCode} */ (value)].label;
  return typeof value === 'object' ? `${count(Object(value).views)} views` : String(value);
}

/** @type {Record<string, string>} Fields of the trail whose names are not the pages' words. */
const FIELD_LABELS = { video: 'Post', dismissed: 'Set aside', paidAt: 'Paid on' };

/** @param {string} name such as `paidAt`, or a reading's video and time */
function labelOfField(name) {
  const [video, at] = name.split(' ');
  if (at) return `${video} on ${time(at)}`;
  if (Object.hasOwn(FIELD_LABELS, name)) return FIELD_LABELS[name];
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words[0].toUpperCase() + words.slice(1);
}

/**
 * What has changed, with terms by their labels. Where the changes name currencies, each side's
 * amounts are in its own.
 * @param {TrailEntry['changes']} changes
 * @param {string | null} currency
 * @param {string | null} [currencyBefore]
 */
export function changesInWords(changes, currency, currencyBefore = currency) {
  /** @type {(side: 'from' | 'to', usual: string | null) => Map<string, string>} by label */
  function sideInWords(side, usual) {
    const values = Object.fromEntries(
      Object.entries(changes).map(([name, change]) => [name, change[side]]),
    );
    const own = 'currency' in changes ? /** @type {string | null} */ (values.currency) : usual;
    const words = new Map();
    for (const field of TERM_FIELDS) {
      if (field.kind !== 'id' && field.kind !== 'fields' && field.path.split('/')[0] in changes)
        words.set(field.label, termInWords(field, termAt(values, field.path), own));
    }
    for (const heading of Object.keys(
      changedFields(Object(changes.fields?.from), Object(changes.fields?.to)),
    ))
      words.set(
        `“${heading}”`,
        termInWords(TERMS.fields, termAt(values, `fields/${heading}`), own),
      );
    for (const [name, value] of Object.entries(values)) {
      // A payment has the currency that it was recorded in, and the sum that is paid has the deal's.
      if (!(name in TERMS) && !UNSPOKEN.includes(name))
        words.set(labelOfField(name), fieldInWords(name, value, name === 'paid' ? usual : own));
    }
    return words;
  }
  const before = sideInWords('from', currencyBefore);
  const parts = [...sideInWords('to', currency)].flatMap(([label, to]) => {
    const from = before.get(label);
    if (from !== 'not set') return `${label}: ${from} → ${to}`;
    return to === 'not set' ? [] : `${label}: ${to}`;
  });
  return parts.join(' · ');
}
