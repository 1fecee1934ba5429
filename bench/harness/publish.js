import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'prettier';
import { barChart } from './chart.js';
import { table, TARGET_HEAD, targetRow } from './report.js';

/** @param {string} page @param {string} name */
function locate(page, name) {
  const opening = `<!-- measured:${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf(`<!-- /measured:${name} -->`, start);
  if (start === -1 || end === -1) throw new Error(`The page has no section marked ${opening}.`);
  return { start: start + opening.length, end };
}

/** @param {string} page @param {string} name */
export function readSection(page, name) {
  const { start, end } = locate(page, name);
  return page.slice(start, end).trim();
}

/** @param {string} page @param {string} name @param {string} text */
export function replaceSection(page, name, text) {
  const { start, end } = locate(page, name);
  return `${page.slice(0, start)}\n\n${text}\n\n${page.slice(end)}`;
}

/** @param {string} path @param {string} page */
export const writePage = async (path, page) =>
  writeFileSync(path, await format(page, { parser: 'markdown' }));

/** @param {string} title */
const anchorOf = (title) =>
  `(#${title
    .toLowerCase()
    .replaceAll(' ', '-')
    .replace(/[^\w-]/g, '')})`;

/**
 * Rewrites one scenario's section, chart and rows in the table of targets, and nothing else.
 * @param {string} path of the page
 * @param {{ name: string, title: string, report: import('./report.js').Report, footer: string }} run
 * @param {string[]} titles of all scenarios, in the order of the table
 */
export async function publish(path, { name, title, report, footer }, titles) {
  const blocks = [...report.blocks, footer];
  if (report.chart) {
    const [file, caption] = [`performance-${name}.svg`, `${title}: requests a second`];
    writeFileSync(join(dirname(path), file), barChart(caption, report.chart));
    blocks.unshift(`![${caption}](${file})`);
  }
  const page = replaceSection(readFileSync(path, 'utf8'), name, blocks.join('\n\n'));
  const earlier = readSection(page, 'targets')
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  const fresh = (report.targets ?? []).map((target) =>
    targetRow({ ...target, name: `[${target.name}]${anchorOf(title)}` }),
  );
  const rows = titles.flatMap((other) =>
    other === title ? fresh : earlier.filter(([first]) => first?.endsWith(anchorOf(other))),
  );
  await writePage(path, replaceSection(page, 'targets', table(TARGET_HEAD, rows)));
}
