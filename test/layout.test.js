import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ESLint } from 'eslint';
import t from 'tap';

const root = new URL('../', import.meta.url);
const eslint = new ESLint({ cwd: fileURLToPath(root) });
const read = (path) => readFileSync(new URL(path, root), 'utf8');

/** The rules that a line would break at the top of a file. */
async function brokenBy(line, filePath) {
  const [{ messages }] = await eslint.lintText(`${line}\n${read(filePath)}`, { filePath });
  return messages.map(({ ruleId }) => ruleId);
}

t.test('a folder imports only from those below it, types included', async (t) => {
  const file = 'src/videos/counts.js';
  t.same(await brokenBy("import '../platform/time.js';", file), []);
  t.same(await brokenBy("import '../deals/terms.js';", file), ['layout/order']);
  t.same(await brokenBy("void import('../deals/terms.js');", file), ['layout/order']);
  t.same(await brokenBy("/** @import { Terms } from '../deals/terms.js' */", file), [
    'layout/order',
  ]);
});

t.test('a network is reached only through the contract', async (t) => {
  const file = 'src/tracking/schedule.js';
  t.same(await brokenBy("import '../networks/links.js';", file), []);
  t.same(await brokenBy("import '../networks/tiktok/network.js';", file), [
    'no-restricted-imports',
  ]);
});

t.test('a cycle inside a folder is refused', async (t) => {
  const line = "export { afterCall } from './video.js';";
  t.same(await brokenBy(line, 'src/videos/milestones.js'), ['import-x/no-cycle']);
});

t.test('SQL stays in the query files', async (t) => {
  const line = "void 'SELECT 1';";
  t.same(await brokenBy(line, 'src/videos/video-queries.js'), []);
  t.same(await brokenBy(line, 'src/videos/video.js'), ['no-restricted-syntax']);
});

t.test('every folder of src has its place in the order and in the manual', async (t) => {
  const folders = readdirSync(new URL('src', root)).filter((name) => !name.includes('.'));
  for (const folder of folders) {
    t.match(read('eslint.config.js'), `  '${folder}',`);
    t.match(read('docs/architecture.md'), `| \`${folder}/\``);
  }
});

t.test('no line of a template is wider than 160 columns', async (t) => {
  const folder = 'src/dashboard/templates';
  const isWide = (name) => /.{161}/u.test(read(`${folder}/${name}`));
  t.same(readdirSync(new URL(folder, root)).filter(isWide), []);
});
