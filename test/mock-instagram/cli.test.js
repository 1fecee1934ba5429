import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import t from 'tap';

const CLI = fileURLToPath(new URL('../../mock-instagram/cli.js', import.meta.url));
const run = (...args) =>
  spawnSync(process.execPath, [CLI, ...args], { env: {}, encoding: 'utf8', timeout: 60_000 });

t.test('it serves with the given token, account and limit, and stops on SIGTERM', async (t) => {
  const args = [CLI, '--token', 'right', '--account-id', '17', '--calls', '3'];
  const child = spawn(process.execPath, args, { env: { MOCK_INSTAGRAM_PORT: '0' } });
  t.teardown(() => child.kill());
  const [line] = await once(createInterface(child.stdout), 'line');
  const uri = new URL(line.match(/http:\S+/)[0]);
  const errorCode = async (id, token) =>
    (await (await fetch(`${uri}/${id}?access_token=${token}`)).json()).error?.code;
  t.equal(await errorCode(17, 'wrong'), 190);
  t.equal(await errorCode(18, 'right'), 100);
  t.equal(await errorCode(17, 'right'), undefined);
  t.equal(await errorCode(17, 'right'), 4);
  t.match(run('--port', uri.port), { status: 1, stderr: /is taken.*MOCK_INSTAGRAM_PORT/ });
  child.kill('SIGTERM');
  t.strictSame(await once(child, 'exit'), [0, null]);
});

t.test('a bad option is named, and --help lists the good ones', async (t) => {
  t.match(run('--calls', 'lots'), { status: 1, stderr: /^--calls must.*"lots"\.\n$/ });
  t.match(run('--help'), { status: 0, stdout: /--account-id/ });
});
