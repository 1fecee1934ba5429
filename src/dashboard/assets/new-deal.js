import { isUnsure, save } from './api.js';
import { within } from './dom.js';
import { FieldFaults } from './faults.js';
import { readField } from './fields.js';

/** @import { Body } from './bodies.js' */

/** @type {string | undefined} The id of a save that got no reply, to which its repeat goes. */
let unanswered;

/**
 * @param {HTMLFormElement} form
 * @param {Body} body
 * @param {string} url of the campaign's deals
 */
export async function addDeal(form, body, url) {
  const { campaign = '', currency = '' } = form.dataset;
  if (!body.creator && !body.channel && Object(body.videos).length === 0)
    throw new FieldFaults({
      field: within(form, '[name=creator]')[0],
      words: 'Give the deal a creator, a post or a channel, so that it can be told from others.',
    });
  /** @type {string} */
  const id = unanswered ?? (await readField('dealId', String(body.creator ?? ''), { campaign }));
  const request = { method: 'PUT', json: body, headers: { 'if-none-match': '*' } };
  try {
    const saved = await save(`${url}${id}?expectedCurrency=${currency}`, request);
    unanswered = undefined;
    return saved;
  } catch (error) {
    if (isUnsure(error)) unanswered = id;
    throw error;
  }
}
