// Whether a row's deal is booked or only proposed, and which links are samples of a creator's work.
import { accepts, memorised, recalled } from '../answers.js';
import { isTicked } from '../cells/term-cells.js';
import { indexesOf } from '../mapping/columns.js';
import { accepting, warning } from '../questions.js';
import { statusKey } from '../row-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Unused } from './fields.js' */
/** @import { Line } from './rows.js' */
/** @import { Statuses } from './statuses.js' */

/** @typedef {'proposed' | 'booked' | undefined} Stage undefined where a row does not say */

/**
 * @param {ColumnReport[]} columns
 * @param {Statuses} statuses
 * @returns {(row: Row) => Stage}
 */
export function stageReader(columns, { meaningOf, hasProposals }) {
  const [status] = indexesOf(columns, 'status');
  const [mark] = indexesOf(columns, 'proposed');
  return ({ cells }) => {
    if (isTicked(cells[mark]?.text ?? '')) return 'proposed';
    const meaning = meaningOf(statusKey(cells[status]));
    if (meaning === 'proposed') return 'proposed';
    // Where statuses tell the proposed rows, a blank mark says nothing.
    const isUnmarked = mark !== undefined && (!hasProposals || Boolean(cells[mark]?.text));
    return meaning === 'active' || isUnmarked ? 'booked' : undefined;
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
 * By video, whether it has been said to be a sample even once its row is booked. It is null where only
 * its deal was proposed, so that a row with no status is asked about that deal instead.
 * @typedef {Map<string, boolean | null>} Samples
 */

/** @type {(row: number, video: string) => Unused} */
export const sampleIn = (row, video) => ({
  row,
  reason: `video ${video} is taken as a sample, and not counted`,
});

/**
 * The samples to remember, with the links of some deals that stayed proposed.
 * @param {Choices} remember
 * @param {Set<string>} videos
 */
export function withSamples(remember, videos) {
  /** @type {Samples} */
  const samples = new Map(recalled(remember, 'samples'));
  for (const video of videos) if (!samples.has(video)) samples.set(video, null);
  return memorised(samples);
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
  /** @type {Samples} */
  const before = new Map(recalled(remembered, 'samples'));
  /** @type {Samples} those that the sheet has now */
  const after = new Map();

  /** @type {(video: string, line: Line) => boolean} */
  function isSample(video, { row, stage }) {
    if (stage === 'proposed') {
      if (!booked.has(video)) after.set(video, false);
      return true;
    }
    if (!before.has(video) || known.has(video) || accepts(choices, 'counts_video', video))
      return false;
    if (before.get(video) === null && !stage) {
      after.set(video, null);
      return false;
    }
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
      unused.push(sampleIn(line.row, video));
    if (line.videos.length > 0) continue;
    line.isToCome = true;
    delete line.values.startsAt;
    delete line.values.makeGoods;
  }
  // A row that is absent for a while may come back with its sample.
  const absent = [...before].filter(([video]) => !after.has(video) && !booked.has(video));
  remember.samples = memorised([...absent, ...after]);
}
