// What is typed into a form is read as it would be in a sheet.
import { parseVideo } from '../networks/links.js';
import { Problem, badEntries } from '../platform/problems.js';
import { linksIn } from './cells/links.js';
import { numberReader } from './cells/numbers.js';
import { quoted } from './cells/question.js';
import { countReader } from './cells/term-cells.js';
import { idBesideLink, videoReader } from './cells/videos.js';
import { textCell, valued } from './formats/grid.js';
import { isProse, proseRows } from './prose.js';

/**
 * The numbers that a text can be: none if it means that nothing is set, and two if a sheet would
 * ask about its decimal mark.
 * @param {string} text
 * @param {{ kind: 'amount' | 'count', role?: string, currency?: string }} field
 * @returns {number[]}
 */
export function typedNumber(text, { kind, role = '', currency }) {
  const cell = valued(textCell(text));
  if (!cell) return [];
  /** @param {string} [decimal] */
  const read = (decimal) => {
    const columns = [{ column: 'A', heading: null, role }];
    const reading = {
      index: 0,
      entries: [{ row: 1, cell }],
      columns,
      choices: { decimal },
      remembered: {},
    };
    const result = (kind === 'count' ? countReader(role, reading) : numberReader(reading, false))(
      cell,
    );
    if ('reason' in result) throw new Problem('invalid_body', `${result.reason}.`);
    if (currency && result.codes?.includes(currency) === false)
      throw new Problem(
        'invalid_body',
        `${quoted(text)} is not in ${currency}. Convert the amount.`,
      );
    return result.value === undefined ? [] : [Number(result.value)];
  };
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Problem) || error.extra.parameter !== 'decimal') throw error;
    return [...read('point'), ...read('comma')].sort((a, b) => b - a);
  }
}

/**
 * The videos in a list of links and ids, or in a message.
 * @param {string} text
 */
export function typedVideos(text) {
  const lines = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const cell = textCell(line);
    return cell ? { number: index + 1, cells: [cell] } : [];
  });
  const rows = isProse(lines) ? proseRows(text).filter(({ leftOut }) => !leftOut) : lines;
  const read = videoReader(rows, [0]);
  const found = rows.map((row) => ({ number: row.number, ...read(row) }));
  // As in a sheet, a list may have a heading.
  const headed = found.length > 1 && found[0].fault?.code === 'not_a_link';
  const errors = found.slice(Number(headed)).flatMap((line) => {
    const stray = idBesideLink(line);
    const reason =
      line.fault?.reason ??
      (stray &&
        `${quoted(stray)} is beside a link; give it a line of its own if it is a video, or else remove it`);
    return reason ? { row: line.number, value: null, reason } : [];
  });
  // A message's other links are passed over, a profile's too, but one to a Story was meant to be added.
  const refused = new Set(errors.map(({ row }) => row));
  for (const { number, cells } of lines.filter((line) => !refused.has(line.number))) {
    const parsed = linksIn(cells[0].text)
      .map(parseVideo)
      .find((link) => link.network && 'code' in link && link.code !== 'no_video');
    if (parsed && 'reason' in parsed)
      errors.push({ row: number, value: null, reason: parsed.reason });
  }
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  return [...new Set(found.flatMap(({ videos }) => videos))];
}
