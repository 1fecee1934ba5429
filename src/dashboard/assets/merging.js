// A form of a deal or of a campaign's details replaces all of it, and so must not undo a change that
// was made after the page was opened.
import { confirmed, isRefusal, isUnsure, pageAt } from './api.js';
import { bodyOf } from './bodies.js';

/** @import { Body } from './bodies.js' */

const MOST_TRIES = 4;

/** @type {WeakMap<HTMLFormElement, Body[]>} What each form held when a save got no reply. */
const perhapsSaved = new WeakMap();

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(value: unknown) => value is Body} */
const isGroup = (value) => value?.constructor === Object;

/** @type {(value: unknown) => value is string[]} */
const isList = (value) => Array.isArray(value) && typeof value[0] === 'string';

/** @param {HTMLFormElement} form */
function asOpened(form) {
  const copy = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  copy.reset();
  return copy;
}

/** @type {(fresh: HTMLFormElement, path: string) => string} A field's stored value, as its form shows it. */
function inWords(fresh, path) {
  const field = fresh.querySelector(
    `[name="${path === 'name' ? 'title' : path}"], [data-pairs="${path}"]`,
  );
  if (!field) return 'a video has left the deal';
  const label = (field.closest('label') ?? field.querySelector('legend'))?.cloneNode(true);
  /** @type {Element} */ (label)
    .querySelectorAll('small, select, textarea')
    .forEach((part) => part.remove());
  const { type, checked, value } = /** @type {HTMLInputElement} */ (field);
  const rows = Array.from(field.querySelectorAll('.pair'), (row) =>
    Array.from(row.querySelectorAll('input'), (input) => input.value)
      .filter(Boolean)
      .join(': '),
  );
  const shown =
    type === 'checkbox'
      ? `${checked ? '' : 'not '}ticked`
      : (field.querySelector('option:checked')?.textContent ??
        value ??
        rows.filter(Boolean).join('; '));
  return `“${label?.textContent?.trim()}” is now ${shown || 'empty'}`;
}

/**
 * One value as stored, with the user's changes to it. A group's parts and a list's items each count alone.
 * @param {unknown} stored
 * @param {unknown} typed
 * @param {unknown[]} earlier what the form held before, any of which may be what is stored
 * @param {(path: string[]) => unknown} onClash where both changed it
 * @param {string[]} [path]
 * @returns {unknown}
 */
function merge(stored, typed, earlier, onClash, path = []) {
  if (earlier.every((was) => same(was, typed))) return stored;
  if ([typed, ...earlier].some((own) => same(own, stored))) return typed;
  const all = [stored, typed, ...earlier];
  if (all.some(isGroup)) {
    /** @type {(name: string) => [string, unknown]} */
    const part = (name) => {
      const [theirs, ours, ...before] = all.map((group) => Object(group)[name]);
      return [name, merge(theirs, ours, before, onClash, [...path, name])];
    };
    const parts = Object.keys(Object.assign({}, ...all)).map(part);
    return parts.some(([, value]) => value !== undefined) ? Object.fromEntries(parts) : undefined;
  }
  if (all.some(isList)) {
    const [theirs, ours, ...before] = all.map((list) => (isList(list) ? list : []));
    return [...new Set([...theirs, ...ours])].filter((item) => {
      const untouched = before.every((list) => list.includes(item) === ours.includes(item));
      return (untouched ? theirs : ours).includes(item);
    });
  }
  onClash(path);
  return typed;
}

/**
 * @param {HTMLFormElement} form
 * @param {Body} typed
 * @param {HTMLFormElement} fresh
 * @returns {Promise<Body | null>} null if they would rather not replace what is stored
 */
async function merged(form, typed, fresh) {
  const earlier = [await bodyOf(asOpened(form)), ...(perhapsSaved.get(form) ?? [])];
  const { currency } = fresh.dataset;
  const clashes =
    currency === form.dataset.currency ? [] : [`the currency is now ${currency || 'not set'}`];
  const body = merge(await bodyOf(fresh), typed, earlier, (path) =>
    clashes.push(inWords(fresh, path.join('/'))),
  );
  const question = `This was changed after you opened the page: ${clashes.join(', and ')}. Going ahead saves what you typed all the same.`;
  return clashes.length === 0 || (await confirmed(question)) ? /** @type {Body} */ (body) : null;
}

/** @type {(url: string) => Promise<HTMLFormElement>} The form of a deal, or of details, as it is now. */
export const storedForm = async (url) =>
  /** @type {HTMLFormElement} */ ((await pageAt(url)).querySelector('form[data-etag]'));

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
      if (isUnsure(error)) perhapsSaved.set(form, [...(perhapsSaved.get(form) ?? []), typed]);
      if (!isRefusal(error, /^precondition_failed$/) || tries === MOST_TRIES) throw error;
    }
    shown = await storedForm(location.href);
    body = await merged(form, typed, shown);
  }
  return null;
}
