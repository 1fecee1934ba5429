// The service reads what is typed, by the rules for sheets. A field for a number or a date shows what it understood.
import { call, isRefusal } from './api.js';
import { element, within } from './dom.js';
import { FieldFaults, markField, putUnder } from './faults.js';

const PAUSE_MS = 250;
const TYPED = '[data-number], [data-date]';

/** @typedef {{ value: number | string, words: string }} Meaning a date's value is in ISO 8601 */

/**
 * @template Result
 * @param {string} kind
 * @param {string} body
 * @param {Record<string, string>} [facts]
 * @returns {Promise<Result>}
 */
export async function readField(kind, body, facts) {
  const url = `/fields/${kind}?${new URLSearchParams(facts)}`;
  return (await call(url, { method: 'POST', body })).json();
}

/**
 * For `catch`: what the service cannot read is a fault of the field that it was typed into.
 * @param {HTMLElement} field
 * @returns {(error: import('./api.js').Refused) => never}
 */
export const blame = (field) => (error) => {
  if (!isRefusal(error, /^invalid_(?:body|request)$/)) throw error;
  const all = error.refusal.entries?.map(({ atField }) => atField) ?? [error.message];
  throw new FieldFaults(...all.map((words) => ({ field, words })));
};

/**
 * The currency that a form's amounts would be saved in. The form may be changing it.
 * @param {HTMLFormElement} form
 */
function currencyOf(form) {
  const code = String(new FormData(form).get('currency') ?? form.dataset.currency ?? '');
  return /^[a-z]{3}$/i.test(code.trim()) ? code.trim().toUpperCase() : '';
}

/** @type {(input: HTMLInputElement) => Promise<Meaning[]>} */
async function meaningsOf({ value: text, dataset, form }) {
  if (dataset.number) {
    const facts = { role: dataset.role ?? '', currency: form ? currencyOf(form) : '' };
    return readField(dataset.number, text, facts);
  }
  const { date: takes = '', min = '', max = '' } = dataset;
  return (await call(`/fields/date?${new URLSearchParams({ text, takes, min, max })}`)).json();
}

/** @type {WeakMap<HTMLInputElement, HTMLElement>} */
const outputs = new WeakMap();

/** @type {(input: HTMLInputElement, words?: string) => void} */
function showBack(input, words) {
  outputs.get(input)?.remove();
  if (!words) return;
  const output = element('output', `Read as ${words}`);
  outputs.set(input, output);
  putUnder(input, output);
}

/**
 * Changes a field as typing would.
 * @type {(input: HTMLElement, text: string) => void}
 */
export function typeInto(input, text) {
  Object.assign(input, { value: text });
  input.dispatchEvent(new Event('input', { bubbles: true }));
}

/**
 * @param {HTMLInputElement} input
 * @param {Meaning} meaning
 */
function choice(input, { value, words }) {
  const button = Object.assign(element('button', words), { type: 'button', className: 'link' });
  button.addEventListener('click', () => {
    // A fourth decimal cannot be a group of thousands.
    typeInto(input, input.dataset.date ? words : String(value).replace(/\.\d{3}$/, '$&0'));
    input.focus();
  });
  return button;
}

/**
 * @param {HTMLInputElement} input
 * @returns {Promise<Meaning['value'] | undefined>} rejects unless it has one meaning, or none
 */
export async function valueIn(input) {
  const { value: text, dataset } = input;
  if (text.trim() === '') return undefined;
  // A time is shown to the minute, and must not lose its seconds to a save that did not touch it.
  if (text === input.defaultValue) return dataset.date ? dataset.stored : Number(text);
  const [one, other] = await meaningsOf(input).catch(blame(input));
  if (other) {
    const words = ['Is that ', choice(input, one), ' or ', choice(input, other), '?'];
    throw new FieldFaults({ field: input, words });
  }
  const words = one?.words ?? 'not set';
  if (input.value === text) showBack(input, words === text.trim() ? '' : words);
  return one?.value;
}

/**
 * Each number and date of a form, by its field. It rejects with the faults of them all.
 * @param {HTMLFormElement} form
 */
export async function typedValuesOf(form) {
  /** @type {Map<Element, Meaning['value'] | undefined>} */
  const values = new Map();
  const faults = [];
  for (const field of within(form, TYPED)) {
    try {
      values.set(field, await valueIn(/** @type {HTMLInputElement} */ (field)));
    } catch (error) {
      if (!(error instanceof FieldFaults)) throw error;
      faults.push(...error.faults);
    }
  }
  if (faults.length > 0) throw new FieldFaults(...faults);
  return values;
}

/**
 * What is half typed is no fault yet, so before a save only a choice of meanings is shown.
 * @param {HTMLInputElement} input
 */
async function readWhileTyping(input) {
  const text = input.value;
  const failure = await valueIn(input).catch((error) => error);
  const [fault] = failure instanceof FieldFaults ? failure.faults : [];
  if (!Array.isArray(fault?.words) || input.value !== text || input.ariaInvalid) return;
  markField(fault);
}

/** @type {WeakMap<Element, ReturnType<typeof setTimeout>>} */
const pauses = new WeakMap();
document.addEventListener('input', ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.matches(TYPED)) return;
  showBack(target);
  clearTimeout(pauses.get(target));
  pauses.set(
    target,
    setTimeout(() => readWhileTyping(target), PAUSE_MS),
  );
});

document.addEventListener('reset', ({ target }) => {
  for (const input of within(/** @type {Element} */ (target), TYPED))
    showBack(/** @type {HTMLInputElement} */ (input));
});
