import { attempt, call, confirmed, isRefusal, isUnsure, save } from './api.js';
import { bodyOf, patchOf } from './bodies.js';
import { saveCounts } from './counts.js';
import './dates.js';
import { goOn, hasDrafts } from './drafts.js';
import { refresh, reporting } from './live.js';
import { hideMade, showMade, showsMade } from './made.js';
import { addDeal } from './new-deal.js';
import './rows.js';

/** @import { Body } from './bodies.js' */

/** @typedef {(form: HTMLFormElement, body: Body, url: string) => Promise<Response | true | null>} Send null if the user thinks better of it */

/** @type {Send} */
const put = (_, json, url) => save(url, { method: 'PUT', json });

/** @type {Send} */
const post = (_, json, url) => save(url, { method: 'POST', json });

/** @param {HTMLFormElement} form The service refuses it if what the form shows has changed since. */
const asShown = ({ dataset: { etag } }) => ({ 'if-match': etag ?? null });

/** @type {WeakMap<HTMLFormElement, Body[]>} What each form held at the tries that got no reply. */
const unanswered = new WeakMap();

/** @type {Send} */
async function patch(form, body, url) {
  const earlier = unanswered.get(form) ?? [];
  const json = await patchOf(form, body, earlier);
  return save(url, { method: 'PATCH', json, headers: asShown(form) }).catch((error) => {
    if (isUnsure(error)) unanswered.set(form, [...earlier, body]);
    throw error;
  });
}

/** @type {Send} The key stays until a reply has come, so that a repeat replaces what a lost one made. */
async function makeSecret(form, body, url) {
  hideMade();
  form.dataset.key ??= crypto.getRandomValues(new Uint32Array(4)).join('-');
  const reply = await save(url, {
    method: 'POST',
    json: body,
    headers: { 'idempotency-key': form.dataset.key },
  });
  if (!(reply instanceof Response)) return reply;
  showMade(await reply.json(), form.dataset.what);
  delete form.dataset.key;
  // So that the next link does not show costs by oversight.
  form.reset();
  return reply;
}

/** @type {Send} */
async function makeShare(form, body, url) {
  const question =
    'You have just made a link. Going ahead makes another, with no label and no last day.';
  const isRepeat = showsMade() && !hasDrafts(form);
  return isRepeat && !(await confirmed(question)) ? null : makeSecret(form, body, url);
}

/** @type {Send} Nobody is offered a way to book terms that they have not seen. */
function book(form, _, url) {
  const request = { method: 'PATCH', json: { proposed: null }, headers: asShown(form) };
  return call(url, request).catch((error) => {
    if (!isRefusal(error, /^precondition_failed$/)) throw error;
    if (error.refusal.isDone) return /** @type {const} */ (true);
    throw new Error(
      'This deal was changed after you opened the page, so it was not booked. Load the page again to see its terms.',
    );
  });
}

/**
 * By a form's `data-kind`, the API call that it stands for.
 * @type {Record<string, Send>}
 */
const CALLS = {
  // What is gone already, perhaps by a try whose reply was lost, needs no removing.
  remove: (form, _, url) =>
    save(url, { method: 'DELETE', headers: asShown(form) }).catch(
      (error) => isRefusal(error, /_not_found$/) || Promise.reject(error),
    ),
  accept: (_, __, url) => save(url, { method: 'PUT' }),
  change: (form, _, url) =>
    save(url, {
      method: 'PATCH',
      json: JSON.parse(String(form.dataset.patch)),
      headers: asShown(form),
    }),
  book,
  counts: saveCounts,
  dismissal: put,
  videos: post,
  // The page gave it its id, so a repeat after a lost reply records nothing more.
  payment: put,
  run: put,
  runPaid: (form, json, url) => save(url, { method: 'PUT', json, headers: asShown(form) }),
  payoutSettings: patch,
  creator: patch,
  merge: post,
  statementLink: makeSecret,
  newDeal: addDeal,
  deal: patch,
  details: patch,
  share: makeShare,
  async shareNote(form, json, url) {
    const reply = await save(url, { method: 'PATCH', json });
    form.closest('details')?.removeAttribute('open');
    return reply;
  },
};

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { kind = '', url = '', confirm, act, then } = form.dataset;
  if (confirm && !(await confirmed(confirm, act))) return;
  if (!(await CALLS[kind](form, await bodyOf(form), url))) return;
  if (kind === 'remove') hideMade(url.split('/').at(-1));
  // A new link cannot be shown again, so the page stays even if its session has just ended.
  if (then === undefined) return reporting(refresh(showsMade()));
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
