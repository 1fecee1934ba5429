// Proposes a deal from a channel's estimate, and makes the first campaign if there is none.
import { attempt, call, isRefusal } from './api.js';
import { byId, element, within } from './dom.js';
import { typedValuesOf } from './fields.js';
import { refresh, reporting } from './live.js';
import { createCampaign } from './new-campaign.js';

/** @param {HTMLFormElement} form */
const inputsIn = (form) => /** @type {HTMLInputElement[]} */ (within(form, 'input'));

/** "Book it" can appear under the finger, and the second tap of a double one must not press it. */
const PAUSE_BEFORE_BOOKING_MS = 1000;

/**
 * So that the page stays with its campaign, whichever is edited last, and with its new deal.
 * @param {'campaign' | 'deal'} name
 * @param {string} id
 */
function keepInAddress(name, id) {
  const address = new URL(location.href);
  address.searchParams.set(name, id);
  history.replaceState(null, '', address);
}

/**
 * Shows the campaign as it is now, and keeps what the user had typed.
 * @param {HTMLFormElement} stale
 */
async function showChangedCampaign(stale) {
  const typed = inputsIn(stale).filter(({ value, defaultValue }) => value !== defaultValue);
  await refresh();
  const fresh = /** @type {HTMLFormElement | null} */ (document.getElementById('proposal'));
  for (const { name, value } of typed)
    Object.assign(fresh?.elements.namedItem(name) ?? {}, { value });
  const notice = element(
    'p',
    'The campaign has changed since this page was loaded, so this click added nothing. Here it is as it stands now.',
  );
  Object.assign(notice, { id: 'failure', className: 'notice warn', role: 'alert' });
  byId('offer-rows').after(notice);
}

/**
 * The service takes it only while the campaign is as the page shows it. So a repeat, or a page
 * that is out of date, can neither add a second deal nor replace one.
 * @param {HTMLFormElement} form
 */
async function propose(form) {
  const { url = '', etag = '', terms = '' } = form.dataset;
  const numbers = await typedValuesOf(form);
  const typed = inputsIn(form).map((input) => [
    input.name,
    numbers.has(input) ? numbers.get(input) : input.value,
  ]);
  try {
    await call(url, {
      method: 'PUT',
      json: { ...Object.fromEntries(typed), ...JSON.parse(terms) },
      headers: { 'if-match': etag, 'if-none-match': '*' },
    });
  } catch (error) {
    if (!isRefusal(error, /^precondition_failed$/)) throw error;
    return showChangedCampaign(form);
  }
  keepInAddress('deal', String(url.split('/').at(-1)));
  await reporting(refresh());
  byId('offer-rows').focus();
  const buttons = within(byId('offer'), '[data-kind=book] button');
  for (const button of buttons) button.toggleAttribute('disabled', true);
  setTimeout(
    () => buttons.forEach((button) => button.toggleAttribute('disabled', false)),
    PAUSE_BEFORE_BOOKING_MS,
  );
}

/** @param {HTMLFormElement} form */
async function makeCampaign(form) {
  keepInAddress('campaign', await createCampaign(form));
  location.reload();
  return 'leaving';
}

/** The deal on the page is still that of the last estimate, so it waits for the new one. */
function holdProposal() {
  const button = /** @type {HTMLButtonElement | null} */ (document.getElementById('propose'));
  if (!button) return;
  button.disabled = true;
  byId('propose-note').textContent = 'You have changed the question above. Press Estimate first.';
}

/** @type {Record<string, (form: HTMLFormElement) => Promise<unknown>>} by the form's id */
const WORK = { proposal: propose, 'first-campaign': makeCampaign };

const { campaign } = byId('offer').dataset;
if (campaign) keepInAddress('campaign', campaign);

byId('question').addEventListener('input', holdProposal);

// A CPM in one currency means nothing in another.
document.getElementById('campaign')?.addEventListener('change', ({ target }) => {
  const { dataset } = /** @type {HTMLSelectElement} */ (target).selectedOptions[0];
  const cpm = /** @type {HTMLInputElement} */ (byId('cpm'));
  if (dataset.currency !== cpm.dataset.currency) cpm.value = '';
  cpm.dataset.currency = dataset.currency;
});

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!Object.hasOwn(WORK, form.id)) return;
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, () => WORK[form.id](form));
});
