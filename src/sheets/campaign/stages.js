// Whether a row's deal is booked or only proposed, and which links are samples of a creator's work.
import { accepts, memorised, recalled } from '../answers.js';
import { isTicked } from '../cells/term-cells.js';
import { indexesOf } from '../mapping/columns.js';
import { accepting, warning } from '../questions.js';
import { statusKey, statusMeaning } from '../row-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Unused } from './fields.js' */
/** @import { StatusAnswers } from './row-answers.js' */
/** @import { Line } from './rows.js' */

/** @typedef {'proposed' | 'booked' | undefined} Stage undefined where a row does not say */

/**
 * @param {ColumnReport[]} columns
 * @param {StatusAnswers} answers
 * @returns {(row: Row) => Stage}
 */
export function stageReader(columns, answers) {
  const [status] = indexesOf(columns, 'status');
  const [mark] = indexesOf(columns, 'proposed');
  return ({ cells }) => {
    if (isTicked(cells[mark]?.text ?? '')) return 'proposed';
    const key = statusKey(cells[status]);
    const answer = answers.get(key);
    const meaning = answer === true ? 'active' : answer || statusMeaning(key);
    if (meaning === 'proposed') return 'proposed';
    return meaning === 'active' || mark !== undefined ? 'booked' : undefined;
  };
}

/**
 * A deal is booked as soon as one of its rows is.
 * @param {Line[]} group
 * @returns {Stage}
 */
export function stageOfDeal(group) {
  if (group.some(({ stage }) => stage === 'booked')) return 'booked';
  return group.some(({ stage }) => stage === 'proposed') ? 'proposed' : undefined;
}

/**
 * Takes the samples out of the rows' videos, so that their views are not the campaign's. They are the
 * links of proposed rows, and those that a row still has from then.
 * @param {Line[]} lines are changed
 * @param {string[]} stored the campaign's videos
 * @param {Unused[]} unused is added to
 * @param {Memory} memory
 */
export function setSamplesAside(lines, stored, unused, { choices, remembered, remember, ask }) {
  const known = new Set(stored);
  const booked = new Set(
    lines.flatMap(({ stage, videos }) => (stage === 'proposed' ? [] : videos)),
  );
  /** @type {Map<string, boolean>} whether each has been said to be a sample, even once booked */
  const before = new Map(recalled(remembered, 'samples'));
  /** @type {typeof before} */
  const after = new Map();

  /** @type {(video: string, line: Line) => boolean} */
  function isSample(video, { row, stage }) {
    if (stage === 'proposed') {
      if (!booked.has(video)) after.set(video, false);
      return true;
    }
    if (!before.has(video) || known.has(video) || accepts(choices, 'counts_video', video))
      return false;
    const isAnswered = before.get(video) || accepts(choices, 'sample_video', video);
    after.set(video, isAnswered);
    if (isAnswered) return true;
    ask(
      warning('sample_video', {
        detail: `Row ${row} still has video ${video}, which it had while it was only proposed, so that is left out as a sample. Is it the video that is paid for?`,
        flag: `its video ${video} was left out as a sample`,
        rows: [row],
        answers: [
          accepting('No, it is a sample', `sample_video:${video}`),
          accepting('Yes, count it', `counts_video:${video}`),
        ],
      }),
    );
    return true;
  }

  for (const line of lines) {
    const samples = line.videos.filter((video) => isSample(video, line));
    if (samples.length === 0) continue;
    line.videos = line.videos.filter((video) => !samples.includes(video));
    line.formerVideos = samples.filter((video) => known.has(video) && !booked.has(video));
    for (const video of samples.filter((one) => !known.has(one)))
      unused.push({
        row: line.row,
        reason: `video ${video} is taken as a sample, and not counted`,
      });
    if (line.videos.length > 0) continue;
    line.isToCome = true;
    delete line.values.startsAt;
    delete line.values.makeGoods;
  }
  remember.samples = memorised(after);
}
