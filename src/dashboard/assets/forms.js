import { Refusal, attempt, call, confirmed, isRefusal, save } from './api.js';
import { bodyOf } from './bodies.js';
import { goOn } from './drafts.js';
import { readField } from './fields.js';
import { refresh, reporting } from './live.js';
import { hideMade, showMade } from './made.js';
import { sendMerging } from './merging.js';

/** @import { Body } from './bodies.js' */

/** @typedef {(form: HTMLFormElement, body: Body, url: string) => Promise<Response | true | null>} Send null if the user thinks better of it */

/** @type {(method: string, url: string, body: Body, headers?: Record<string, string>) => ReturnType<typeof save>} */
const sendJson = (method, url, body, headers) =>
  save(url, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

/** @type {Send} */
const put = (_, body, url) => sendJson('PUT', url, body);

/** @type {Send} The key stays until a reply has come, so that a repeat replaces what a lost one made. */
async function makeSecret(form, body, url) {
  hideMade();
  form.dataset.key ??= crypto.getRandomValues(new Uint32Array(4)).join('-');
  const reply = await sendJson('POST', url, body, { 'idempotency-key': form.dataset.key });
  showMade(await reply?.json());
  delete form.dataset.key;
  // So that the next link does not show costs by oversight.
  form.reset();
  return reply;
}

/** @type {Send} A repeat after a lost reply goes to the same id. */
function addDeal(form, body, url) {
  if (!body.creator && !body.channel && Object(body.videos).length === 0)
    throw new Error(
      'Give the deal a creator, a video or a channel, so that it can be told from others.',
    );
  return sendMerging(form, body, async (terms, etag) => {
    const campaign = String(form.dataset.newIn);
    /** @type {string} */
    const id =
      form.dataset.lostId ?? (await readField('dealId', String(terms.creator ?? ''), { campaign }));
    return sendJson('PUT', url + id, terms, { 'if-match': etag }).catch((error) => {
      if (error instanceof Refusal && error.unsure) form.dataset.lostId = id;
      throw error;
    });
  });
}

/**
 * By a form's `data-kind`, the API call that it stands for.
 * @type {Record<string, Send>}
 */
const CALLS = {
  // What is gone already, perhaps by a try whose reply was lost, needs no removing.
  remove: (_, __, url) =>
    save(url, { method: 'DELETE' }).catch(
      (error) => isRefusal(error, /_not_found$/) || Promise.reject(error),
    ),
  accept: (_, __, url) => save(url, { method: 'PUT' }),
  dismissal: put,
  role: put,
  videos: (_, body, url) => sendJson('POST', url, body),
  payment: async (form, body, url) =>
    (await isMeant(form, Number(body.amount))) ? put(form, body, url) : null,
  deal: (form, body, url) =>
    form.dataset.newIn
      ? addDeal(form, body, url)
      : sendMerging(form, body, (terms, etag) => sendJson('PUT', url, terms, { 'if-match': etag })),
  details: (form, body, url) =>
    sendMerging(form, body, async (details, etag) => {
      const { videos } = await (await call(url)).json();
      return sendJson('PUT', url, { ...details, videos }, { 'if-match': etag });
    }),
  share: makeSecret,
  person: makeSecret,
  passwordLink: makeSecret,
  token: makeSecret,
};

/**
 * Asks about a payment that may be one too many.
 * @param {HTMLFormElement} form
 * @param {number} amount
 */
async function isMeant({ dataset: { url = '', paid, balance } }, amount) {
  /** @type {{ items: { id: string, amount: number }[] }} */
  const { items } = await (await call(url.replace(/\/[^/]+$/, '?limit=1000'))).json();
  const paidNow = items.reduce(
    (sum, other) => (url.endsWith(`/${other.id}`) ? sum : sum + other.amount),
    0,
  );
  /** @param {number} number */
  const shown = (number) => number.toLocaleString('en-US');
  if (Math.abs(paidNow - Number(paid)) > 1e-4)
    return confirmed(
      `Payments have changed since you opened this page: ${shown(paidNow)} is paid now. This adds ${shown(amount)}.`,
    );
  if (!balance || amount <= Math.max(0, Number(balance))) return true;
  return confirmed(`${shown(amount)} is more than the balance of ${shown(Number(balance))}.`);
}

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { kind = '', url = '', confirm, then } = form.dataset;
  if (confirm && !(await confirmed(confirm))) return;
  if (!(await CALLS[kind](form, await bodyOf(form), url))) return;
  if (kind === 'remove') hideMade(url.split('/').at(-1));
  // Inviting the first person signs the inviter out, who must still see the link.
  if (then === undefined) return reporting(refresh(CALLS[kind] === makeSecret));
  if (kind !== 'remove' || !then) return goOn(form, then);
  // The page's subject is gone, and its drafts with it.
  location.replace(then);
  return 'leaving';
}

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.kind) return;
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, () => submit(form));
});

document.addEventListener('click', ({ target }) => {
  const last = /** @type {Element} */ (target).closest('[data-add]')?.parentElement
    ?.previousElementSibling;
  if (!last) return;
  const row = /** @type {HTMLElement} */ (last.cloneNode(true));
  row
    .querySelectorAll('input')
    .forEach((input) => Object.assign(input, { value: '', defaultValue: '', ariaInvalid: null }));
  row.querySelectorAll('output').forEach((shown) => shown.remove());
  last.after(row);
  row.querySelector('input')?.focus();
});
