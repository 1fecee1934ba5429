// A form of a deal or of a campaign's details replaces all of it, and so must not undo a change that
// was made after the page was opened.
import { call, confirmed, isRefusal } from './api.js';
import { bodyOf } from './bodies.js';
import { parse } from './dom.js';

/** @import { Body } from './bodies.js' */

const MOST_TRIES = 4;

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {HTMLFormElement} form */
function asOpened(form) {
  const copy = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  copy.reset();
  return copy;
}

/** @type {(form: HTMLFormElement, name: string, value: unknown) => string} */
function inWords(form, name, value) {
  const field = form.querySelector(
    `[name="${name === 'name' ? 'title' : name}"], [name^="${name}/"], [data-pairs="${name}"]`,
  );
  const label = (field?.closest('label') ?? field?.querySelector('legend'))?.textContent;
  const shown = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return `“${label?.trim().split('\n')[0].trim() ?? name}” is now ${(value ?? '') === '' ? 'empty' : shown}`;
}

/**
 * The stored values, with those that the user has changed. It asks only where both changed one.
 * @param {HTMLFormElement} form
 * @param {Body} typed
 * @param {HTMLFormElement} fresh
 * @returns {Promise<Body | null>} null if they would rather not replace it
 */
async function merged(form, typed, fresh) {
  const [opened, stored] = [await bodyOf(asOpened(form)), await bodyOf(fresh)];
  const changed = Object.keys({ ...opened, ...typed }).filter(
    (name) => !same(typed[name], opened[name]),
  );
  const clashes = changed
    .filter((name) => !same(stored[name], opened[name]) && !same(stored[name], typed[name]))
    .map((name) => inWords(form, name, stored[name]));
  const question = `This was changed after you opened the page: ${clashes.join(', and ')}. What you typed will replace that.`;
  if (clashes.length > 0 && !(await confirmed(question))) return null;
  return { ...stored, ...Object.fromEntries(changed.map((name) => [name, typed[name]])) };
}

/**
 * Sends a form's body for the version of the campaign that it shows, and then for any newer one.
 * @param {HTMLFormElement} form
 * @param {Body} typed
 * @param {(body: Body, etag: string) => Promise<Response | null>} send
 */
export async function sendMerging(form, typed, send) {
  let [body, shown] = [/** @type {Body | null} */ (typed), form];
  for (let tries = 1; body; tries++) {
    try {
      return await send(body, String(shown.dataset.etag));
    } catch (error) {
      if (!isRefusal(error, /^precondition_failed$/) || tries === MOST_TRIES) throw error;
    }
    const page = parse(await (await call(location.href)).text());
    const fresh = /** @type {HTMLFormElement} */ (page.querySelector('form[data-etag]'));
    [body, shown] = [await merged(form, typed, fresh), fresh];
  }
  return null;
}
