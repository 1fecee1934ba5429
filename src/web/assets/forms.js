import { attempt, call, confirmed, save, versionOf } from './api.js';
import { byId } from './dom.js';
import { refresh } from './live.js';

/** @typedef {Record<string, string>} Fields */

const DAY_MS = 86_400_000;

/** @param {string} text */
const linksIn = (text) => text.split(/[\s,;]+/).filter(Boolean);

/** @param {string} text */
const numberIn = (text) => (text === '' ? null : Number(text));

/** @param {Fields} fields */
function termsOf(fields) {
  const videos = linksIn(fields.videos);
  const numbers = ['fee', 'cpm', 'cap', 'guaranteedViews', 'windowDays', 'expectedVideos'];
  const starts = Object.entries(fields)
    .filter(([name, at]) => name.startsWith('startsAt/') && at !== '')
    .map(([name, at]) => [name.split('/')[1], at])
    .filter(([id]) => videos.some((link) => link.includes(id)));
  const agreed = {
    views: numberIn(fields.agreedViews),
    owed: numberIn(fields.agreedOwed),
    note: fields.agreedNote || null,
  };
  return {
    creator: fields.creator,
    videos,
    ...Object.fromEntries(numbers.map((name) => [name, numberIn(fields[name])])),
    startsAt: Object.fromEntries(starts),
    agreed: Object.values(agreed).some((value) => value !== null) ? agreed : null,
  };
}

/**
 * By a form's `data-kind`, the API call that it stands for.
 * @type {Record<string, (fields: Fields, url: string) => Promise<[method: string, body?: object]>>}
 */
const CALLS = {
  remove: async () => ['DELETE'],
  revoke: async () => ['DELETE'],
  videos: async ({ videos }) => ['POST', { videos: linksIn(videos) }],
  deal: async (fields) => ['PUT', termsOf(fields)],
  async details({ title, currency }, url) {
    const { videos } = await (await call(url)).json();
    return ['PUT', { videos, name: title.trim() || null, currency: currency.trim() || null }];
  },
  async share({ label, days, showCosts }) {
    const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS) : null;
    return ['POST', { label, expiresAt, showCosts: showCosts === 'on' }];
  },
};

const madeUrl = () => /** @type {HTMLInputElement} */ (byId('made-url'));

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { kind = '', url = '', confirm, then } = form.dataset;
  // Read before asking: the page may update itself behind the dialog.
  const headers = { ...versionOf(form), ...(!confirm && { 'content-type': 'application/json' }) };
  if (confirm && !(await confirmed(confirm))) return;
  /** @type {Fields} */
  const fields = {};
  new FormData(form).forEach((value, name) => (fields[name] = String(value)));
  const [method, body] = await CALLS[kind](fields, url);
  const reply = await save(url, { method, headers, body: JSON.stringify(body) });
  if (!reply) return;
  if (then) return location.assign(then);

  if (kind === 'revoke') byId('made').hidden = true;
  if (kind === 'share') {
    // So that the next link does not show costs by oversight.
    form.reset();
    madeUrl().value = (await reply.json()).url;
    byId('copied').textContent = '';
    byId('made').hidden = false;
    madeUrl().focus();
    madeUrl().select();
  }
  await refresh();
}

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.kind) return;
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, () => submit(form));
});

document.getElementById('copy')?.addEventListener('click', async () => {
  madeUrl().select();
  try {
    await navigator.clipboard.writeText(madeUrl().value);
    byId('copied').textContent = 'Copied.';
  } catch {
    // A page served over plain HTTP has no clipboard.
    byId('copied').textContent = 'Press Ctrl+C or ⌘C to copy it.';
  }
});
