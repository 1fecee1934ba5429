import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { startMock } from '../../mock-youtube/server.js';

const CLI = fileURLToPath(new URL('../../mock-youtube/cli.js', import.meta.url));
const run = (args, env = {}) =>
  spawnSync(process.execPath, [CLI, ...args], { env, encoding: 'utf8', timeout: 60_000 });

t.test('it serves with the given key and quota, and stops on SIGTERM', async (t) => {
  const args = [CLI, '--key', 'right', '--quota', '1'];
  const child = spawn(process.execPath, args, { env: { MOCK_PORT: '0' } });
  t.teardown(() => child.kill());
  const [line] = await once(createInterface(child.stdout), 'line');
  const [uri] = line.match(/http:\/\/127\.0\.0\.1:\S+/);
  const status = async (key) => (await fetch(`${uri}/videos?part=id&id=a&key=${key}`)).status;
  t.strictSame(
    [await status('wrong'), await status('right'), await status('right')],
    [400, 200, 403],
  );
  child.kill('SIGTERM');
  t.strictSame(await once(child, 'exit'), [0, null]);
});

t.test('a taken port is one line and a failure', async (t) => {
  const mock = await startMock();
  t.teardown(mock.close);
  const { port } = new URL(mock.url);
  await t.rejects(startMock({ port: Number(port) }), { code: 'EADDRINUSE' });
  t.match(run([], { MOCK_PORT: port }), { status: 1, stderr: /^Port \d+ is taken.*\n$/ });
});

t.test('bad options are named, and --help lists the good ones', async (t) => {
  t.match(run(['--quota', 'lots']), { status: 1, stderr: /^--quota must.*"lots"\.\n$/ });
  t.match(run([], { MOCK_PORT: '70000' }), { status: 1, stderr: /MOCK_PORT must/ });
  t.match(run(['--nonsense']), { status: 1, stderr: /--nonsense/ });
  t.match(run(['--help']), { status: 0, stdout: /--quota/ });
});
