import { byId, element } from './dom.js';
import { FieldFaults, fieldAt, showFaults, unmarkAll } from './faults.js';

/**
 * What the service says when it refuses a call, in the words of the pages.
 * @typedef {object} Refusal
 * @property {string} code
 * @property {string} message
 * @property {{ pointer?: string, atField: string, atFoot: string }[]} [entries] what is wrong with each
 *   value, in words for its field and in words for a form that has no such field
 * @property {boolean} [isDone] whether things already are as the call would leave them
 * @property {{ query?: Record<string, string>, headers?: Record<string, string | null>, body?: object }} [goAhead]
 *   what to change in the call if the user wants it all the same. A header that is null goes
 */

/** @typedef {{ method?: string, headers?: Record<string, string | null>, body?: BodyInit, json?: object }} Call */

export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor(refusal) {
    super(refusal.message);
    this.refusal = refusal;
  }
}

/** @type {(error: unknown, code: RegExp) => boolean} */
export const isRefusal = (error, code) => error instanceof Refused && code.test(error.refusal.code);

/** @type {(error: unknown) => boolean} Whether a write may have been stored all the same. */
export const isUnsure = (error) => isRefusal(error, /^(?:no_reply|store_unavailable)$/);

/**
 * @param {string} text
 * @param {string} [act] what a yes does, such as "remove the deal"
 * @returns {Promise<boolean>}
 */
export function confirmed(text, act) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('confirm'));
  byId('confirm-title').textContent = act ? `Do you want to ${act}?` : 'Before you go ahead';
  byId('confirm-text').textContent = text;
  byId('confirm-yes').textContent = act ? `Yes, ${act}` : 'Go ahead';
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }),
  );
}

/**
 * Rejects unless the service agrees.
 * @param {string | URL} url
 * @param {Call} [request]
 * @returns {Promise<Response>}
 */
export async function call(url, { method, headers: given = {}, body, json } = {}) {
  const headers = new Headers({ 'x-page-script': 'true' });
  if (json) headers.set('content-type', 'application/json');
  for (const [name, value] of Object.entries(given)) if (value !== null) headers.set(name, value);
  const request = { method, headers, body: json ? JSON.stringify(json) : body };
  const reply = await fetch(url, { ...request, signal: AbortSignal.timeout(90_000) }).catch(() => {
    throw new Refused({
      code: 'no_reply',
      message:
        'The service did not answer. Check the connection and try again: a repeat does no harm.',
    });
  });
  if (reply.ok) return reply;
  // A proxy's error page says nothing of what the service did.
  const unexplained = { code: 'no_reply', message: `Error ${reply.status}.` };
  throw new Refused({ ...unexplained, ...(await reply.json().catch(() => null)) });
}

/**
 * A write. Where the service offers a way past its refusal, the user is asked.
 * @param {string} path
 * @param {Call} request
 * @returns {Promise<Response | true | null>} true if it was done already, and null if the user thinks better of it
 */
export async function save(path, request) {
  const url = new URL(path, location.href);
  let { headers, json } = request;
  for (;;) {
    try {
      return await call(url, { ...request, headers, json });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const { message, isDone, goAhead } = error.refusal;
      if (isDone) return true;
      if (!goAhead) throw error;
      if (!(await confirmed(message))) return null;
      for (const [name, value] of Object.entries(goAhead.query ?? {}))
        url.searchParams.set(name, value);
      headers = { ...headers, ...goAhead.headers };
      json &&= { ...json, ...goAhead.body };
    }
  }
}

/**
 * Puts each fault at its field, and at the form's foot only what belongs to none.
 * @param {HTMLFormElement} form
 * @param {unknown} error
 */
function showFailure(form, error) {
  if (error instanceof FieldFaults) return showFaults(form, error.faults);
  const entries = (error instanceof Refused && error.refusal.entries) || [];
  const placed = entries.map((entry) => ({ ...entry, field: fieldAt(form, entry.pointer) }));
  const others = placed.filter(({ field }) => !field).map(({ atFoot }) => element('li', atFoot));
  if (others.length > 0 || entries.length === 0) {
    const notice = element('div', error instanceof Error ? error.message : String(error));
    Object.assign(notice, { id: 'failure', className: 'notice bad', role: 'alert' });
    if (others.length > 0) notice.appendChild(element('ul', '')).append(...others);
    const foot = form.classList.contains('stack') ? form : (form.closest('section') ?? form);
    (form.querySelector('.save') ?? foot).append(notice);
    notice.scrollIntoView({ block: 'nearest' });
  }
  showFaults(
    form,
    placed.flatMap(({ field, atField }) => (field ? { field, words: atField } : [])),
  );
}

/**
 * Marks a form as busy during its work, and shows a failure beside what was typed. Work that gives
 * "leaving" keeps it busy until the next page has come.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} work
 */
export async function attempt(form, work) {
  document.getElementById('failure')?.remove();
  unmarkAll(form);
  form.ariaBusy = 'true';
  try {
    if ((await work()) !== 'leaving') form.ariaBusy = null;
  } catch (error) {
    form.ariaBusy = null;
    showFailure(form, error);
  }
}
