import { attempt, call, confirmed, isRefusal } from './api.js';
import { within } from './dom.js';
import { FieldFaults } from './faults.js';
import { refresh, reporting } from './live.js';
import { addSecret, forgetSecret, keepOnly, keptSecrets, showSecrets } from './secrets.js';

/** @typedef {Record<string, FormDataEntryValue>} Fields */
/** @typedef {(form: HTMLFormElement, fields: Fields, url: string) => Promise<'leaving' | void>} Action */

/**
 * The refusals that the user can mend: the code, the field, and what to say.
 * @type {[RegExp, string, string][]}
 */
const FAULTS = [
  [/^name_taken$/, 'name', 'A person or a token has this name already. Choose another.'],
  [
    /^invalid_body$/,
    'name',
    'Use a name with a letter or a digit, other than “local”, “service” and “api-token”.',
  ],
  [
    /^admin_needed$/,
    'role',
    'The team needs an admin who can sign in. First make someone else an admin, and let them choose a password.',
  ],
  [/^person_not_found$/, 'role', 'This person has been removed. Load the page again.'],
];

/** @param {string} path */
function leaveFor(path) {
  location.replace(path);
  return /** @type {const} */ ('leaving');
}

/** It stays on the page even if the session has ended, since the sign-in page would drop the secrets. */
const showChanges = async () => void (await reporting(refresh(true)));

/** @type {Action} The key stays until a reply has come, so that a repeat replaces what a lost one made. */
async function make(form, fields, url) {
  const isFirst = 'first' in form.dataset;
  form.dataset.key ??= crypto.getRandomValues(new Uint32Array(4)).join('-');
  const headers = { 'idempotency-key': form.dataset.key };
  const reply = await call(url, { method: 'POST', json: fields, headers });
  addSecret({ ...(await reply.json()), isFirst });
  delete form.dataset.key;
  form.reset();
  // After the first invitation this leads to the sign-in page, which says why, and shows the link.
  return isFirst ? leaveFor('/team') : showChanges();
}

/** @type {Action} */
async function changeRole(form, fields, url) {
  const isOwn = 'own' in form.dataset && fields.role !== 'admin';
  if (isOwn) {
    const loss = keptSecrets().length > 0 ? ' Copy the links and tokens on it first.' : '';
    const question = `You will have the ${fields.role} role, and only another admin can undo that. You will no longer see this page.${loss}`;
    if (!(await confirmed(question, 'lower your own role'))) return form.reset();
  }
  await call(url, { method: 'PUT', json: fields });
  return isOwn ? leaveFor('/') : showChanges();
}

/** @type {Action} What is gone already, perhaps by a try whose reply was lost, needs no removing. */
async function remove(form, _, url) {
  await call(url, { method: 'DELETE' }).catch((error) => {
    if (!isRefusal(error, /_not_found$/)) throw error;
  });
  forgetSecret(String(url.split('/').at(-1)));
  // Removing yourself, or the token that you signed in with, leads to the sign-in page.
  await reporting(refresh());
}

/** @type {Record<string, Action>} by a form's `data-action` */
const ACTIONS = { make, changeRole, remove };

/**
 * A refusal in the form's words, and at its field if the form has that.
 * @param {HTMLFormElement} form
 * @param {unknown} error
 */
function reworded(form, error) {
  const [, name, words] = FAULTS.find(([code]) => isRefusal(error, code)) ?? [];
  if (!words) return error;
  const [field] = within(form, `[name=${name}]`);
  return field ? new FieldFaults({ field, words }) : new Error(words);
}

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { action = '', url = '', confirm, act } = form.dataset;
  if (confirm && !(await confirmed(confirm, act))) return;
  /** @type {Fields} */
  const fields = {};
  new FormData(form).forEach((value, name) => (fields[name] = value));
  try {
    return await ACTIONS[action](form, fields, url);
  } catch (error) {
    // The first admin was invited in another tab, or by a try whose reply was lost.
    if (isRefusal(error, /^unauthorized$/) && document.querySelector('[data-first]'))
      return leaveFor('/team');
    throw reworded(form, error);
  }
}

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.action) return;
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, () => submit(form));
});

// A link that has been used or replaced, or a token that has been revoked, would only mislead.
const working = within(document, '[data-secret]').map(({ dataset }) => dataset.secret);
keepOnly(({ id, linkExpiresAt }) =>
  working.includes(linkExpiresAt ? `${id} ${linkExpiresAt}` : id),
);
showSecrets();
