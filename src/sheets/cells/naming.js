/** @typedef {{ column: string, heading: string | null, role: string | null }} ColumnReport */

/** @param {string} text */
export function quoted(text) {
  return `"${text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text}"`;
}

/** @param {ColumnReport} report */
export function columnName({ column, heading }) {
  return heading ? `column ${column} (${quoted(heading)})` : `column ${column}`;
}
