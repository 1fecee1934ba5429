import { within } from './dom.js';

/**
 * The answers about a sheet, by query parameter.
 * @type {Map<string, string>}
 */
export const choices = new Map();

/** The answers of each group take each other back. */
const RIVALS = [
  ['skipRows', 'keepRows'],
  ['skipStatuses', 'keepStatuses', 'proposeStatuses'],
];

/** @type {(name: string, items: string[], added?: string[]) => unknown} */
function replaceItems(name, items, added = []) {
  /** An item such as `C:1000` replaces another for `C`. @param {string} item */
  const subjectOf = (item) => (name === 'match' || name === 'scale' ? item.split(':')[0] : item);
  const gone = items.map(subjectOf);
  const others = (choices.get(name) ?? '')
    .split(',')
    .filter((item) => item && !gone.includes(subjectOf(item)));
  return choices.set(name, [...others, ...added].join());
}

/**
 * @param {DOMStringMap} control with the parameter as `choice`, and `list` if that takes several answers
 * @param {string} value
 */
export function answer({ choice = '', list }, value) {
  if (list === undefined) return void choices.set(choice, value);
  const items = value.split(',');
  replaceItems(choice, items, items);
  // A stored deal is one row's, and the later choice holds.
  const deal = choice === 'match' && value.split(':')[1];
  const rivals = deal
    ? String(choices.get(choice))
        .split(',')
        .filter((item) => item.endsWith(`:${deal}`))
    : [];
  replaceItems(
    choice,
    rivals.filter((item) => item !== value),
  );
  const others = RIVALS.find((group) => group.includes(choice))?.filter((name) => name !== choice);
  for (const other of others ?? []) replaceItems(other, items);
}

/**
 * A role has one column, unless its option says that it may have several.
 * @param {HTMLSelectElement} select
 * @param {HTMLElement} preview
 */
export function chooseRole(
  { value: role, selectedOptions, dataset: { column = '', role: was } },
  preview,
) {
  /** @param {string} name */
  const others = (name) =>
    within(preview, `[data-role="${name}"]`)
      .map(({ dataset }) => dataset.column)
      .filter((other) => other !== column);
  if (was && others(was).length > 0) choices.set(`${was}Column`, others(was).join());
  else if (was) choices.delete(`${was}Column`);
  const fellows = 'several' in selectedOptions[0].dataset ? others(role) : [];
  if (role) choices.set(`${role}Column`, [...fellows, column].join());
  if (role === 'cpm' || was === 'cpm') choices.delete('cpm');
  // What is proposed for the other columns may change with this one.
  replaceItems('accept', ['columns']);
  replaceItems('ignoreColumns', [column], role ? [] : [column]);
}
