// A program written against a release keeps working: this checkout must give every answer that is
// recorded in test/fixtures/releases, and may only add to them. Where the changelog gives an
// upgrade step, the program takes it.
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { brokenSteps } from './compare.js';
import {
  ADDITIONS,
  CORRECTIONS,
  inPagesWords,
  withChannelsNames,
  withNetworks,
  withOwnAssets,
} from './corrections.js';
import { play } from './script.js';
import { UPGRADES } from './upgrades.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RELEASES = join(ROOT, 'test/fixtures/releases');

// A file that is run by itself would get tap's 30 s.
t.setTimeout(300_000);

const { chapters, errors } = await play(ROOT, UPGRADES);
t.strictSame(errors, [], 'the script runs to its end');

const versions = readdirSync(RELEASES);
t.ok(versions.length > 0, 'a release is recorded');

/** What was corrected after a later release was corrected after this one too. */
function correctionsSince(version, chapter) {
  const corrected = Object.keys(CORRECTIONS);
  const since = corrected.includes(version) ? corrected.slice(corrected.indexOf(version)) : [];
  return since.flatMap((one) => Object.entries(CORRECTIONS[one][chapter] ?? {}));
}

for (const version of versions) {
  for (const file of readdirSync(join(RELEASES, version))) {
    const name = basename(file, '.json');
    const recorded = JSON.parse(readFileSync(join(RELEASES, version, file), 'utf8'));
    const released = withChannelsNames(withNetworks(withOwnAssets(recorded)));
    for (const [step, now] of correctionsSince(version, name))
      if (step in released) released[step] = typeof now === 'function' ? now(released[step]) : now;
    const actual = { ...chapters[name] };
    for (const [step, known] of Object.entries(ADDITIONS[version]?.[name] ?? {}))
      actual[step] &&= known(actual[step]);
    t.strictSame(brokenSteps(inPagesWords(released), actual), [], `${name} is as in ${version}`);
  }
}
