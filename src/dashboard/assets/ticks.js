// Ticks the bills of a run, and says what they come to.
import { within } from './dom.js';
// It puts back the ticks from before a save, and so must run first.
import './drafts.js';

/** @param {ParentNode} root */
const billsIn = (root) => /** @type {HTMLInputElement[]} */ (within(root, '[data-for-run]'));

/** @param {HTMLElement} box one that ticks all the bills of a part of the page */
const billsUnder = (box) => within(document, String(box.dataset.ticks)).flatMap(billsIn);

/** @param {HTMLInputElement[]} ticked */
function sumsInWords(ticked) {
  /** @type {Map<string | null, { units: number, digits: number }>} */
  const sums = new Map();
  for (const { dataset } of ticked) {
    const { amount, currency } = JSON.parse(String(dataset.forRun));
    const digits = Number(dataset.digits);
    const units = (sums.get(currency)?.units ?? 0) + Math.round(amount * 10 ** digits);
    sums.set(currency, { units, digits });
  }
  return Array.from(sums, ([currency, { units, digits }]) =>
    (units / 10 ** digits).toLocaleString('en-US', {
      ...(currency && { style: 'currency', currency }),
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    }),
  ).join(' and ');
}

function show() {
  for (const box of within(document, '[data-ticks]')) {
    const ticks = billsUnder(box).map(({ checked }) => checked);
    const checked = ticks.every(Boolean);
    Object.assign(box, { checked, indeterminate: !checked && ticks.some(Boolean) });
  }
  const ticked = billsIn(document).filter(({ checked }) => checked);
  const words = `${ticked.length} ${ticked.length === 1 ? 'bill' : 'bills'}: ${sumsInWords(ticked)}`;
  document
    .getElementById('ticked')
    ?.replaceChildren(ticked.length > 0 ? words : 'Tick the bills to pay.');
}

document.addEventListener('change', ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== 'checkbox') return;
  if (target.dataset.ticks) for (const bill of billsUnder(target)) bill.checked = target.checked;
  show();
});

show();
