import { fileURLToPath } from 'node:url';
import { Eta } from 'eta';
import * as format from './format.js';

const eta = new Eta({
  views: fileURLToPath(new URL('./templates', import.meta.url)),
  cache: true,
  autoTrim: false,
  functionHeader: 'const { f } = it;',
});

/**
 * `<%= %>` escapes. `<%~ %>` does not, and is only for the output of another template.
 * @param {string} template
 * @param {object} data
 */
export function render(template, data) {
  return eta.render(template, { ...data, f: format });
}
