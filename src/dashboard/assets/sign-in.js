import { byId } from './dom.js';
import { keepOnly, keptSecrets, showSecrets } from './secrets.js';

/** @param {string[]} ends of the invitations that work */
function showFirstLink(ends) {
  keepOnly(({ url, linkExpiresAt = '' }) => !url || ends.includes(linkExpiresAt));
  showSecrets();
  const first = keptSecrets().find(({ isFirst }) => isFirst);
  if (!first) return;
  const textContent = `Choose the password of ${first.name}`;
  Object.assign(byId('first-link'), { href: first.url, textContent, hidden: false }).focus();
}

const ends = document.getElementById('invitations')?.dataset.ends;
// Whoever signs in next must not find what the last admin made.
if (ends === undefined) keepOnly(() => false);
else showFirstLink(ends.split(' '));
