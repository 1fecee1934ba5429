// A creator's record, and what follows from a change to it.
import { hash } from 'node:crypto';
import { etagOf } from '../platform/http/etag.js';
import { Problem } from '../platform/problems.js';
import { slugOf } from '../platform/slug.js';
import { nameKey } from '../platform/text.js';

export const MAX_ALIASES = 100;

/** Where the money goes. A change to one of these is flagged. */
const ADDRESSES = /** @type {const} */ (['email', 'payeeId']);

/**
 * @typedef {object} PayeeChange
 * @property {number} at
 * @property {(typeof ADDRESSES)[number][]} fields
 * @property {string} [confirmedBy] stands for the first payment of a deal on which its flag was set aside
 */

/**
 * What only a person or a sheet can give.
 * @typedef {object} Details
 * @property {string | null} [email]
 * @property {string | null} [payeeName]
 * @property {string | null} [payeeId]
 * @property {boolean} [isCompany]
 * @property {string | null} [notes]
 * @property {{ email?: string, payeeId?: string }} [lastGiven] outlasts clearing them, so that doing so first hides no change
 * @property {PayeeChange} [payeeChange]
 */

/**
 * @typedef {object} Creator
 * @property {string} id
 * @property {string} name
 * @property {string[]} names all by which a deal finds them. A channel's title is not among them
 * @property {number} isProvisional 1 while `name` is a handle or an id, until the channel's title is known
 * @property {string | null} channel
 * @property {string | null} channelId
 * @property {string | null} instagram
 * @property {Details | null} details null if nobody has edited the record, which then goes with its last deal
 */

/** @typedef {Partial<Omit<ReturnType<typeof showCreator>, 'id'>>} CreatorPatch */

/**
 * Made from the name alone, so that two parts of one import that make the same creator agree.
 * @param {string} name
 * @param {number} attempt above 0 if the earlier ones are taken
 */
export function creatorIdFor(name, attempt) {
  const mark = hash('sha1', `${attempt} ${nameKey(name)}`).slice(0, 8);
  return `${slugOf(name) || 'creator'}-${mark}`;
}

/** @param {Creator} creator */
export function showCreator({ id, name, names, channel, channelId, instagram, details }) {
  return {
    id,
    name,
    aliases: names.filter((other) => nameKey(other) !== nameKey(name)),
    channel: channel ?? channelId,
    instagram,
    email: details?.email ?? null,
    payeeName: details?.payeeName ?? null,
    payeeId: details?.payeeId ?? null,
    isCompany: details?.isCompany ?? false,
    notes: details?.notes ?? null,
  };
}

/** @param {Creator} creator */
export function creatorTag(creator) {
  return etagOf(JSON.stringify(showCreator(creator)));
}

/** @param {string} id */
export function noSuchCreator(id) {
  return new Problem(
    'creator_not_found',
    `There is no creator "${id}". They may have been merged into another: GET /creators for their ids.`,
  );
}

/**
 * The change of their email or payee id, until a payment has confirmed it.
 * @param {Creator} creator
 */
export function openPayeeChange({ details }) {
  return details?.payeeChange?.confirmedBy ? undefined : details?.payeeChange;
}

/**
 * Each name once, in its first spelling.
 * @param {string[]} names
 */
function distinct(names) {
  const keys = names.map(nameKey);
  const kept = names.filter((_, place) => keys.indexOf(keys[place]) === place);
  if (kept.length <= MAX_ALIASES + 1) return kept;
  throw new Problem('too_large', `A creator has at most ${MAX_ALIASES} aliases.`);
}

/**
 * Notes which addresses are new to one who had any. A file may prefer either kind to the other.
 * @param {Details} details as they will be
 * @param {Details['lastGiven'][]} before
 * @param {number} now
 * @returns {Details}
 */
function withAddressesNoted(details, before, now) {
  /** @type {NonNullable<Details['lastGiven']>} */
  const lastGiven = Object.assign({}, ...before);
  const earlier = before.filter((old) => old?.email || old?.payeeId);
  const fields = ADDRESSES.filter((field) => {
    const address = details[field]?.toLowerCase();
    return address && earlier.some((old) => old?.[field]?.toLowerCase() !== address);
  });
  for (const field of ADDRESSES) if (details[field]) lastGiven[field] = details[field];
  return { ...details, lastGiven, ...(fields.length > 0 && { payeeChange: { at: now, fields } }) };
}

/**
 * A name that is replaced stays as an alias, since deals go by it.
 * @param {Creator} was
 * @param {CreatorPatch} patch
 * @param {number} now
 * @returns {Creator}
 */
export function patchedCreator(was, patch, now) {
  const { aliases: present, channel: shownChannel } = showCreator(was);
  const {
    name = was.name,
    aliases = present,
    channel = shownChannel,
    instagram = was.instagram,
    ...details
  } = patch;
  const isRenamed = name !== was.name;
  const own = was.names.filter((one) => !present.includes(one));
  const names = distinct([...(isRenamed ? [name] : []), ...own, ...aliases]);
  return {
    id: was.id,
    name,
    names,
    isProvisional: isRenamed ? 0 : was.isProvisional,
    channel: channel === shownChannel ? was.channel : channel,
    channelId: channel === shownChannel ? was.channelId : null,
    instagram,
    details: withAddressesNoted({ ...was.details, ...details }, [was.details?.lastGiven], now),
  };
}

/**
 * The creator who stays keeps their details, and takes the other's where they have none. If that
 * sends the other's money to another address, it is a change of payee.
 * @param {Creator} kept
 * @param {Creator} other
 * @param {number} now
 * @returns {Creator}
 */
export function mergedCreator(kept, other, now) {
  const [own, theirs] = [kept.details ?? {}, other.details ?? {}];
  const details = {
    email: own.email ?? theirs.email,
    payeeName: own.payeeName ?? theirs.payeeName,
    payeeId: own.payeeId ?? theirs.payeeId,
    isCompany: own.isCompany ?? theirs.isCompany,
    notes: [...new Set([own.notes, theirs.notes])].filter(Boolean).join('\n') || null,
    payeeChange: openPayeeChange(kept) ?? openPayeeChange(other),
  };
  return {
    ...kept,
    names: distinct([...kept.names, ...other.names]),
    channel: kept.channel ?? other.channel,
    channelId: kept.channelId ?? other.channelId,
    instagram: kept.instagram ?? other.instagram,
    details: withAddressesNoted(details, [theirs.lastGiven, own.lastGiven], now),
  };
}
