// The panel that shows a new link or token, the only time that it can be seen.
import { byId } from './dom.js';

/** @typedef {{ id: string, url?: string, token?: string, name?: string, label?: string | null,
 *   showCosts?: boolean, showSales?: boolean, frozen?: boolean, expiresAt?: string | null }} Made */

const input = () => /** @type {HTMLInputElement} */ (byId('made-secret'));

/** @param {Made} made */
function inWords({ token, name, label, showCosts, showSales, frozen, expiresAt }) {
  if (token) return `The token “${name}”.`;
  if (name) return `The link by which ${name} chooses a password.`;
  const facts = [
    frozen && 'final report',
    showCosts ? 'with costs' : 'without costs',
    showSales && 'with sales',
    expiresAt ? `until ${expiresAt.slice(0, 10)}` : 'never expires',
  ];
  return `Your link${label ? ` for “${label}”` : ''}: ${facts.filter(Boolean).join(', ')}.`;
}

/**
 * @param {Made} made
 * @param {string} [what] it is, if its form says so
 */
export function showMade(made, what = inWords(made)) {
  const host = made.url ? new URL(made.url).hostname : '';
  byId('made-what').textContent = what;
  byId('made-local').hidden = !/^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(host);
  byId('copied').textContent = '';
  Object.assign(byId('made'), { hidden: false }).dataset.id = made.id;
  input().value = made.url ?? made.token ?? '';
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

document.getElementById('copy')?.addEventListener('click', async () => {
  input().select();
  try {
    await navigator.clipboard.writeText(input().value);
    byId('copied').textContent = 'Copied.';
  } catch {
    // A page served over plain HTTP has no clipboard.
    byId('copied').textContent = 'Press Ctrl+C or ⌘C to copy it.';
  }
});
