// The roles that query parameters give columns, and the parameters that give a mapping's roles.
import { groupBy } from '../../platform/lists.js';
import { Problem } from '../../platform/problems.js';
import { badItem, itemsOf } from '../answers.js';
import { columnName, question, quoted, refusal } from '../questions.js';
import { columnsNamed } from './columns.js';

/** @import { Choices } from '../choices.js' */
/** @import { Column, ShownColumn } from './columns.js' */
/** @import { SheetKind } from './mapping.js' */

/** @typedef {Map<Column, string | null>} Roles */

/**
 * @param {Column[]} columns
 * @param {SheetKind} kind
 * @param {Choices} choices
 * @returns {Roles}
 */
export function chosenRoles(columns, { roles, several }, choices) {
  /** @type {Roles} */
  const chosen = new Map();
  for (const item of itemsOf(choices.ignoreColumns)) {
    const [column] = columnsNamed(item, columns) ?? [];
    if (!column) throw badItem('ignoreColumns', item, 'does not name one column');
    chosen.set(column, null);
  }
  for (const role of Object.keys(roles)) {
    const value = choices[`${role}Column`];
    if (value === undefined || value.toLowerCase() === 'none') continue;
    const named = columnsNamed(value, columns);
    if (!named || (named.length > 1 && !several.includes(role))) {
      const letters = columns.slice(0, 26).map(({ column }) => column);
      throw refusal([
        question(`${quoted(value)} does not name one column`, `${role}Column`, letters),
      ]);
    }
    for (const column of named) {
      const other = chosen.get(column);
      if (other && other !== role) {
        const detail = `${columnName(column)} is chosen for both ${other} and ${role}`;
        throw new Problem('invalid_sheet', `A column has one role, but ${detail}.`);
      }
      chosen.set(column, role);
    }
  }
  return chosen;
}

/**
 * Store formats 1 and 2 remembered a campaign's columns as `feeColumn`, `feeDeclined` and `ignored`.
 * @param {Column[]} columns
 * @param {Choices} remembered
 * @returns {Roles}
 */
export function rolesOfFormat2(columns, remembered) {
  /** @type {Roles} */
  const roles = new Map();
  for (const [key, value = ''] of Object.entries(remembered)) {
    const role = /^(\w+)Column$/.exec(key)?.[1] ?? null;
    /** @type {string[]} */
    const refused = /^ignored$|Declined$/.test(key) ? JSON.parse(value) : [];
    const names = role && value !== 'none' ? value.split('\u001f') : refused;
    // Those releases could do nothing with payments but ignore them.
    for (const column of names.flatMap((name) => columnsNamed(name, columns) ?? []))
      if (role || !['paid', 'paidAt'].includes(String(column.suggests)))
        roles.set(column, role ?? roles.get(column) ?? null);
  }
  return roles;
}

/**
 * The parameters that have a sheet read as it was shown, whatever is remembered by then.
 * @param {ShownColumn[]} columns
 * @returns {Record<string, string>}
 */
export function choicesFor(columns) {
  const open = columns.filter(({ basis }) => basis !== 'documented');
  const roles = [...groupBy(columns, ({ role }) => role)].flatMap(([role, all]) => {
    const own = all.filter((column) => open.includes(column));
    const letters = (role ? all : own).map(({ column }) => column).join();
    return own.length > 0 ? [[role ? `${role}Column` : 'ignoreColumns', letters]] : [];
  });
  const scales = columns.flatMap(({ column, scale }) => (scale ? `${column}:${scale}` : []));
  return Object.fromEntries(scales.length > 0 ? [...roles, ['scale', scales.join()]] : roles);
}
