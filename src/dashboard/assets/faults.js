// An error stands at its field. A form needs no more for that than fields that are named as in the API.
import { element, within } from './dom.js';

/** @typedef {{ field: HTMLElement, words: string | (string | HTMLElement)[] }} Fault */

/** What is wrong with some fields of a form. */
export class FieldFaults extends Error {
  /** @param {Fault[]} faults */
  constructor(...faults) {
    super('Nothing was saved.');
    this.faults = faults;
  }
}

const CONTROLS = 'input:not([type=hidden], [aria-hidden]), select, textarea';

/** @type {Record<string, string>} The API's names for the few fields that forms call otherwise. */
const SENT_AS = { title: 'name', lastDay: 'expiresAt' };

/**
 * Where a field or a list stands in the body that was sent, such as `bonuses/0/views`. Empty rows
 * are not sent, so each row that was has been given its place as `data-path`.
 * @param {HTMLElement} field
 */
function pathOf(field) {
  const { part, pairs } = field.dataset;
  const row = /** @type {HTMLElement | null} */ (field.closest('[data-path]'));
  if (part) return row ? `${row.dataset.path}/${part}` : '';
  const name = pairs ?? field.getAttribute('name') ?? '';
  return SENT_AS[name] ?? name;
}

/**
 * The field that an error of the API is about: the one that it names, or else the first of the
 * group that it names, or else the nearest that holds what it names.
 * @param {HTMLFormElement} form
 * @param {string} [pointer]
 */
export function fieldAt(form, pointer = '') {
  const fields = within(form, `${CONTROLS}, [data-pairs]`);
  const steps = pointer.slice(1).split('/');
  for (; steps[0]; steps.pop()) {
    const path = steps.join('/');
    const field =
      fields.find((one) => pathOf(one) === path) ??
      fields.find((one) => pathOf(one).startsWith(`${path}/`));
    if (field) return field;
  }
}

/** @param {HTMLElement} field a list is marked at its first row */
const controlOf = (field) =>
  field.matches(CONTROLS) ? field : within(field, `.pair :is(${CONTROLS})`)[0];

/** @type {(field: HTMLElement, note: HTMLElement) => void} */
export function putUnder(field, note) {
  (field.closest('.date, .tick') ?? field).after(note);
}

/** @param {Element} control */
const describersOf = (control) => control.getAttribute('aria-describedby')?.split(' ') ?? [];

/** The fields of a row are narrow, so words that are longer than this stand under the whole row. */
const FITS_IN_A_ROW = 30;

let made = 0;

/** @param {Fault} fault */
export function markField({ field, words }) {
  const control = controlOf(field);
  const note = Object.assign(element('small', ''), { id: `fault-${++made}`, className: 'fault' });
  note.append(...[words].flat());
  const row = String(note.textContent).length > FITS_IN_A_ROW && field.closest('.pair, .trio');
  if (row) row.append(note);
  else if (control === field) putUnder(field, note);
  else field.querySelector('legend')?.after(note);
  control.ariaInvalid = 'true';
  control.setAttribute('aria-describedby', [note.id, ...describersOf(control)].join(' '));
  return note;
}

/** @param {Element} control */
export function unmarkField(control) {
  if (!control.ariaInvalid) return;
  const ids = describersOf(control);
  const others = ids.filter((id) => !id.startsWith('fault-'));
  for (const id of ids) if (!others.includes(id)) document.getElementById(id)?.remove();
  control.ariaInvalid = null;
  if (others.length > 0) control.setAttribute('aria-describedby', others.join(' '));
  else control.removeAttribute('aria-describedby');
}

/** @param {ParentNode} root */
export const unmarkAll = (root) => within(root, '[aria-invalid]').forEach(unmarkField);

/**
 * Shows these in place of a form's earlier faults, opens their folds, and goes to the first.
 * @param {HTMLFormElement} form
 * @param {Fault[]} faults
 */
export function showFaults(form, faults) {
  unmarkAll(form);
  const notes = faults.map(markField);
  for (const fold of within(form, 'details:has([aria-invalid])')) fold.setAttribute('open', '');
  if (notes.length === 0) return;
  notes[0].role = 'alert';
  const [first] = within(form, '[aria-invalid]');
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: 'center' });
}

/** @param {HTMLInputElement} field */
function brokenRule({ validity, title, validationMessage }) {
  if (validity.valueMissing) return 'Fill this in.';
  return validity.patternMismatch && title ? `${title}.` : validationMessage;
}

// The browser's own bubble fades, tells of one field, and cannot point into a closed fold.
document.addEventListener(
  'invalid',
  (event) => {
    const { form } = /** @type {HTMLInputElement} */ (event.target);
    if (!form) return;
    event.preventDefault();
    const fields = /** @type {HTMLInputElement[]} */ (within(form, `:is(${CONTROLS}):invalid`));
    showFaults(
      form,
      fields.map((field) => ({ field, words: brokenRule(field) })),
    );
  },
  { capture: true },
);

document.addEventListener('input', ({ target }) => unmarkField(/** @type {Element} */ (target)));
