// The kind of deal decides where a field stands, and never drops a term. A field that holds
// something stays in view, and a closed fold says how much it holds.
import { byId, within } from './dom.js';
import { unmarkField } from './faults.js';

const form = byId('deal');

/** @param {HTMLElement} field */
function isSet(field) {
  const { type, checked, value } = /** @type {HTMLInputElement} */ (field);
  return type === 'checkbox' ? checked : value.trim() !== '';
}

/** @param {HTMLElement} part of the form. A row counts as one term. */
function countSetIn(part) {
  const rows = within(part, '.pair').filter((row) => within(row, '[data-part]').some(isSet));
  return rows.length + within(part, '[data-term]').filter(isSet).length;
}

function labelFolds() {
  for (const fold of within(form, 'details')) {
    const count = countSetIn(fold);
    within(fold, '.pill')[0].textContent = count > 0 ? `${count} set` : '';
  }
}

const chosenKind = () => within(form, '[name=dealKind]:checked')[0].dataset;

/** @param {string} path */
const fieldsOf = (path) =>
  /** @type {HTMLInputElement[]} */ (
    within(form, `[name="${path}"], [data-pairs="${path}"] [data-part]`)
  );

/** Once someone has chosen a kind, the deal is not saved as another by oversight. */
function checkKind() {
  const { needs = '', rulesOut = '' } = chosenKind();
  const atFault = /** @type {HTMLInputElement[]} */ (within(form, 'input:invalid'));
  for (const field of atFault) field.setCustomValidity('');
  const needed = needs.split(' ').flatMap(fieldsOf);
  if (!needed.some(isSet))
    needed[0]?.setCustomValidity('This kind of deal needs it. Fill it in, or choose another kind.');
  for (const path of rulesOut.split(' '))
    fieldsOf(path)
      .find(isSet)
      ?.setCustomValidity('This kind of deal has none. Empty it, or choose another kind.');
  for (const field of atFault) if (field.validity.valid) unmarkField(field);
}

function arrangeForKind() {
  const own = String(chosenKind().terms).split(' ');
  const fields = new Map(within(form, '[data-moves]').map((one) => [one.dataset.moves, one]));
  for (const [path, field] of fields) {
    if (countSetIn(field) > 0) byId('kept-terms').append(field);
    else within(form, `[data-home="${path}"]`)[0].after(field);
  }
  byId('own-terms').append(...own.flatMap((path) => fields.get(path) ?? []));
  labelFolds();
}

// A click also chooses the kind that the form opened on, which is no change. Arrow keys click too.
form.addEventListener('click', ({ target }) => {
  if (/** @type {HTMLInputElement} */ (target).name !== 'dealKind') return;
  arrangeForKind();
  checkKind();
  form.addEventListener('input', checkKind);
});
form.addEventListener('input', labelFolds);
labelFolds();
