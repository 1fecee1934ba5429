import { groupBy } from '../platform/lists.js';
import { DELIVERABLE_FIELDS, INSTALMENT_FIELDS, TERMS } from './terms.js';

/** @import { Deliverable, Instalment, Term, TermGroup, Terms, WholeTerms } from './terms.js' */

/**
 * A term, or one part of a group of terms. `path` says where it is in a deal, as in `agreed/owed`,
 * and `role` names its column in a sheet, as in `agreedOwed`.
 * @typedef {Term & { path: string, role: string }} TermField
 */

/** @type {[string, Term | TermGroup][]} */
const ENTRIES = Object.entries(TERMS);

/** @type {TermField[]} */
export const TERM_FIELDS = ENTRIES.flatMap(([name, entry]) =>
  'parts' in entry
    ? Object.entries(entry.parts).map(([part, term]) => ({
        ...term,
        path: `${name}/${part}`,
        role: name + part[0].toUpperCase() + part.slice(1),
      }))
    : { ...entry, path: name, role: entry.kind === 'videos' ? 'video' : name },
);

/** The terms that hold an amount or a rate of the price, which an agreed amount overrides. */
export const PRICE_FIELDS = TERM_FIELDS.filter(
  (field) =>
    field.kind === 'percent' ||
    (holdsAmounts(field) && !['agreed', 'sales', 'client'].includes(field.section)),
);

const BULKY = new Set([...TERM_FIELDS.filter(isByVideo).map(({ path }) => path), 'fields']);

/** @param {Term} term */
export function isNumeric({ kind }) {
  return kind === 'amount' || kind === 'count' || kind === 'percent';
}

/**
 * The sheet roles of the terms that pass a test.
 * @param {(field: TermField) => unknown} test
 */
export function rolesWhere(test) {
  return TERM_FIELDS.filter(test).map(({ role }) => role);
}

/** Each path's name and part. Splitting one makes new strings, which are slow as keys. */
const STEPS = new Map(TERM_FIELDS.map(({ path }) => [path, path.split('/')]));

/** A field's heading may hold a slash. @param {string} path */
const stepsOf = (path) => STEPS.get(path) ?? path.split(/\/(.*)/s, 2);

/** The places in `TERM_FIELDS` of each of a deal's members. */
const PLACES = groupBy(TERM_FIELDS.keys(), (place) => stepsOf(TERM_FIELDS[place].path)[0]);

/**
 * @param {object} terms
 * @param {string} path
 * @returns {unknown}
 */
export function termAt(terms, path) {
  const steps = stepsOf(path);
  const member = /** @type {Record<string, Record<string, unknown>>} */ (terms)[steps[0]];
  if (steps.length === 1) return member;
  return member && Object.hasOwn(member, steps[1]) ? member[steps[1]] : undefined;
}

/**
 * The terms that a deal sets, in the order of `TERM_FIELDS`. Most deals set few of them.
 * @param {object} terms
 */
export function termsSetIn(terms) {
  const places = [];
  for (const name in terms) for (const place of PLACES.get(name) ?? []) places.push(place);
  const set = [];
  for (const place of places.sort((a, b) => a - b)) {
    const field = TERM_FIELDS[place];
    const value = termAt(terms, field.path);
    if (value !== undefined) set.push({ field, value });
  }
  return set;
}

/**
 * Sets a term, or with `undefined` clears it. A group that is left empty goes too.
 * @param {Record<string, unknown>} terms
 * @param {string} path
 * @param {unknown} value
 */
export function setTerm(terms, path, value) {
  const [name, part] = stepsOf(path);
  if (part) {
    const group = { ...Object(terms[name]) };
    setTerm(group, part, value);
    setTerm(terms, name, Object.keys(group).length > 0 ? group : undefined);
  } else if (value !== undefined) terms[name] = value;
  else if (name in terms) delete terms[name];
}

/**
 * One order of fields, so that equal terms are equal JSON and give the same ETag.
 * @param {Terms} terms
 */
export function canonical(terms) {
  /** @type {Record<string, unknown>} */
  const ordered = {};
  for (const { field, value } of termsSetIn(terms))
    setTerm(ordered, field.path, canonicalValue(field, value, terms));
  return /** @type {Terms} */ (ordered);
}

/**
 * An empty list, like a flag that is off, is a term that is not set.
 * @param {Term} term
 * @param {unknown} value
 * @param {Terms} terms
 */
function canonicalValue({ kind, pair = {} }, value, { videos }) {
  if (kind === 'flag') return value || undefined;
  if (kind === 'starts' || kind === 'fields') {
    const entries = Object.entries(Object(value)).sort(([a], [b]) => (a < b ? -1 : 1));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  if (kind === 'videos' || !Array.isArray(value)) return value;
  if (value.length === 0) return undefined;
  if (kind === 'texts') return [...new Set(value)];
  if (kind === 'marks') return videos.filter((video) => value.includes(video));
  if (kind === 'deliverables') return value.map((item) => canonicalDeliverable(item, videos));
  if (kind === 'instalments') return value.map(canonicalInstalment);
  return value.map((item) =>
    Object.fromEntries(Object.keys(pair).map((name) => [name, item[name]])),
  );
}

/** @param {Instalment} instalment */
export function canonicalInstalment(instalment) {
  const set = INSTALMENT_FIELDS.filter((name) => instalment[name] != null);
  return /** @type {Instalment} */ (
    Object.fromEntries(set.map((name) => [name, instalment[name]]))
  );
}

/**
 * A post that has left the deal is no longer any deliverable's.
 * @param {Deliverable} deliverable
 * @param {string[]} videos
 */
export function canonicalDeliverable(deliverable, videos) {
  const set = DELIVERABLE_FIELDS.filter((name) =>
    name === 'video'
      ? videos.includes(String(deliverable.video))
      : (deliverable[name] ?? '') !== '',
  );
  return /** @type {Deliverable} */ (
    Object.fromEntries(set.map((name) => [name, deliverable[name]]))
  );
}

/**
 * Whether a term says something of each video, and so stands on each video's row of a sheet.
 * @param {Term} term
 */
export function isByVideo({ kind }) {
  return kind === 'videos' || kind === 'starts' || kind === 'marks';
}

/**
 * @param {Terms} terms
 * @returns {WholeTerms}
 */
export function wholeTermsOf(terms) {
  /** @type {Record<string, unknown>} */
  const whole = {};
  for (const name in terms) if (!BULKY.has(name)) whole[name] = Object(terms)[name];
  return /** @type {WholeTerms} */ (whole);
}

/**
 * Whether a term's value is in the collection's currency, in whole or in part.
 * @param {Term} term
 */
export function holdsAmounts({ kind, pair = {} }) {
  return kind === 'amount' || Object.values(pair).some((part) => part.kind === 'amount');
}

/**
 * Equal for two deals with the same price.
 * @param {WholeTerms} terms
 */
export function priceKey(terms) {
  return JSON.stringify([terms.viewCap, ...PRICE_FIELDS.map(({ path }) => termAt(terms, path))]);
}

/** One of these may stand in the place of another. */
export const BASE_PRICES = /** @type {const} */ (['fee', 'feePerVideo', 'cpm', 'cpmTiers']);
