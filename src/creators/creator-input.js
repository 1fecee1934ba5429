import { WITH_ACCOUNTS } from '../networks/accounts.js';
import { readText, smallJson } from '../platform/http/json-body.js';
import {
  closed,
  described,
  idText,
  listOf,
  orNull,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { MAX_ALIASES, creatorIdFor } from './creator.js';

/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { CreatorPatch } from './creator.js' */

export const MAX_NOTES = 2000;

/** Neither can begin as a formula does, so a file holds them unescaped, as a bank must get them. */
const EMAIL =
  /^[\p{L}\d_][^\s@,;:"<>()\p{C}]{0,63}@[\p{L}\d][\p{L}\d.-]{0,180}\.[\p{L}\d-]{2,63}$/u;
const PAYEE_ID = /^[A-Za-z0-9][\w.-]{0,99}$/;

/** @param {string} address */
export function isEmail(address) {
  return EMAIL.test(address) && !address.includes('..');
}

const patchSchema = {
  title: 'CreatorPatch',
  ...closed({
    name: described(text, 'The earlier one stays as an alias'),
    aliases: described(
      { ...orNull(listOf(text)), maxItems: MAX_ALIASES },
      'The other names by which deals find them. The deals of one that is taken out go to a new creator',
    ),
    channel: described(orNull(text), 'Its @handle, id or link'),
    instagram: described(orNull(text), 'Its handle or link'),
    email: described(orNull(text), 'Where PayPal and Wise send the money'),
    payeeName: described(orNull(text), 'As on the bank account, if that is not their name'),
    payeeId: described(orNull(text), 'Their recipient id at Wise, or their PayerID at PayPal'),
    isCompany: described(yesNo, 'Whether the payee is a company'),
    notes: described(orNull(text), 'For your team alone'),
  }),
  examples: [{ email: 'sample@example.com', payeeName: 'Sample Creator Ltd' }],
};

/** @type {(body: CreatorPatch, faults: Faults) => CreatorPatch} */
function patchIn(body, faults) {
  const patch = { ...body };
  for (const field of /** @type {const} */ (['email', 'payeeName', 'payeeId']))
    if (field in body) patch[field] = readText(field, body[field], faults);
  if ('notes' in body) patch.notes = readText('notes', body.notes, faults, MAX_NOTES);
  if ('name' in body) patch.name = readText('name', body.name, faults) ?? '';
  if ('aliases' in body)
    patch.aliases = (body.aliases ?? []).flatMap((one) => readText('aliases', one, faults) ?? []);
  for (const { accounts } of WITH_ACCOUNTS.filter((network) => network.accounts.term in body)) {
    const given = body[accounts.term]?.trim();
    const parsed = given ? accounts.parse(given) : { channel: null };
    if ('reason' in parsed) faults.add(`/${accounts.term}`, given, parsed.reason);
    else patch[accounts.term] = parsed.channel;
  }

  if (patch.name === '') faults.add('/name', body.name, 'a creator needs a name');
  if (patch.email && !isEmail(patch.email))
    faults.add('/email', body.email, 'this is not one email address, such as name@example.com');
  if (patch.payeeId && !PAYEE_ID.test(patch.payeeId)) {
    const reason = 'a payee ID is up to 100 letters, digits, dots and dashes, with no spaces';
    faults.add('/payeeId', body.payeeId, reason);
  }
  return patch;
}

export const creatorPatch = smallJson(patchSchema, "A creator's patch is", patchIn, {
  most: 128 * 2 ** 10,
});

export const mergeBody = smallJson(
  {
    title: 'CreatorMerge',
    ...closed({ from: described(idText, 'The id of the creator who goes') }, ['from']),
    examples: [{ from: creatorIdFor('Sample C.', 0) }],
  },
  'A merge is',
  (/** @type {{ from: string }} */ body) => body,
);
