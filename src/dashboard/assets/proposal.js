// Proposes a deal from a channel's estimate, and makes the first campaign if there is none.
import { attempt, call, isRefusal } from './api.js';
import { byId, element, within } from './dom.js';
import { numbersOf, readField } from './fields.js';
import { refresh, reporting } from './live.js';

/** @param {HTMLFormElement} form */
const inputsIn = (form) => /** @type {HTMLInputElement[]} */ (within(form, 'input'));

/**
 * So that the page stays with this campaign, whichever is edited last.
 * @param {string} id
 */
function keepCampaignInAddress(id) {
  const address = new URL(location.href);
  address.searchParams.set('campaign', id);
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
  const numbers = await numbersOf(form);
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
  await reporting(refresh());
  byId('offer-rows').focus();
}

/** @param {HTMLFormElement} form */
async function makeCampaign(form) {
  const fields = new FormData(form);
  const name = String(fields.get('title'));
  const currency = String(fields.get('currency')).toUpperCase();
  /** @type {string} */
  const id = (await readField('campaignId', name)) || 'campaign';
  const request = { method: 'PUT', json: { name, currency, videos: [] } };
  await call(`/collections/${id}`, { ...request, headers: { 'if-none-match': '*' } }).catch(
    (error) => {
      if (!isRefusal(error, /^precondition_failed$/)) throw error;
      throw new Error(
        'There is such a campaign already. Load the page again, or give another name.',
      );
    },
  );
  keepCampaignInAddress(id);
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
if (campaign) keepCampaignInAddress(campaign);

byId('question').addEventListener('input', holdProposal);

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!Object.hasOwn(WORK, form.id)) return;
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, () => WORK[form.id](form));
});
