import { attempt, call, isRefusal, isUnsure, save } from './api.js';
import { answer, chooseRole, choices } from './answers.js';
import './dates.js';
import { byId, parse, within } from './dom.js';
import { goOn } from './drafts.js';
import { FieldFaults } from './faults.js';
import { typedValuesOf, valueIn } from './fields.js';
import { createCampaign, freeIdFor, requireName } from './new-campaign.js';

const PAUSE_MS = 500;

const form = /** @type {HTMLFormElement} */ (byId('import'));
const preview = byId('preview');

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const isNew = !form.dataset.campaign;
const campaign = () => form.dataset.campaign ?? field('campaign').value;
const { sheet: kind, client, megabytes = '10' } = form.dataset;
/** "readings" or "orders", which names their route. It is empty for the campaign's own sheet. */
const records = kind === 'campaign' ? '' : kind;
/** The fields that are sent with any sheet, and outlast the choice of one. */
const parameters = /** @type {HTMLInputElement[]} */ (within(form, '[data-parameter]'));
const CSV = { 'content-type': 'text/csv' };
const headers = { ...CSV, ...(isNew && { 'if-none-match': '*' }) };

/** @type {File | null} */
let file = null;
/**
 * What the preview shows, which is all that can be saved.
 * @type {{ body: ArrayBuffer | string, query: string[][], etag: string | null } | null}
 */
let shown = null;
let latest = 0;
let ownId = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pause;
/** @type {Map<string, string | null>} By campaign, the name that a save with no reply gave it. */
const perhapsSaved = new Map();

const hasSheet = () => Boolean(file) || field('pasted').value.trim() !== '';

/** A new campaign with no sheet has nothing to preview. */
function showNextStep() {
  if (!isNew) return;
  byId('with-sheet').hidden = !hasSheet();
  byId('without-sheet').hidden = hasSheet();
}

/** @param {File | null} next */
function forgetSheet(next) {
  file = next;
  byId('chosen').textContent = next ? `Chosen: ${next.name}` : '';
  latest++;
  choices.clear();
  shown = null;
  preview.replaceChildren();
  showNextStep();
}

/** @type {(name: string, words: string) => FieldFaults} */
const faultAt = (name, words) => new FieldFaults({ field: field(name), words });

/** @returns {never} */
function fileChanged() {
  throw faultAt('file', 'The file has changed or moved since you chose it. Choose it again.');
}

/** @param {string[][]} query */
const previewUrl = (query) =>
  `/campaigns/${campaign()}${records ? `/${records}` : ''}/preview?${new URLSearchParams(query)}`;

function withdrawPreview() {
  shown = null;
  document.getElementById('save')?.remove();
  return ++latest;
}

async function currentQuery() {
  const dates = await typedValuesOf(form);
  // An answer about the currency goes into its field, so that the two cannot disagree.
  if (isNew && choices.has('currency')) {
    field('currency').value = String(choices.get('currency'));
    choices.delete('currency');
  }
  const typed = parameters.map((one) => [one.name, String(dates.get(one) ?? one.value.trim())]);
  const given = [...choices, ...typed];
  const query = given.filter(([, value]) => value !== '');
  return client === undefined ? query : [['client', client], ...query];
}

async function showPreview() {
  const turn = withdrawPreview();
  if (file && file.size > Number(megabytes) * 2 ** 20)
    throw faultAt('file', `The sheet is over ${megabytes} MB. Split it.`);
  // With a day beside it, no bytes would mean that there were no new orders.
  if (file?.size === 0 && kind === 'orders')
    throw faultAt('file', 'The file is empty. Export the orders again, and choose that file.');
  const body = file ? await file.arrayBuffer().catch(fileChanged) : field('pasted').value;
  if (body === '' && !field('through')?.value)
    throw faultAt('pasted', `Choose a sheet or paste some ${records ? 'cells' : 'links'} first.`);
  if (isNew) await suggestId();
  const query = await currentQuery();
  const reply = await call(previewUrl(query), { method: 'POST', headers, body });
  const html = await reply.text();
  if (turn !== latest) return;
  const focused = preview.contains(document.activeElement) && document.activeElement?.id;
  preview.replaceChildren(...Array.from(parse(html).body.childNodes));
  shown = { body, query, etag: reply.headers.get('etag') };
  // Someone may still be typing.
  if (parameters.some((one) => one === document.activeElement)) return;
  ((focused && document.getElementById(focused)) || preview).focus();
}

/** @returns {Record<string, string>} */
const rolesShown = () => JSON.parse(document.getElementById('columns')?.dataset.asShown ?? '{}');

async function saveShown() {
  if (!shown || !form.reportValidity()) return;
  const sheet = shown;
  if (isNew && !ownId) requireName(form);
  if (isNew) await suggestId();
  const query = new URLSearchParams({ ...Object.fromEntries(sheet.query), ...rolesShown() });
  if (isNew && field('title').value.trim()) query.set('name', field('title').value.trim());
  const method = records ? 'POST' : 'PUT';
  const path = records ? `/${records}` : `/collections/${campaign()}`;
  /** @param {Record<string, string>} sent */
  const send = async (sent) =>
    (await save(`${path}?${query}`, { method, headers: sent, body: sheet.body })) &&
    goOn(form, `/campaigns/${campaign()}`);
  try {
    return await send({ ...headers, ...(sheet.etag && { 'if-match': sheet.etag }) });
  } catch (error) {
    if (isUnsure(error)) perhapsSaved.set(campaign(), query.get('name'));
    if (isRefusal(error, /^ambiguous_sheet$/)) return previewAgain();
    if (!isRefusal(error, /^precondition_failed$/)) throw error;
    const etag = perhapsSaved.has(campaign()) && (await versionHolding(sheet));
    if (!etag) return previewAgain();
    const isRenamed = perhapsSaved.get(campaign()) !== query.get('name');
    return isRenamed ? send({ ...CSV, 'if-match': etag }) : goOn(form, `/campaigns/${campaign()}`);
  }
}

/**
 * The campaign's ETag, if it is what this sheet would make it.
 * @param {{ body: ArrayBuffer | string, query: string[][] }} sheet
 */
async function versionHolding({ body, query }) {
  const reply = await call(previewUrl(query), { method: 'POST', headers: CSV, body });
  return reply.headers.has('x-changes-nothing') && reply.headers.get('etag');
}

async function previewAgain() {
  await showPreview();
  if (isNew) return;
  const what = kind === 'orders' ? 'The orders or the deals have' : 'The campaign has';
  throw new Error(
    `${what} changed since the last preview, so here is a new one. Check it, and save.`,
  );
}

/** After a save with no reply the id stays, or its repeat would make a second campaign. */
async function suggestId() {
  if (ownId || perhapsSaved.size > 0) return;
  const name = field('title').value;
  const id = await freeIdFor(name);
  if (!ownId && field('title').value === name) field('campaign').value = id;
}

async function createEmpty() {
  const id = await createCampaign(form, ownId ? field('campaign') : undefined);
  return goOn(form, `/campaigns/${id}`);
}

/**
 * Each preview sends the whole file, so it waits until the field is worth one.
 * @param {HTMLInputElement} parameter
 */
async function previewWith(parameter) {
  const hasSubject = hasSheet() || field('through')?.value;
  const isRead = !parameter.dataset.date || (await valueIn(parameter).catch(() => null)) !== null;
  if (hasSubject && isRead && form.matches(':valid')) form.requestSubmit();
  else preview.replaceChildren();
}

/** @param {File | undefined} chosen */
function takeFile(chosen) {
  if (!chosen) return;
  forgetSheet(chosen);
  // Or choosing a corrected file of the same name would count as no change.
  field('file').value = '';
  field('pasted').value = '';
  if (isNew && !field('title').value) field('title').value = chosen.name.replace(/\.\w+$/, '');
  form.requestSubmit();
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  clearTimeout(pause);
  if (!isNew || hasSheet()) void attempt(form, showPreview);
  else if (!form.ariaBusy) void attempt(form, createEmpty);
});
field('file').addEventListener('change', () => takeFile(field('file').files?.[0]));
field('pasted').addEventListener('input', () => forgetSheet(null));
for (const parameter of parameters)
  parameter.addEventListener('input', () => {
    withdrawPreview();
    clearTimeout(pause);
    pause = setTimeout(() => previewWith(parameter), PAUSE_MS);
  });
if (isNew) {
  // The save asks again, and says so if that fails.
  field('title').addEventListener('input', () => suggestId().catch(() => {}));
  field('campaign').addEventListener('input', () => (ownId = field('campaign').value !== ''));
  showNextStep();
}

form.addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  form.classList.add('dragging');
});
form.addEventListener('dragleave', () => form.classList.remove('dragging'));
form.addEventListener('drop', (event) => {
  form.classList.remove('dragging');
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});

preview.addEventListener('change', ({ target }) => {
  if (target instanceof HTMLSelectElement && target.dataset.column) chooseRole(target, preview);
  else {
    const { dataset, type, checked, value } = /** @type {HTMLInputElement} */ (target);
    answer(dataset, type === 'checkbox' ? String(checked) : value);
  }
  form.requestSubmit();
});
preview.addEventListener('click', (event) => {
  const target = /** @type {Element} */ (event.target).closest('button');
  if (!target || form.ariaBusy) return;
  if (target.id === 'save') return void attempt(form, saveShown);
  if (target.value === 'columns')
    for (const [name, value] of Object.entries(rolesShown())) choices.set(name, value);
  if (target.id === 'start-again') choices.clear();
  else answer(target.dataset, target.value);
  form.requestSubmit();
});
