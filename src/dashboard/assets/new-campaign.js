// Starts a campaign that has no posts yet, and never in the place of another.
import { call, isRefusal, isUnsure } from './api.js';
import { FieldFaults } from './faults.js';
import { readField } from './fields.js';

/** @typedef {{ name: string | null, client: string | null, currency: string | null }} Details */

const DETAILS = /** @type {const} */ (['name', 'client', 'currency']);
const MOST_TRIES = 3;

/** @type {Map<string, Details[]>} By id, what was sent in the tries that got no reply. */
const unanswered = new Map();

/** @type {(name: string) => Promise<string>} An id that no campaign has. */
export const freeIdFor = (name) => readField('campaignId', name);

/** @param {HTMLFormElement} form */
export function requireName(form) {
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem('title'));
  if (!field.value.trim()) throw new FieldFaults({ field, words: 'Give the campaign a name.' });
  return field.value.trim();
}

/**
 * Whether the campaign with this id is what a try with no reply made. If so, it gets the details
 * as they are now.
 * @type {(id: string, details: Details) => Promise<boolean>}
 */
async function finishEarlierTry(id, details) {
  const tries = unanswered.get(id);
  if (!tries) return false;
  const reply = await call(`/collections/${id}`);
  const stored = await reply.json();
  /** @param {Details} sent */
  const isStored = (sent) => DETAILS.every((name) => sent[name] === stored[name]);
  if (stored.videos.length + stored.deals.length > 0 || !tries.some(isStored)) return false;
  const headers = { 'if-match': reply.headers.get('etag') };
  if (!isStored(details))
    await call(`/collections/${id}`, { method: 'PATCH', json: details, headers });
  return true;
}

/** @type {(id: string, details: Details) => Promise<boolean>} false if the id is another campaign's */
async function createAs(id, details) {
  const request = { method: 'PUT', json: { ...details, videos: [] } };
  try {
    return await call(`/collections/${id}`, { ...request, headers: { 'if-none-match': '*' } }).then(
      () => true,
      (error) =>
        isRefusal(error, /^precondition_failed$/)
          ? finishEarlierTry(id, details)
          : Promise.reject(error),
    );
  } catch (error) {
    if (isUnsure(error)) unanswered.set(id, [...(unanswered.get(id) ?? []), details]);
    throw error;
  }
}

/**
 * @param {HTMLFormElement} form with a `title`, and perhaps a `client` and a `currency`
 * @param {HTMLInputElement} [ownId] the field of an id that the user chose
 * @returns {Promise<string>} the campaign's id
 */
export async function createCampaign(form, ownId) {
  const fields = new FormData(form);
  /** @param {string} field */
  const textOf = (field) => String(fields.get(field) ?? '').trim() || null;
  const details = {
    name: textOf('title'),
    client: textOf('client'),
    currency: textOf('currency')?.toUpperCase() ?? null,
  };
  if (ownId) {
    if (await createAs(ownId.value, details)) return ownId.value;
    throw new FieldFaults({ field: ownId, words: 'Another campaign has this ID. Choose another.' });
  }
  const name = requireName(form);
  // A free id would be a second campaign, if a try with no reply has made the first.
  for (const id of unanswered.keys()) if (await createAs(id, details)) return id;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const id = await freeIdFor(name);
    if (await createAs(id, details)) return id;
  }
  throw new Error('Others are making campaigns of this name just now. Try again.');
}
