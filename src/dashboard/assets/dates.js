// The fields of templates/date-field.eta: a text, with the browser's own picker lying unseen on its icon.
import { attempt } from './api.js';
import { within } from './dom.js';
import { typeInto, typedValuesOf, valueIn } from './fields.js';

const days = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

/** @param {EventTarget | null} target */
function dateFieldAt(target) {
  const field = target instanceof HTMLInputElement && target.closest('.date');
  const [text, picker] = /** @type {HTMLInputElement[]} */ (field ? within(field, 'input') : []);
  return field ? { text, picker } : undefined;
}

/**
 * Opens the picker on the day that is typed, if that is one.
 * @param {{ text: HTMLInputElement, picker: HTMLInputElement }} field
 */
async function openPicker({ text, picker }) {
  const typed = String((await valueIn(text).catch(() => '')) ?? '');
  picker.value = typed.slice(0, picker.type === 'date' ? 10 : 16);
  picker.showPicker();
}

document.addEventListener('click', ({ target }) => {
  const field = dateFieldAt(target);
  if (field?.picker === target) void openPicker(field);
});

document.addEventListener('keydown', ({ target, key, altKey }) => {
  const field = dateFieldAt(target);
  if (field && altKey && key === 'ArrowDown') void openPicker(field);
});

document.addEventListener('change', ({ target }) => {
  const field = dateFieldAt(target);
  if (field?.picker !== target) return;
  const [day, time] = field.picker.value.split('T');
  const words = [day && days.format(new Date(day)), time && `${time} UTC`];
  typeInto(field.text, words.filter(Boolean).join(', '));
});

/**
 * A page's address has its dates in ISO 8601.
 * @param {HTMLFormElement} form
 */
async function applyFilter(form) {
  const address = new URL(form.action);
  new FormData(form).forEach((value, name) => address.searchParams.set(name, String(value)));
  for (const [field, value] of await typedValuesOf(form))
    address.searchParams.set(String(field.getAttribute('name')), String(value ?? ''));
  location.assign(address);
}

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches('[action]:has([data-date])')) return;
  event.preventDefault();
  void attempt(form, () => applyFilter(form));
});
