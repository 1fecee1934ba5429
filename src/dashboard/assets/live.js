import { byId, parse, within } from './dom.js';

/** Each live part as the server last sent it, so that an unchanged one is left alone. */
const sent = new Map(within(document, '[data-live]').map((part) => [part.id, part.outerHTML]));
let latest = 0;

/**
 * Keeps what the reader has opened, chosen, typed, scrolled and focused.
 * @type {(old: HTMLElement, fresh: HTMLElement) => void}
 */
function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const section = focused?.closest('section')?.id;
  const opened = within(old, 'details[open]').map(({ id }) => id);
  const scrolled = within(old, '.scroll').map(({ id, scrollLeft }) => ({ id, scrollLeft }));
  const chosen = within(old, 'select[id]:has(option:checked:not([selected]))');
  const typed = /** @type {HTMLTextAreaElement[]} */ (within(old, 'textarea[id]')).filter(
    ({ value, defaultValue }) => value !== defaultValue,
  );
  old.replaceWith(fresh);
  for (const { id, value } of [.../** @type {HTMLSelectElement[]} */ (chosen), ...typed])
    Object.assign(document.getElementById(id) ?? {}, { value });
  for (const id of opened) document.getElementById(id)?.setAttribute('open', '');
  for (const { id, scrollLeft } of scrolled) document.getElementById(id)?.scrollTo(scrollLeft, 0);
  if (!focused) return;
  const successor =
    document.getElementById(focused.id) ?? document.getElementById(`${section}-rows`);
  successor?.focus({ preventScroll: true });
}

/**
 * Brings the page's live parts up to date with its address. Rejects if the service is away.
 * @param {boolean} [stay] even if the reader may no longer see the page
 */
export async function refresh(stay = false) {
  const turn = ++latest;
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(70_000) });
  // Signed out, demoted, revoked or deleted: the server has a page that says so.
  if ([401, 403, 404].includes(reply.status)) return stay ? undefined : location.reload();
  if (!reply.ok) throw new Error(`The service answered ${reply.status}.`);
  const page = parse(await reply.text());
  if (turn !== latest) return;
  for (const part of within(page, '[data-live]')) {
    if (sent.get(part.id) === part.outerHTML) continue;
    if (!sent.has(part.id)) return location.reload();
    sent.set(part.id, part.outerHTML);
    replace(byId(part.id), part);
  }
}

/**
 * Says on the page whether this work reached the service.
 * @param {Promise<unknown>} work
 */
export function reporting(work) {
  return work.then(
    () => (byId('offline').hidden = true),
    () => (byId('offline').hidden = false),
  );
}

/**
 * Refreshes the page for as long as it is open, but not while it is hidden.
 * @param {() => number} nextWait in milliseconds
 * @param {() => unknown} [afterEach]
 */
export async function keepUpToDate(nextWait, afterEach) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, nextWait()));
    if (document.hidden)
      await new Promise((back) => addEventListener('visibilitychange', back, { once: true }));
    await reporting(refresh().then(afterEach));
  }
}
