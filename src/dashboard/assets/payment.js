import { confirmed, isRefusal, pageAt, sendJson } from './api.js';

/** @import { Body } from './bodies.js' */

/** @type {(number: unknown) => string} */
const shown = (number) => Number(number).toLocaleString('en-US');

/**
 * Every reason why a payment may be one too many.
 * @param {number} amount
 * @param {DOMStringMap} opened the form's facts as the user saw them
 * @param {DOMStringMap} now
 */
function doubtsAbout(amount, opened, { currency, paid, balance }) {
  const doubts = [
    currency !== opened.currency &&
      `The currency has changed since you opened this page: it is ${currency || 'not set'} now.`,
    paid !== opened.paid &&
      `Payments have changed since you opened this page: ${shown(paid)} is paid now. This adds ${shown(amount)}.`,
    balance &&
      amount > Math.max(0, Number(balance)) &&
      `${shown(amount)} is more than the balance of ${shown(balance)}.`,
  ];
  return doubts.filter(Boolean).join(' ');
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
  const doubt = !isRecorded && doubtsAbout(Number(body.amount), form.dataset, fresh.dataset);
  if (doubt && !(await confirmed(doubt))) return null;
  return sendJson('PUT', url, body).catch((error) => {
    if (!isRefusal(error, /^payment_conflict$/)) throw error;
    throw new Error(
      isRecorded
        ? 'Your earlier try was recorded after all, so this one was not. Load the page again to see it. If it is wrong, void it and record the right one.'
        : 'This was not recorded: your earlier try was, and may have been voided since. Load the page again to see what stands.',
    );
  });
}
