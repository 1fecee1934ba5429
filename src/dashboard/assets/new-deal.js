import { confirmed, isRefusal, isUnsure, sendJson } from './api.js';
import { bodyOf } from './bodies.js';
import { readField } from './fields.js';
import { same, sendMerging, storedForm } from './merging.js';

/** @import { Body } from './bodies.js' */

/** @type {{ id: string, terms: Body[] } | null} The saves that got no reply. */
let lost = null;

/**
 * Whether the id of a save that got no reply is free, or holds that save, or may be replaced.
 * @param {string} campaign
 * @param {{ id: string, terms: Body[] }} saves
 */
async function mayReuse(campaign, { id, terms }) {
  const stored = await storedForm(`/campaigns/${campaign}/deals/${id}`).then(bodyOf, (error) =>
    isRefusal(error, /^deal_not_found$/) ? null : Promise.reject(error),
  );
  if (!stored || terms.some((sent) => same(sent, stored))) return true;
  return confirmed(
    `The deal “${stored.creator ?? id}” has been saved meanwhile, by your earlier try or by someone else. Going ahead replaces it. To add yours beside it, cancel and save again.`,
  );
}

/**
 * A repeat after a lost reply goes to the same id.
 * @param {HTMLFormElement} form
 * @param {Body} body
 * @param {string} url of the campaign's deals
 */
export function addDeal(form, body, url) {
  if (!body.creator && !body.channel && Object(body.videos).length === 0)
    throw new Error(
      'Give the deal a creator, a video or a channel, so that it can be told from others.',
    );
  const campaign = String(form.dataset.newIn);
  return sendMerging(form, body, async (terms, etag) => {
    // With the page's own version, nothing has been saved since, or the service refuses.
    if (lost && etag !== form.dataset.etag && !(await mayReuse(campaign, lost)))
      return (lost = null);
    /** @type {string} */
    const id = lost?.id ?? (await readField('dealId', String(terms.creator ?? ''), { campaign }));
    return sendJson('PUT', url + id, terms, { 'if-match': etag }).catch((error) => {
      if (isUnsure(error)) lost = { id, terms: [...(lost?.terms ?? []), terms] };
      throw error;
    });
  });
}
