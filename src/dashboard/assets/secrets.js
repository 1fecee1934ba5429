// The links and tokens that were made on the Team page. The service cannot show them again, so the
// browser keeps them through further actions and reloads, until they are hidden or someone signs out.
import { byId, within } from './dom.js';
import { copy, worksOnlyHere } from './made.js';

/**
 * The reply that made it. `isFirst` marks the link of the first admin.
 * @typedef {{ id: string, name: string, url?: string, token?: string, linkExpiresAt?: string, isFirst?: boolean }} Secret
 */

const KEY = 'secrets';

/** @type {(storage: Storage) => Secret[]} */
const storedIn = (storage) => JSON.parse(storage.getItem(KEY) ?? '[]');

export const keptSecrets = () => [...storedIn(localStorage), ...storedIn(sessionStorage)];

/** @param {Secret[]} secrets */
function store(secrets) {
  // The first admin's link is the only way in, so it must outlast the tab.
  localStorage.setItem(KEY, JSON.stringify(secrets.filter(({ isFirst }) => isFirst)));
  sessionStorage.setItem(KEY, JSON.stringify(secrets.filter(({ isFirst }) => !isFirst)));
}

/** @param {(secret: Secret) => boolean} isKept */
export function keepOnly(isKept) {
  store(keptSecrets().filter(isKept));
}

/** @param {string} id of a person or a token */
export function forgetSecret(id) {
  keepOnly((secret) => secret.id !== id);
  showSecrets();
}

/** @param {Secret} secret */
function panelOf({ id, name, url, token = '', isFirst }) {
  const { content } = /** @type {HTMLTemplateElement} */ (byId('secret'));
  const panel = /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
  /** @param {string} selector */
  const part = (selector) => within(panel, selector)[0];
  const input = /** @type {HTMLInputElement} */ (part('input'));
  const what = url ? `The link by which ${name} chooses a password.` : `The token “${name}”.`;
  input.value = url ?? token;
  part('[data-what]').textContent = what;
  part('[role=status]').textContent = isFirst
    ? 'This browser keeps it until it is used.'
    : 'Copy it now: it goes when you close this tab or sign out.';
  part('[data-copy]').addEventListener('click', () => copy(input, part('[role=status]')));
  part('[data-hide]').hidden = Boolean(isFirst);
  part('[data-hide]').addEventListener('click', () => forgetSecret(id));
  return panel;
}

export function showSecrets() {
  const secrets = keptSecrets();
  byId('secret-list').replaceChildren(...secrets.map(panelOf));
  byId('secrets-local').hidden = !secrets.some(({ url }) => url && worksOnlyHere(url));
  byId('secrets').hidden = secrets.length === 0;
}

/**
 * Shows it above the others. A person's new link takes the place of their earlier one.
 * @param {Secret} secret
 */
export function addSecret(secret) {
  store([secret, ...keptSecrets().filter(({ id }) => id !== secret.id)]);
  showSecrets();
  const input = /** @type {HTMLInputElement} */ (within(byId('secrets'), 'input')[0]);
  input.focus();
  input.select();
}
