// @ts-expect-error json-mask ships no types
import mask from 'json-mask';

/** A client sends the same selection every time, so the last one is worth keeping. */
let last = { fields: '', compiled: undefined };

/**
 * Trims a reply as Google's `fields` parameter does. Returns undefined for a malformed selection.
 * @param {object} resource
 * @param {string} fields
 * @returns {object | undefined}
 */
export function selectFields(resource, fields) {
  if (fields !== last.fields) {
    const selection = fields.replaceAll(' ', '');
    if (!isWellFormed(selection)) return undefined;
    last = { fields, compiled: mask.compile(selection) };
  }
  return mask.filter(resource, last.compiled) ?? {};
}

/**
 * json-mask makes something of any text, where Google refuses.
 * @param {string} selection
 */
function isWellFormed(selection) {
  if (!/^(\w+|\*)(([/(]|\)*,)(\w+|\*))*\)*$/.test(selection)) return false;
  let depth = 0;
  for (const character of selection) {
    if (character === '(') depth += 1;
    if (character === ')' && --depth < 0) return false;
  }
  return depth === 0;
}
