import t from 'tap';
import { inPlainWords } from '../../../src/platform/telemetry/plain-log.js';

const plain = (entry) => inPlainWords(`${JSON.stringify(entry)}\n`);

t.test('a line keeps its message, its weight and its stack', async (t) => {
  t.equal(plain({ level: 30, pid: 1, msg: 'Stopped.' }), 'Stopped.\n');
  t.equal(plain({ level: 40, msg: 'Late.' }), 'Warning: Late.\n');
  t.equal(
    plain({ level: 50, msg: 'It failed.', method: 'GET', route: '/a', err: { stack: 'X\n at y' } }),
    'Error: It failed.\nGET /a\nX\n at y\n',
  );
  t.equal(inPlainWords('a crash\nnull\n'), 'a crash\nnull\n');
});

t.test('a line keeps its fields, such as who made a wrong guess', async (t) => {
  t.equal(
    plain({ level: 40, time: 1, hostname: 'h', address: '::1', person: 'Ada', msg: 'Wrong.' }),
    'Warning: Wrong. (address: "::1", person: "Ada")\n',
  );
  t.equal(plain({ level: 40, method: 'videos', msg: 'No.' }), 'Warning: No. (method: "videos")\n');
});

t.test('what a line quotes cannot steer the terminal', async (t) => {
  t.equal(plain({ level: 30, msg: 'a\u001b[2Jb\u202ec' }), 'a [2Jb c\n');
});
