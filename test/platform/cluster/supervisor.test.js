import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import t from 'tap';
import { startSupervisor } from '../../../src/platform/cluster/supervisor.js';

t.test('with PORT=0, a port that is taken before a worker listens is given up', async (t) => {
  const squatter = createServer();
  t.teardown(() => squatter.close());
  let taken;
  const join = ({ send }) => ({
    async receive({ port }) {
      taken ??= once(squatter.listen(port, '127.0.0.1'), 'listening');
      await taken;
      send({ type: 'listen' });
    },
    leave() {},
  });
  const supervisor = await startSupervisor({
    entry: fileURLToPath(new URL('./port-worker.js', import.meta.url)),
    version: 'test',
    config: { host: '127.0.0.1', port: 0, workers: 2 },
    hub: { join },
    logging: { log: pino({ level: 'silent' }), forward: (output) => output.resume() },
  });
  t.teardown(supervisor.stop);
  t.not(supervisor.port, squatter.address().port);
});
