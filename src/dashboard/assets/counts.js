// The page on which counts are entered.
import { attempt, confirmed, save } from './api.js';
import { byId, within } from './dom.js';
import { FieldFaults, fieldAt } from './faults.js';
import { blame, readField, typeInto } from './fields.js';

/** @typedef {{ video: string, at: string, views?: number, likes?: number }} Entry */

/** @param {ParentNode} root */
const inputsIn = (root) => /** @type {HTMLInputElement[]} */ (within(root, 'input[data-part]'));

/**
 * A reading for each group of fields that has a number. A correction has the time and the other
 * counts of the reading that it replaces.
 * @param {HTMLFormElement} form
 * @param {string} countedAt in ISO 8601; empty for now
 * @param {Map<Element, unknown>} numbers
 */
export function countsOf(form, countedAt, numbers) {
  const box = /** @type {HTMLTextAreaElement} */ (byId('pasted'));
  if (box.value.trim()) {
    const words = 'The pasted lines are not in the rows yet. Fill them in, or clear them.';
    throw new FieldFaults({ field: box, words });
  }
  const readings = [];
  for (const group of within(form, '[data-reading]')) {
    const typed = inputsIn(group).filter((input) => numbers.get(input) !== undefined);
    delete group.dataset.path;
    if (typed.length === 0) continue;
    group.dataset.path = `readings/${readings.length}`;
    readings.push({
      at: countedAt || 'now',
      ...JSON.parse(String(group.dataset.reading)),
      ...Object.fromEntries(typed.map((input) => [input.dataset.part, numbers.get(input)])),
    });
  }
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
  /** @type {{ imported: number, skipped: { pointer: string, reason: string }[] }} */
  const { imported, skipped } = await reply.json();
  if (skipped.length === 0) return true;
  const others = imported > 0 ? ' The counts that are not marked are saved.' : '';
  throw new FieldFaults(
    ...skipped.map(({ pointer, reason }) => ({
      field: /** @type {HTMLElement} */ (fieldAt(form, pointer)),
      words: `Not saved: ${reason}.${others}`,
    })),
  );
}

/** @type {(form: HTMLElement, video: string) => HTMLElement | undefined} */
const rowOf = (form, video) =>
  within(form, '[data-post]').find(({ dataset }) => dataset.post === video);

/**
 * Puts pasted lines into the rows that their links name. Nothing is saved yet.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} box
 */
async function fillFrom(form, box) {
  /** @type {Record<string, string>[]} */
  const lines = await readField('counts', box.value).catch(blame(box));
  const strangers = lines.filter(({ video }) => !rowOf(form, video)).map(({ video }) => video);
  for (const line of lines) {
    const group = rowOf(form, line.video)?.querySelector('[data-reading]');
    for (const input of group ? inputsIn(group) : []) {
      const text = line[String(input.dataset.part)];
      if (text) typeInto(input, text);
    }
  }
  if (strangers.length > 0)
    throw new FieldFaults({
      field: box,
      words: `These posts are not on this page, so their counts were left out: ${strangers.join(', ')}.`,
    });
  box.value = '';
  byId('filled').textContent = 'Filled in above. Check the rows, then save.';
}

document.getElementById('fill')?.addEventListener('click', ({ target }) => {
  const form = /** @type {HTMLFormElement} */ (/** @type {HTMLButtonElement} */ (target).form);
  void attempt(form, () => fillFrom(form, /** @type {HTMLTextAreaElement} */ (byId('pasted'))));
});
