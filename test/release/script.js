// What a scripted client asks of a checkout. It runs src/cli.js and the mock, talks HTTP, and knows
// nothing else of the code, so the same script serves for every release.
//
// A recorded step must keep its name and what it sends, and later steps rely on what it stored. So
// put new steps at the end of a strand, or in a new one.
import { access } from './chapters/access.js';
import { backups } from './chapters/backups.js';
import { badBodies } from './chapters/bad-bodies.js';
import { badRequests } from './chapters/bad-requests.js';
import { campaign } from './chapters/campaign.js';
import { collections } from './chapters/collections.js';
import { encodings } from './chapters/encodings.js';
import { importCommand } from './chapters/import-command.js';
import { limits } from './chapters/limits.js';
import { mock } from './chapters/mock.js';
import { operations } from './chapters/operations.js';
import { readings } from './chapters/readings.js';
import { records } from './chapters/records.js';
import { reports } from './chapters/reports.js';
import { settings } from './chapters/settings.js';
import { shares } from './chapters/shares.js';
import { sheetAnswers } from './chapters/sheet-answers.js';
import { sheets } from './chapters/sheets.js';
import { team } from './chapters/team.js';
import { usage } from './chapters/usage.js';
import { watching } from './chapters/watching.js';
import { openNotebook } from './harness/notebook.js';
import { openStage } from './harness/stage.js';

/**
 * The chapters of one strand run in order on one stage, and the first may leave its service in
 * `stage.service` for the others. Strands share nothing, and run side by side.
 */
const STRANDS = [
  { campaign, readings, reports, shares, operations, backups },
  {
    collections,
    'bad-bodies': badBodies,
    'bad-requests': badRequests,
    sheets,
    encodings,
    'import-command': importCommand,
  },
  { limits },
  { access, mock, usage },
  { settings },
  { records },
  { 'sheet-answers': sheetAnswers, team, watching },
];

/**
 * Gives `chapters`, the steps of each by its name, and `errors`, one for each strand that could not
 * be played to its end. `upgrades` has what to add to some steps, by chapter and label.
 */
export async function play(checkout, upgrades = {}) {
  const chapters = {};
  const errors = [];

  async function playStrand(strand) {
    const stage = await openStage(checkout);
    let playing;
    try {
      for (const [name, chapter] of Object.entries(strand)) {
        const notebook = openNotebook(stage, upgrades[name]);
        playing = name;
        chapters[name] = notebook.steps;
        await chapter(stage, notebook);
      }
    } catch (error) {
      const last = Object.keys(chapters[playing]).at(-1) ?? 'its start';
      errors.push(`${playing} stopped after [${last}]: ${error.stack}`);
    } finally {
      await stage.close();
    }
  }

  await Promise.all(STRANDS.map(playStrand));
  return { chapters, errors };
}
