// Lists in a form, such as a deal's bonuses and its instalments.
import { within } from './dom.js';
import { typeInto } from './fields.js';

/** @param {Element} list */
function addRow(list) {
  const last = /** @type {HTMLElement} */ (within(list, '.pair').at(-1));
  const row = /** @type {HTMLElement} */ (last.cloneNode(true));
  for (const input of within(row, 'input, textarea'))
    Object.assign(input, { value: '', defaultValue: '' });
  for (const option of within(row, 'option'))
    Object.assign(option, { selected: false, defaultSelected: false });
  for (const note of within(row, 'output, .fault')) note.remove();
  for (const field of within(row, '[aria-invalid]')) {
    field.ariaInvalid = null;
    field.removeAttribute('aria-describedby');
  }
  last.after(row);
  return row;
}

document.addEventListener('click', ({ target }) => {
  const list = /** @type {Element} */ (target).closest('[data-add]')?.closest('[data-pairs]');
  if (list) within(addRow(list), '[data-part]')[0].focus();
});

// A usual schedule fills in the rows of instalments, and empties the others.
document.addEventListener('change', ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !('presets' in target.dataset) || !target.value)
    return;
  const instalments = JSON.parse(target.value);
  const list = /** @type {Element} */ (target.closest('[data-pairs]'));
  const rows = within(list, '.pair');
  while (rows.length < instalments.length) rows.push(addRow(list));
  for (const [place, row] of rows.entries())
    for (const field of within(row, '[data-part]'))
      typeInto(field, instalments[place]?.[String(field.dataset.part)] ?? '');
});
