import { confirmed, isRefusal, pageAt, sendJson } from './api.js';

/** @import { Body } from './bodies.js' */

/** @type {(number: unknown) => string} */
const shown = (number) => Number(number).toLocaleString('en-US');

/**
 * Why a payment may be one too many, if it may.
 * @param {number} amount
 * @param {DOMStringMap} opened the form's facts as the user saw them
 * @param {DOMStringMap} now
 */
function doubtAbout(amount, opened, { currency, paid, balance }) {
  if (currency !== opened.currency)
    return `The currency has changed since you opened this page: it is ${currency || 'not set'} now. This adds ${shown(amount)}.`;
  if (paid !== opened.paid)
    return `Payments have changed since you opened this page: ${shown(paid)} is paid now. This adds ${shown(amount)}.`;
  if (balance && amount > Math.max(0, Number(balance)))
    return `${shown(amount)} is more than the balance of ${shown(balance)}.`;
  return null;
}

/**
 * The page gave the payment its id, so a repeat after a lost reply records nothing more.
 * @param {HTMLFormElement} form
 * @param {Body} body
 * @param {string} url
 */
export async function recordPayment(form, body, url) {
  const page = await pageAt(location.href);
  const isRecorded = page.querySelector(`[data-kind=remove][data-url="${url}"]`);
  const fresh = /** @type {HTMLElement} */ (page.querySelector('[data-kind=payment]') ?? form);
  const doubt = !isRecorded && doubtAbout(Number(body.amount), form.dataset, fresh.dataset);
  if (doubt && !(await confirmed(doubt))) return null;
  return sendJson('PUT', url, body).catch((error) => {
    if (!isRefusal(error, /^payment_conflict$/)) throw error;
    throw new Error(
      'Your earlier try was recorded after all, so this one was not. Load the page again to see it. If it is wrong, void it and record the right one.',
    );
  });
}
