import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { version } from '../../src/platform/version.js';
import { freshFolder } from '../support/databases.js';

const root = fileURLToPath(new URL('../../', import.meta.url));
const read = (...path) => readFileSync(join(...path), 'utf8');

t.test('a checkout by Git for Windows has the same bytes as any other', async (t) => {
  const [cwd, checkout] = [freshFolder(), freshFolder()];
  const paths = [
    'src/cli.js',
    '.ci/run',
    'Dockerfile',
    'test/fixtures/sheets/misread/exponent.csv',
  ];
  for (const path of ['.gitattributes', ...paths]) cpSync(join(root, path), join(cwd, path));
  const git = (...args) => execFileSync('git', ['-c', 'core.autocrlf=true', ...args], { cwd });
  git('init', '--quiet');
  git('add', '.');
  git('checkout-index', '--all', `--prefix=${checkout}/`);
  for (const path of paths) t.equal(read(checkout, path), read(root, path), path);
});

t.test('the image’s command runs a cli.js that has Windows line ends and no mode', async (t) => {
  const image = freshFolder();
  const installed = join(image, 'opt/influencer-stats');
  for (const path of ['src', 'package.json'])
    cpSync(join(root, path), join(installed, path), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(installed, 'node_modules'));
  writeFileSync(join(installed, 'src/cli.js'), read(root, 'src/cli.js').replaceAll('\n', '\r\n'));
  chmodSync(join(installed, 'src/cli.js'), 0o644);
  mkdirSync(join(image, 'usr/local/bin'), { recursive: true });

  // The Dockerfile's own step, up to the making of the volume, with its paths inside this folder.
  const [, step] = /^RUN (printf.*?)&& install/ms.exec(read(root, 'Dockerfile'));
  execFileSync('sh', ['-c', step.replace(/\/(opt|usr)\//g, `${image}/$1/`)]);
  const command = join(image, 'usr/local/bin/influencer-stats');
  t.equal(execFileSync(command, ['--version'], { encoding: 'utf8' }), `${version}\n`);
});
