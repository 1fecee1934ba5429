// The page on which counts are entered.
import { attempt, confirmed, save } from './api.js';
import { byId, within } from './dom.js';
import { readField } from './fields.js';

/** @typedef {{ video: string, at: string, views?: number, likes?: number }} Entry */

/** @param {ParentNode} root */
const inputsIn = (root) => /** @type {HTMLInputElement[]} */ (within(root, 'input[data-count]'));

/**
 * A reading for each group of fields that has a number. A correction has the time and the other
 * counts of the reading that it replaces.
 * @param {HTMLFormElement} form
 * @param {string} countedAt as typed, in UTC; empty for now
 * @param {Map<Element, number | undefined>} numbers
 */
export function countsOf(form, countedAt, numbers) {
  if (/** @type {HTMLTextAreaElement} */ (byId('pasted')).value.trim())
    throw new Error('The pasted lines are not in the rows yet. Fill them in, or clear them.');
  const readings = within(form, '[data-reading]').flatMap((group) => {
    const typed = inputsIn(group).filter((input) => numbers.get(input) !== undefined);
    if (typed.length === 0) return [];
    const counts = Object.fromEntries(
      typed.map((input) => [input.dataset.count, numbers.get(input)]),
    );
    return {
      at: countedAt ? `${countedAt}Z` : 'now',
      ...JSON.parse(String(group.dataset.reading)),
      ...counts,
    };
  });
  if (readings.length === 0) throw new Error('Type or paste a count first.');
  return { readings };
}

/** @type {(form: HTMLFormElement, body: Record<string, unknown>, url: string) => Promise<true | null>} */
export async function saveCounts(form, body, url) {
  const doubts = /** @type {Entry[]} */ (body.readings).flatMap(({ video, at, views, likes }) => {
    const { last, name } = rowOf(form, video)?.dataset ?? {};
    if (Number(likes) > Number(views)) return `${name} would have more likes than views.`;
    return at === 'now' && Number(views) < Number(last)
      ? `${name} would fall from ${Number(last).toLocaleString('en-US')} views to ${views?.toLocaleString('en-US')}, which seldom happens.`
      : [];
  });
  if (doubts.length > 0 && !(await confirmed(doubts.join(' ')))) return null;
  const reply = await save(url, { method: 'POST', json: body });
  if (!(reply instanceof Response)) return reply;
  /** @type {{ imported: number, skipped: { video: string, reason: string }[] }} */
  const { imported, skipped } = await reply.json();
  if (skipped.length === 0) return true;
  const causes = skipped.map(
    ({ video, reason }) => `${rowOf(form, video)?.dataset.name}: ${reason}.`,
  );
  throw new Error(`Not saved: ${causes.join(' ')}${imported > 0 ? ' The others are saved.' : ''}`);
}

/** @type {(form: HTMLElement, video: string) => HTMLElement | undefined} */
const rowOf = (form, video) =>
  within(form, '[data-post]').find(({ dataset }) => dataset.post === video);

/** @type {(input: HTMLInputElement | undefined, text: string | undefined) => void} */
function fill(input, text) {
  if (!input || !text) return;
  input.value = text;
  input.dispatchEvent(new Event('input', { bubbles: true }));
}

/**
 * Puts pasted lines into the rows that their links name. Nothing is saved yet.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} box
 */
async function fillFrom(form, box) {
  /** @type {Record<string, string>[]} */
  const lines = await readField('counts', box.value);
  const strangers = lines.filter(({ video }) => !rowOf(form, video)).map(({ video }) => video);
  for (const line of lines) {
    const group = rowOf(form, line.video)?.querySelector('[data-reading]');
    for (const input of group ? inputsIn(group) : [])
      fill(input, line[String(input.dataset.count)]);
  }
  if (strangers.length > 0)
    throw new Error(
      `These posts are not on this page, so their counts were left out: ${strangers.join(', ')}.`,
    );
  box.value = '';
  byId('filled').textContent = 'Filled in above. Check the rows, then save.';
}

document.getElementById('fill')?.addEventListener('click', ({ target }) => {
  const form = /** @type {HTMLFormElement} */ (/** @type {HTMLButtonElement} */ (target).form);
  void attempt(form, () => fillFrom(form, /** @type {HTMLTextAreaElement} */ (byId('pasted'))));
});
