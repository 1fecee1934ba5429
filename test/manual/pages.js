import { readFileSync, readdirSync } from 'node:fs';

export const root = new URL('../../', import.meta.url);

export const read = (path) => readFileSync(new URL(path, root), 'utf8');

/** Every page of the manual, by its path from the project's root. */
export const pages = [
  'README.md',
  ...readdirSync(new URL('docs', root), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const FENCED = /^( *)```(.*)\n([^]*?)^\1```$/gm;

/** A page without its fenced blocks, in which a `#` is no heading and brackets are no link. */
export const proseOf = (markdown) => markdown.replace(FENCED, '');

/** A page's fenced blocks. `before` is the prose since the previous block. */
export function blocksOf(markdown) {
  let end = 0;
  return Array.from(markdown.matchAll(FENCED), (match) => {
    const [whole, indent, language, text] = match;
    const before = markdown.slice(end, match.index).trim();
    end = match.index + whole.length;
    return {
      language,
      text: text.replace(new RegExp(`^${indent}`, 'gm'), ''),
      line: markdown.slice(0, match.index).split('\n').length,
      before,
    };
  });
}
