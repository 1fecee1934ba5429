import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freshFolder } from '../../support/databases.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** A copy of the product that a test can turn into another release. */
export function copyRelease() {
  const folder = freshFolder();
  for (const name of [
    'src',
    'mock-youtube',
    'mock-instagram',
    'package.json',
    'ecosystem.config.js',
  ])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));

  /** Gives the way to undo it. */
  function edit(name, from, to) {
    const path = join(folder, name);
    const before = readFileSync(path, 'utf8');
    if (!from.test(before)) throw new Error(`${name} has no ${from}`);
    writeFileSync(path, before.replace(from, to));
    return () => writeFileSync(path, before);
  }
  // The copy has its own timings, which support/patient.js does not reach.
  edit('src/app/timings.js', /firstReadMs: .*/, 'firstReadMs: 120_000,');
  return {
    folder,
    cli: join(folder, 'src/cli.js'),
    edit,
    breakWorkers: () => edit('src/app/service.js', /$/, "throw new Error('a broken release');"),
    addMigration: (sql) =>
      edit('src/app/format.js', /(const migrations = \[.*)\]/, `$1, ${JSON.stringify(sql)}]`),
  };
}
