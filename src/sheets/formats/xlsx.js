import { posix } from 'node:path';
import { Problem } from '../../platform/problems.js';
import { createBudget, tooLarge } from './grid.js';
import { damaged, isOn, openParts } from './xlsx-parts.js';
import { readStyles } from './xlsx-styles.js';
import { createTextCollector, readWorksheet } from './xlsx-worksheet.js';

/** @import { Budget, Worksheet } from './grid.js' */
/** @import { Parts } from './xlsx-parts.js' */
/** @import { RichText } from './xlsx-worksheet.js' */

const MAX_WORKSHEETS = 255;

/**
 * @param {Uint8Array} bytes
 * @param {string} [zipAdvice] which file to take, if this is a ZIP file of CSV files
 * @returns {Worksheet[]}
 */
export function openXlsx(bytes, zipAdvice = '') {
  const parts = openParts(bytes);
  const budget = createBudget();
  const path = findPart(relationsOf(parts, '', budget), 'officeDocument') ?? 'xl/workbook.xml';
  const relations = relationsOf(parts, path, budget);

  /** @type {Map<string, { name: string, hidden: boolean }>} */
  const sheets = new Map();
  let [from1904, recalculates] = [false, false];
  parts.visit(path, {
    open(name, attributes) {
      if (name === 'workbookPr') from1904 = isOn(attributes.date1904);
      if (name === 'calcPr') recalculates = isOn(attributes.fullCalcOnLoad);
      if (name !== 'sheet') return;
      const target = relations.get(relationId(attributes))?.path;
      if (!target || !parts.has(target)) throw damaged('a worksheet is missing');
      sheets.set(target.toLowerCase(), {
        name: attributes.name ?? '',
        hidden: /hidden/i.test(attributes.state ?? ''),
      });
      if (sheets.size > MAX_WORKSHEETS) throw tooLarge(`${MAX_WORKSHEETS} worksheets`);
    },
  });
  if (sheets.size === 0 && parts.hasCsv) {
    throw new Problem(
      'invalid_sheet',
      `This is a ZIP file of CSV files. Unpack it, and send them one at a time. ${zipAdvice}`.trim(),
    );
  }
  if (sheets.size === 0) {
    throw new Problem(
      'invalid_sheet',
      'This ZIP file is not an XLSX workbook, or is cut short. Save it as XLSX or CSV and send that.',
    );
  }

  const strings = readStrings(parts, findPart(relations, 'sharedStrings') ?? '');
  const styles = readStyles(parts, findPart(relations, 'styles') ?? '', budget);
  return [...sheets].map(([target, sheet]) => ({
    ...sheet,
    read() {
      const links = relationsOf(parts, target, budget);
      return readWorksheet((visitor) => parts.visit(target, visitor), {
        strings,
        styles,
        from1904,
        recalculates,
        budget,
        linkOf: (attributes) => links.get(relationId(attributes))?.target,
      });
    },
  }));
}

/** @param {Record<string, string>} attributes */
const relationId = (attributes) =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1] ?? '';

/** @type {(relations: ReturnType<typeof relationsOf>, type: string) => string | undefined} */
const findPart = (relations, type) =>
  [...relations.values()].find((relation) => relation.type.endsWith(`/${type}`))?.path;

/**
 * @param {Parts} parts
 * @param {string} owner
 * @param {Budget} budget
 */
function relationsOf(parts, owner, budget) {
  const folder = posix.dirname(owner);
  /** @type {Map<string, { type: string, target: string, path: string }>} */
  const relations = new Map();
  parts.visit(posix.join(folder, '_rels', `${posix.basename(owner)}.rels`), {
    open(name, { Id, Type = '', Target = '' }) {
      if (name !== 'Relationship') return;
      budget.spend(1);
      const path = Target.startsWith('/') ? Target.slice(1) : posix.join(folder, Target);
      relations.set(Id, { type: Type, target: Target, path });
    },
  });
  return relations;
}

/**
 * @param {Parts} parts
 * @param {string} path
 */
function readStrings(parts, path) {
  const budget = createBudget();
  const collector = createTextCollector();
  /** @type {RichText[]} */
  const strings = [];
  parts.visit(path, {
    open: collector.open,
    close(name, text) {
      collector.close(name, text);
      if (name !== 'si') return;
      budget.spend(1);
      strings.push(collector.take());
    },
  });
  return strings;
}
