// A form of a deal or of a campaign's details replaces all of it, and so must not undo a change that
// was made after the page was opened.
import { confirmed, isRefusal, isUnsure, pageAt } from './api.js';
import { bodyOf } from './bodies.js';
import { within } from './dom.js';

/** @import { Body } from './bodies.js' */

const MOST_TRIES = 4;
const VIDEO_LEFT = 'one of you took out a video that the other gave a start or a mark';

/** @type {WeakMap<HTMLFormElement, Body[]>} What each form held when a save got no reply. */
const perhapsSaved = new WeakMap();

/** @type {(_: string, value: unknown) => unknown} */
const trimmed = (_, value) => (typeof value === 'string' ? value.trim() : value);

/** @type {(a: unknown, b: unknown) => boolean} The service trims text. */
export const same = (a, b) => JSON.stringify(a, trimmed) === JSON.stringify(b, trimmed);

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
  if (!field) return VIDEO_LEFT;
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
      // An agreement's parts bear on each other: an agreed amount overrides agreed views.
      const isTheirs = ![ours, ...before].some((own) => same(own, theirs));
      if (path[0] === 'agreed' && isTheirs) onClash([...path, name]);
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
 * A deal without the starts and the marks of videos that it does not have.
 * @type {(body: Body, form: HTMLFormElement) => Body}
 */
function withoutStrays(body, form) {
  /** @param {string} video */
  const stays = (video) => Object(body.videos).includes(video);
  const kept = { ...body };
  if (isGroup(body.startsAt))
    kept.startsAt = Object.fromEntries(Object.entries(body.startsAt).filter(([id]) => stays(id)));
  for (const field of within(form, '[data-term=marks]')) {
    const name = String(field.getAttribute('name'));
    if (isList(body[name])) kept[name] = body[name].filter(stays);
  }
  return kept;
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
  const clashes = new Set();
  if (currency !== form.dataset.currency)
    clashes.add(`the currency is now ${currency || 'not set'}`);
  const both = merge(await bodyOf(fresh), typed, earlier, (path) =>
    clashes.add(inWords(fresh, path.join('/'))),
  );
  const body = withoutStrays(/** @type {Body} */ (both), form);
  if (!same(body, both)) clashes.add(VIDEO_LEFT);
  const question = `This was changed after you opened the page: ${[...clashes].join(', and ')}. Going ahead saves your changes all the same.`;
  return clashes.size === 0 || (await confirmed(question)) ? body : null;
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
