// Saving one form must not lose what was typed into another on the same page.
import { element, within } from './dom.js';

const KEY = 'drafts';

/** @typedef {{ form: string, name: string, value: string | boolean, facts: DOMStringMap }} Draft */

/** @param {HTMLElement} form the address of a payment or a new run ends in an id that each page makes anew */
const keyOf = ({ id, dataset: { kind, url = '' } }) =>
  `${id} ${kind} ${url.replace(/(?:\/payments|^\/runs)\/[^/]*$/, '')}`;

/** @param {HTMLElement} form its ticks may stand outside it */
const fieldsOf = (form) =>
  /** @type {HTMLInputElement[]} */ (
    Array.from(/** @type {HTMLFormElement} */ (form).elements).filter((field) =>
      field.matches('input[name]:not([type=file]), textarea[name]'),
    )
  );

/** @type {(form: HTMLElement) => Draft[]} */
const draftsIn = (form) =>
  fieldsOf(form).flatMap(
    /** @returns {Draft | Draft[]} */ ({
      name,
      type,
      value,
      defaultValue,
      checked,
      defaultChecked,
    }) => {
      const draft = { form: keyOf(form), name, value, facts: { ...form.dataset } };
      if (type === 'checkbox')
        return checked === defaultChecked ? [] : { ...draft, value: checked };
      if (type === 'radio') return checked && !defaultChecked ? draft : [];
      return value === defaultValue ? [] : draft;
    },
  );

/** @param {HTMLElement} form */
export const hasDrafts = (form) => draftsIn(form).length > 0;

/** @param {HTMLElement} field */
function isEdited(field) {
  if (field instanceof HTMLSelectElement)
    return field.value !== (field.querySelector('[selected]')?.getAttribute('value') ?? '');
  const { value, defaultValue } = /** @type {HTMLInputElement} */ (field);
  return value !== defaultValue;
}

/**
 * What cannot be put back, in words.
 * @param {HTMLElement} form
 */
function lossIn(form) {
  if (within(form, '.pair [data-part]').some(isEdited))
    return 'The schedule that you had filled in is not: fill it in again.';
  if (form.querySelector('#chosen')?.textContent)
    return 'The sheet that you had chosen is not: choose it again.';
  return form.id === 'import' && document.querySelector('#preview *')
    ? 'The sheet that you pasted is still here, but not your answers about it: preview it again.'
    : '';
}

/**
 * Goes on after a save, and leaves no way Back to the form. With something unsaved in another form,
 * it loads this page again instead, and puts that back. A form with `data-saved` has the page stay
 * where it was, and say that.
 * @param {HTMLFormElement} saved
 * @param {string} [next] an address; by default this page's
 */
export function goOn(saved, next) {
  const others = within(document, 'main form').filter((form) => form !== saved);
  const drafts = others.flatMap(draftsIn);
  const loss = others.map(lossIn).join(' ').trim();
  const unsaved = drafts.length > 0 || loss;
  const { saved: said } = saved.dataset;
  const kept = { path: location.pathname, drafts, loss, said, top: said ? scrollY : 0 };
  if (unsaved || said) sessionStorage.setItem(KEY, JSON.stringify(kept));
  // Or some browsers would fill the saved form in again.
  saved.reset();
  if (next && !unsaved) location.replace(next);
  else location.reload();
  return 'leaving';
}

function restore() {
  /** @type {{ path: string, drafts: Draft[], loss: string, said?: string, top: number } | null} */
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
  sessionStorage.removeItem(KEY);
  if (kept?.path !== location.pathname) return;
  const keys = within(document, 'main form').map(keyOf);
  const lost = kept.drafts.filter(({ form, value }) => !keys.includes(form) && value !== true);
  for (const form of within(document, 'main form')) {
    for (const field of fieldsOf(form)) {
      const draft = kept.drafts.find((one) => one.form === keyOf(form) && one.name === field.name);
      if (!draft) continue;
      if (form.dataset.kind === 'payment') {
        // It stays the same payment, which a try with no reply may have recorded.
        const { url, paid, etag } = draft.facts;
        if (document.querySelector(`[data-kind=remove][data-url="${url}"]`)) continue;
        Object.assign(form.dataset, { url, paid, etag });
      }
      if (field.type === 'radio') field.checked = field.value === draft.value;
      else Object.assign(field, { [field.type === 'checkbox' ? 'checked' : 'value']: draft.value });
      field.closest('details')?.setAttribute('open', '');
    }
  }
  const unsaved = within(document, 'main form').some(hasDrafts)
    ? 'What you typed elsewhere on this page is still here, and is not saved yet.'
    : '';
  const notice = element('p', `That is saved. ${kept.said ?? ''} ${kept.loss || unsaved}`);
  Object.assign(notice, { className: 'notice good', role: 'status' });
  if (lost.length > 0) {
    const typed = lost.map(({ value }) => `“${value}”`).join(', ');
    notice.append(
      ` You had also typed ${typed} into a form that is gone, as after a payment by someone else. That is not saved.`,
    );
    notice.className = 'notice warn';
  }
  if (kept.said) {
    const close = Object.assign(element('button', 'Close'), { className: 'link' });
    close.addEventListener('click', () => notice.remove());
    notice.classList.add('toast', 'screen');
    notice.append(' ', close);
  }
  document.querySelector('main')?.prepend(notice);
  history.scrollRestoration = 'manual';
  scrollTo(0, kept.top);
}

restore();
