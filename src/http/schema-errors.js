import { ID_PATTERN } from '../campaign/terms.js';
import { CURSOR_PATTERN } from './request-schemas.js';

/** @type {Record<string, string>} */
const PATTERN_RULES = {
  [ID_PATTERN]: 'must be 1 to 128 of A-Z a-z 0-9 . _ ~ - and not only dots',
  [CURSOR_PATTERN]: 'must be the "next" value of the page before',
};

/**
 * One schema violation in plain words.
 * @param {{ keyword: string, params: Record<string, any>, message?: string }} fault
 * @param {string} name what it is about
 * @param {'field' | 'parameter'} kind
 */
export function reasonOf({ keyword, params, message }, name, kind) {
  switch (keyword) {
    case 'additionalProperties':
      return `unknown ${kind} "${name.slice(0, 100)}"`;
    case 'required':
      return `${name} is missing`;
    case 'type':
      return `${name} must be of type ${String(params.type).replaceAll(',', ' or ')}`;
    case 'enum':
      return `${name} must be one of ${params.allowedValues.join(', ')}`;
    case 'pattern':
      return `${name} ${PATTERN_RULES[params.pattern] ?? message}`;
    default:
      return `${name} ${message}`;
  }
}
