// Follows a page of the manual from top to bottom, against a new service and its mocks.
//
// - Every `sh` block is run, but for those in CANNOT_RUN. The clock starts at START.
// - A `json` or `text` block that follows it, with at most one paragraph between, is part of what
//   its last command prints.
// - A command may fail only if it is the block's last, and the page shows the refusal.
// - A `csv` block is saved under the name that the paragraph before it gives.
// - `<!-- 30 days pass -->` moves the clock, by days or hours, while the service goes on tracking.
import { inspect } from 'node:util';
import { startMock as startInstagram } from '../../mock-instagram/server.js';
import { startMock as startYouTube } from '../../mock-youtube/server.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';
import { INSTAGRAM_TOKEN, START, startSimulation } from '../support/simulation.js';
import { blocksOf } from './pages.js';
import { openTerminal } from './terminal.js';

/** A block is left out if one of its commands begins in one of these ways. */
const CANNOT_RUN = {
  'installs software': /git clone|npm (ci|install|pack)/,
  'starts a server': /npm (start|run (demo|mock))|(npx )?influencer-stats( serve| demo| *$)/,
  'asks a person for real keys': /(npx )?influencer-stats setup/,
  'needs a process manager': /(sudo )?(docker|pm2|systemctl|journalctl) /,
  'needs a PostgreSQL server': /createdb /,
  'is a benchmark': /wrk |npm run (bench|flame)|node bench\//,
  'checks the project itself': /npm (test|run (test|lint|typecheck))|node test\//,
};

const cannotRun = (commands) =>
  Object.values(CANNOT_RUN).some(({ source }) =>
    new RegExp(`(^|&& |\\| )(\\w+=\\S* )*(${source})`, 'm').test(commands),
  );

const isExample = ({ language, text }) => language === 'sh' && !cannotRun(text);

export const hasExamples = (markdown) => blocksOf(markdown).some(isExample);

const isOutput = ({ language, before }) =>
  ['json', 'text'].includes(language) && !/\n\n|^#/.test(before);

/** Whether each of `shown` matches one of `actual`, in the same order. */
function inOrder(actual, shown, matches) {
  let found = 0;
  for (const item of actual) if (found < shown.length && matches(item, shown[found])) found += 1;
  return found === shown.length;
}

/** A page may leave out members of an object and items of a list, but `[]` is an empty list. */
function contains(actual, shown) {
  if (typeof shown !== 'object' || shown === null) return actual === shown;
  if (typeof actual !== 'object' || actual === null) return false;
  if (Array.isArray(actual) !== Array.isArray(shown)) return false;
  if (!Array.isArray(shown))
    return Object.entries(shown).every(([name, value]) => contains(actual[name], value));
  return shown.length === 0 ? actual.length === 0 : inOrder(actual, shown, contains);
}

const linesOf = (text) =>
  text
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean);

function isShownBy({ language, text }, output) {
  if (language === 'text')
    return inOrder(linesOf(output), linesOf(text), (line, shown) => line.includes(shown));
  return /^\s*[{[]/.test(output) && contains(JSON.parse(output), JSON.parse(text));
}

/** The API's refusal is shown by its status or code, and the command's by its message. */
const showsRefusal = ({ language, text }) =>
  language === 'json'
    ? JSON.parse(text).status >= 400 || 'code' in JSON.parse(text)
    : /^(influencer-stats:|HTTP\/1\.1 [45])/m.test(text);

const hasFailed = ({ exit, statuses }) => exit !== 0 || statuses.some((status) => status >= 400);

/** What is wrong with the results of one block's commands, or null. */
function faultOf(results, shown) {
  const failed = (shown && showsRefusal(shown) ? results.slice(0, -1) : results).find(hasFailed);
  if (failed) return `a command failed: ${inspect(failed)}`;
  const { output } = results.at(-1);
  if (shown && !isShownBy(shown, output)) return `the page shows other output than: ${output}`;
  return null;
}

async function startService(t) {
  let simulation = { clock: { time: START } };
  const now = () => simulation.clock.time;
  const youtube = await startYouTube({ now, dailyQuota: Infinity });
  const instagram = await startInstagram({ now });
  t.teardown(() => Promise.all([youtube.close(), instagram.close()]));
  const env = {
    YOUTUBE_URI: youtube.uri,
    INSTAGRAM_URI: instagram.uri,
    INSTAGRAM_TOKEN,
    INSTAGRAM_ACCOUNT_ID: '1',
  };
  simulation = await startSimulation(t, { env });
  const terminal = openTerminal({
    settings: { ...env, PORT: simulation.service.port, DATABASE_URL: simulation.database },
    mockPorts: { 8081: new URL(youtube.uri).port, 8082: new URL(instagram.uri).port },
  });
  async function wait(ms) {
    const end = now() + ms;
    // The last step is short, so that an upload that was found on the way has been read by the end.
    if (ms > 0) await simulation.runUntil(end - 5 * MINUTE, 12 * HOUR);
    await simulation.runUntil(end);
  }
  return { terminal, wait };
}

/** Resolves with the page's first fault, after which its story cannot go on, or with null. */
export async function follow(t, markdown) {
  const { terminal, wait } = await startService(t);
  const blocks = blocksOf(markdown);
  for (const [place, block] of blocks.entries()) {
    for (const [, count, unit] of block.before.matchAll(/<!-- (\d+) (day|hour)s? pass(?:es)? -->/g))
      await wait(count * (unit === 'day' ? DAY : HOUR));

    const fileName = /`([\w.-]+\.csv)`/.exec(block.before.split('\n\n').at(-1))?.[1];
    if (block.language === 'csv' && fileName) terminal.save(fileName, block.text);
    if (!isExample(block)) continue;

    const next = blocks[place + 1];
    const fault = faultOf(await terminal.run(block.text), next && isOutput(next) ? next : null);
    if (fault) return `line ${block.line}: ${fault}`;
    // The tracker catches up, as it would while the reader reads on.
    await wait(0);
  }
  return null;
}
