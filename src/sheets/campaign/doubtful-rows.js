// Rows that were read as deals, or could have been, and may be something else.
import { chunksOf, groupBy } from '../../platform/lists.js';
import { sumAmounts } from '../../platform/money.js';
import { looksLikeDate } from '../cells/dates.js';
import { indexesOf, isSettled } from '../mapping/columns.js';
import { filledCells } from '../formats/grid.js';
import { isWords, mayBeTotal, statusKey, statusMeaning } from '../row-kinds.js';
import { columnName, quoted, rowsInWords, warning } from '../questions.js';
import { stageOfDeal } from './stages.js';

/** @import { Column } from '../mapping/columns.js' */
/** @import { Skipped } from '../table.js' */
/** @import { Question } from '../questions.js' */
/** @import { Line } from './rows.js' */

/** @typedef {{ line: Line, why: string }} Doubt `why` follows "it" */

const ASKED_SINGLY = 20;
const ROWS_PER_QUESTION = 200;

const MAY_BE_TOTAL = 'may be a total, and was left out';

const FINISHED = /^(?:(?:un)?paid|invoiced|settled|bezahlt|done|completed?|delivered)$/;

const emptyTally = () => ({ sum: sumAmounts([]), count: 0 });

/**
 * Leaves out the rows with no video that are likely to be totals: by their label, by having none,
 * or by a fee that is the sum of those before them. A label may be in any language, and a sum may
 * be a creator's fee by chance, so only an unlabelled sum is beyond doubt.
 * @param {Line[]} lines
 * @param {Skipped[]} skipped is added to
 */
export function withoutTotals(lines, skipped) {
  if (!lines.some(({ linkless }) => linkless)) return { lines, doubts: [] };
  const all = emptyTally();
  let section = emptyTally();
  /** @type {Map<unknown, typeof all>} */
  const byCreator = new Map();
  /** @type {Doubt[]} */
  const doubts = [];
  const rest = lines.flatMap((line) => {
    const { row, source, values, errors, linkless, label } = line;
    const fee = Number(values.fee ?? 0);
    const own = byCreator.get(values.creator) ?? emptyTally();
    byCreator.set(values.creator, own);
    const tallies = [all, section, own];

    if (linkless && !label && !source.kept && errors.length === 0) {
      const words = filledCells(source).filter(isWords);
      const named = values.creator !== undefined || (line.nameless && words.length > 0);
      const summed =
        fee > 0 && tallies.some(({ sum, count }) => count > Number(named) && sum.eq(fee));
      if (
        summed ||
        !named ||
        [String(values.creator ?? ''), words[0]?.text ?? ''].some(mayBeTotal)
      ) {
        const reason = summed ? 'it is a total of the fees above it' : 'it may be a total';
        skipped.push({ row, code: 'total', reason });
        if (named || !summed) doubts.push({ line, why: MAY_BE_TOTAL });
        if (summed) section = emptyTally();
        // As a label it keeps a stored deal of that name.
        return values.creator === undefined
          ? []
          : { ...line, values: { creator: values.creator }, marks: [], label: true };
      }
    }
    for (const tally of Number.isFinite(fee) && fee > 0 ? tallies : []) {
      tally.sum = tally.sum.plus(fee);
      tally.count++;
    }
    return line;
  });
  return { lines: rest, doubts };
}

/**
 * @param {Line[]} lines those that became deals or videos
 * @param {Column[]} columns
 * @param {{ skipped: Skipped[], keepsHidden: boolean }} facts
 * @returns {Doubt[]}
 */
export function doubtsOf(lines, columns, { skipped, keepsHidden }) {
  const [status] = indexesOf(columns, 'status');
  const end =
    lines.findLast(({ videos }) => videos.length > 0)?.row ??
    skipped.find(({ code }) => code === 'total')?.row ??
    Infinity;
  // A column that was chosen for its proposed rows may not be the one that says which are cancelled.
  const hasProposals = lines.some(({ stage }) => stage === 'proposed');
  /** @param {Line} line */
  const remarkIn = ({ source: { cells }, nameless }) =>
    cells.some(
      (cell, index) =>
        !columns[index].role &&
        !(columns[index].suggests === 'status' && isSettled(columns[index]) && !hasProposals) &&
        /^(?:\S+ )?cancell?ed\b|^\S+(?: \S+){0,2}$/i.test(cell?.text ?? '') &&
        !(nameless && cell === cells.find(Boolean)) &&
        statusMeaning(statusKey(cell)) === 'cancelled',
    );

  /** @param {Line} line */
  function causeOf(line) {
    const { row, source, values, linkless, strayId, extra } = line;
    if (source.cells.some((cell, index) => cell?.struck && columns[index].role))
      return 'is struck through';
    if (source.hidden && !keepsHidden) return 'is hidden';
    if (remarkIn(line)) return 'has a remark that says cancelled';
    if (strayId) return `has ${quoted(strayId)} beside a link, which is not read as a video`;
    if (extra && !extra.named)
      return 'repeats an earlier row’s video, and was added to that deal’s price';
    if (linkless && String(values.creator).includes('%'))
      return 'has no video, and may be a tax or a commission';
    // An account, a platform, a date or a status says that the video is to come, or the status has a warning of its own.
    const key = statusKey(source.cells[status]);
    const isBooked = () =>
      Object.keys(line.accounts ?? {}).length > 0 ||
      line.awaits?.length ||
      source.cells.some(
        (cell, index) => cell && !/^paid/.test(String(columns[index].role)) && looksLikeDate(cell),
      );
    if (linkless && row > end && (!key || FINISHED.test(key)) && !isBooked())
      return 'has no video, and stands below the last row that has';
  }
  return lines.flatMap((line) => {
    const why = !line.source.kept && causeOf(line);
    return why ? { line, why } : [];
  });
}

/**
 * The proposed rows of deals that are booked, whose prices would count with the rest.
 * @param {Line[][]} groups the rows of each deal
 * @returns {Doubt[]}
 */
export function partlyBooked(groups) {
  return groups
    .filter((group) => group.length > 1 && stageOfDeal(group) === 'booked')
    .flat()
    .filter(({ stage, source }) => stage === 'proposed' && !source.kept)
    .map((line) => ({
      line,
      why: 'is only proposed, but counts as part of a deal that is booked',
    }));
}

/**
 * @param {Doubt[]} doubts
 * @returns {Question[]}
 */
export function rowWarnings(doubts) {
  return [...groupBy(doubts, ({ why }) => why)].flatMap(([why, alike]) => {
    const hidden = why === 'is hidden';
    const size = hidden ? Infinity : alike.length > ASKED_SINGLY ? ROWS_PER_QUESTION : 1;
    return chunksOf(alike, Math.min(size, alike.length)).map((some) => {
      const rows = some.map(({ line }) => line.row);
      const name = filledCells(some[0].line.source).find(isWords)?.text;
      const [subject, them] =
        rows.length > 1
          ? [`Each of ${rowsInWords(rows).toLowerCase()}`, 'them']
          : [`Row ${rows[0]}${name ? ` (${quoted(name)})` : ''}`, 'it'];
      /** @type {(label: string, verb: string) => Question['answers'][0]} */
      const answer = (label, verb) =>
        hidden
          ? { label, parameter: 'hiddenRows', value: verb }
          : { label, parameter: `${verb}Rows`, value: rows.join() };
      return warning('doubtful_row', {
        detail: `${subject} ${why}. Should the campaign have ${them}?`,
        flag: `its row ${why}`,
        rows,
        answers: [answer(`Leave ${them} out`, 'skip'), answer(`Keep ${them}`, 'keep')],
      });
    });
  });
}

/** Such as "plus $500 for usage rights". */
const ADDS_AMOUNT =
  /(?:\+|\b(?:plus|extra|additional|bonus(?: of)?)\b) ?(?:\p{Sc} ?\d|\d[\d.,]{0,12}k? ?\p{Sc})/iu;

/**
 * The cells that were passed over: amounts among words, and optional terms that cannot be
 * read. A channel or a due date matters only while the row has no video.
 * @param {Line[]} lines
 * @param {Column[]} columns
 */
export function cellWarnings(lines, columns) {
  const remarks = columns.filter(
    ({ role, name }) => !role && /\b(?:notes?|comments?|remarks?)\b/.test(name),
  );
  const unread = lines.flatMap(({ row, source, videos, values, unwatched = [] }) => {
    if (source.kept) return [];
    const awaits = videos.length < Number(values.expectedVideos ?? 1);
    const charges = remarks
      .map(({ index }) => ({ index, text: source.cells[index]?.text ?? '' }))
      .filter(({ text }) => ADDS_AMOUNT.test(text));
    return [
      ...unwatched.filter(({ role }) => awaits || !['channel', 'publishBy'].includes(role)),
      ...[...(source.unread ?? []), ...charges].map(({ index, text }) => ({
        index,
        reason: `${quoted(text)} may hold an amount; if that is paid, write it alone, in a column for that extra`,
      })),
    ].map((cell) => ({ row, ...cell }));
  });
  return [...groupBy(unread, ({ index }) => index)].map(([index, cells]) => {
    const rows = cells.map(({ row }) => row);
    const what = `${columnName(columns[index])} was not read`;
    return warning('unread_column', {
      detail: `In ${rowsInWords(rows).toLowerCase()}, ${what}: ${cells[0].reason}. Mend that, or go on without it?`,
      flag: `its cell in ${what}`,
      column: columns[index].column,
      rows,
      answers: [
        { label: 'Go on without it', parameter: 'keepRows', value: rows.slice(0, 500).join() },
      ],
    });
  });
}
