import { byId, element, parse } from './dom.js';
import { reworded } from './wording.js';

/** @typedef {{ code?: string, detail: string, reason?: string, wording?: string, errors?: { value: unknown, reason: string }[] }} Problem */

/** @type {Record<string, string>} */
const REWORDED = {
  precondition_failed: 'The campaign is being changed just now, so nothing was saved. Try again.',
  deal_not_found: 'This deal has been removed.',
  unauthorized: 'You are signed out. Sign in again in another tab, then repeat this.',
  collection_not_found: 'This campaign has been deleted.',
};

/** A collection or one of its deals. */
const EDITS = /^\/collections\/[^/]+(?:\/deals\/[^/]+)?$/;

/**
 * By refusal, the parameter that says to go ahead.
 * @type {Record<string, [string, string]>}
 */
const CONSENTS = {
  settlement_at_risk: ['force', 'true'],
  settled_amount_changes: ['keepSettled', 'false'],
};

/** @param {string} text */
const plainly = (text) => reworded(text, JSON.parse(document.body.dataset.labels ?? '{}'));

class Refusal extends Error {
  /** @param {Problem} problem */
  constructor({ code = '', detail, reason, wording, errors = [] }) {
    super(
      REWORDED[code] ??
        (errors.length > 0 ? 'Nothing was saved.' : (wording ?? plainly(reason ?? detail))),
    );
    this.code = code;
    this.errors = errors.map(({ value, reason }) => ({ value, reason: plainly(reason) }));
  }
}

/** @type {(error: unknown, code: RegExp) => boolean} */
export const isRefusal = (error, code) => error instanceof Refusal && code.test(error.code);

/** @type {(error: unknown) => boolean} Whether a write may have been stored all the same. */
export const isUnsure = (error) => isRefusal(error, /^(?:no_reply|store_unavailable|)$/);

/**
 * @param {string} text
 * @returns {Promise<boolean>}
 */
export function confirmed(text) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('confirm'));
  byId('confirm-text').textContent = text;
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }),
  );
}

/**
 * Rejects unless the service agrees.
 * @param {string | URL} url
 * @param {RequestInit} [request]
 * @returns {Promise<Response>}
 */
export async function call(url, request) {
  const reply = await fetch(url, { ...request, signal: AbortSignal.timeout(90_000) }).catch(() => {
    throw new Refusal({
      code: 'no_reply',
      detail:
        'The service did not answer. Check the connection and try again: a repeat does no harm.',
    });
  });
  if (reply.ok) return reply;
  throw new Refusal(await reply.json().catch(() => ({ detail: `Error ${reply.status}.` })));
}

/** @type {(url: string) => Promise<Document>} */
export const pageAt = async (url) => parse(await (await call(url)).text());

/**
 * A write that drops a settlement, or changes a settled amount, only with consent.
 * @param {string} path
 * @param {RequestInit} request
 * @returns {Promise<Response | null>} null if that was refused
 */
export async function save(path, request) {
  const url = new URL(path, location.href);
  if (EDITS.test(url.pathname)) url.searchParams.set('keepSettled', 'true');
  for (;;) {
    try {
      return await call(url, request);
    } catch (error) {
      if (!(error instanceof Refusal) || !(error.code in CONSENTS)) throw error;
      if (!(await confirmed(error.message))) return null;
      url.searchParams.set(...CONSENTS[error.code]);
    }
  }
}

/** @type {(method: string, url: string, body: object, headers?: Record<string, string>) => ReturnType<typeof save>} */
export const sendJson = (method, url, body, headers) =>
  save(url, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

/**
 * Marks a form as busy during its work, and shows a failure beside what was typed. Work that gives
 * "leaving" keeps it busy until the next page has come.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} work
 */
export async function attempt(form, work) {
  document.getElementById('failure')?.remove();
  form.ariaBusy = 'true';
  try {
    if ((await work()) !== 'leaving') form.ariaBusy = null;
  } catch (error) {
    form.ariaBusy = null;
    const notice = element('div', error instanceof Error ? error.message : String(error));
    Object.assign(notice, { id: 'failure', className: 'notice bad', role: 'alert' });
    if (error instanceof Refusal && error.errors.length > 0) {
      const list = notice.appendChild(element('ul', ''));
      for (const { value, reason } of error.errors)
        list.append(
          element(
            'li',
            typeof value === 'string' && !/^.….$/.test(value) ? `“${value}”: ${reason}` : reason,
          ),
        );
    }
    (form.classList.contains('stack') ? form : (form.closest('section') ?? form)).append(notice);
    notice.scrollIntoView({ block: 'nearest' });
  }
}
