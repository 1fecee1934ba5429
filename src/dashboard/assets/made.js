// The panel that shows a new share link, the only time that it can be seen.
import { byId } from './dom.js';

/** @typedef {{ id: string, url: string, label?: string | null,
 *   showCosts?: boolean, showPrices?: boolean, showSales?: boolean, frozen?: boolean, expiresAt?: string | null }} Made */

const AS_ON_PAGES = /** @type {const} */ ({ dateStyle: 'medium', timeZone: 'UTC' });

const input = () => /** @type {HTMLInputElement} */ (byId('made-secret'));

/** @param {string} url */
export function worksOnlyHere(url) {
  return /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(new URL(url).hostname);
}

/** @param {Made} made */
function inWords({ label, showCosts, showPrices, showSales, frozen, expiresAt }) {
  const facts = [
    frozen && 'final report',
    showPrices
      ? 'with the client’s prices'
      : showCosts
        ? 'with the creators’ fees'
        : 'without money',
    showSales && 'with sales',
    expiresAt
      ? `until ${new Date(expiresAt).toLocaleDateString('en-GB', AS_ON_PAGES)}`
      : 'never expires',
  ];
  return `Your link${label ? ` for “${label}”` : ''}: ${facts.filter(Boolean).join(', ')}.`;
}

/**
 * @param {Made} made
 * @param {string} [what] it is, if its form says so
 */
export function showMade(made, what = inWords(made)) {
  byId('made-what').textContent = what;
  byId('made-local').hidden = !worksOnlyHere(made.url);
  byId('copied').textContent = '';
  Object.assign(byId('made'), { hidden: false }).dataset.id = made.id;
  input().value = made.url;
  input().focus();
  input().select();
}

export const showsMade = () => document.getElementById('made')?.hidden === false;

/** @param {string} [id] only if the panel shows this one */
export function hideMade(id) {
  const panel = document.getElementById('made');
  if (!panel || (id && panel.dataset.id !== id)) return;
  panel.hidden = true;
  input().value = '';
}

/**
 * @param {HTMLInputElement} field
 * @param {HTMLElement} status where to say how it went
 */
export async function copy(field, status) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = 'Copied.';
  } catch {
    // A page served over plain HTTP has no clipboard.
    status.textContent = 'Press Ctrl+C or ⌘C to copy it.';
  }
}

document.getElementById('copy')?.addEventListener('click', () => copy(input(), byId('copied')));
