// Pins a release: node test/release/record.js <a checkout of it, with its packages installed>
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { brokenSteps } from './compare.js';
import { play } from './script.js';

const RELEASES = fileURLToPath(new URL('../fixtures/releases', import.meta.url));

function fail(lines) {
  console.error(lines.join('\n'));
  process.exit(1);
}

const [checkout, ...rest] = process.argv.slice(2).map((path) => resolve(path));
if (!checkout || rest.length > 0 || !existsSync(join(checkout, 'src/cli.js')))
  fail(['Usage: node test/release/record.js <a checkout of the release>']);

// A release is named by its commit.
const version = String(execFileSync('git', ['rev-parse', 'HEAD'], { cwd: checkout })).slice(0, 7);
const folder = join(RELEASES, version);
const fileOf = (name) => join(folder, `${name}.json`);
const { chapters, errors } = await play(checkout);
if (errors.length > 0) fail(errors);

// Recording again may add steps, but must not turn a broken promise into the new truth.
const broken = Object.entries(chapters).flatMap(([name, steps]) =>
  existsSync(fileOf(name)) ? brokenSteps(JSON.parse(readFileSync(fileOf(name))), steps) : [],
);
if (broken.length > 0)
  fail([...broken, `${version} is already recorded with other answers. Nothing was written.`]);

mkdirSync(folder, { recursive: true });
for (const [name, steps] of Object.entries(chapters)) {
  const filepath = fileOf(name);
  const style = { ...(await resolveConfig(filepath)), filepath };
  writeFileSync(filepath, await format(JSON.stringify(steps), style));
}
const count = Object.values(chapters).flatMap(Object.keys).length;
console.log(`Recorded ${count} steps in ${folder}.`);
