import { byId } from './dom.js';
import { keepUpToDate, refresh, reporting } from './live.js';

const SOON_MS = 1500;
const USUAL_MS = 60_000;

let [wait, wasPending] = [SOON_MS, ''];

/** Quick while videos are pending, and slower the longer that none of them arrives. */
function nextWait() {
  const { pending = '' } = byId('summary').dataset;
  wait = pending === wasPending ? Math.min(USUAL_MS, wait * 1.3) : SOON_MS;
  wasPending = pending;
  return pending === '0' ? USUAL_MS : wait;
}

/**
 * Sorts, pages and searches in place.
 * @param {string} address
 */
function show(address) {
  history.replaceState(null, '', address);
  return refresh().catch(() => location.reload());
}

document.addEventListener('click', async (event) => {
  const link = /** @type {Element} */ (event.target).closest('a[data-swap]');
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey)
    return;
  event.preventDefault();
  const turned = link.closest('.pager')?.closest('section')?.id;
  await show(link.href);
  if (turned) document.getElementById(turned)?.scrollIntoView();
});

document.getElementById('find')?.addEventListener('submit', (event) => {
  event.preventDefault();
  const q = String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('q'));
  void show(`?${new URLSearchParams({ q })}`);
});

const { loadChart } = document.getElementById('chart')
  ? await import('./chart.js')
  : { loadChart: async () => {} };
await reporting(loadChart());
if (!('frozen' in byId('summary').dataset)) void keepUpToDate(nextWait, loadChart);
