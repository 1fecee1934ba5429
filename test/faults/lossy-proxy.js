import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands before a database, like a network that can start to lose everything without a word. */
export async function startLossyProxy(t, databaseUrl) {
  const url = new URL(databaseUrl);
  const { hostname, port } = url;
  const links = new Set();
  let cut = false;

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ host: hostname, port, allowHalfOpen: true, noDelay: true });
    const link = { dead: cut, ends: [near, far] };
    links.add(link);
    for (const [from, to] of [link.ends, link.ends.toReversed()]) {
      from.on('data', (bytes) => link.dead || to.write(bytes));
      from.on('end', () => link.dead || to.end());
      from.on('error', () => link.dead || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => {
    server.close();
    for (const { ends } of links) for (const socket of ends) socket.destroy();
  });

  url.port = server.address().port;
  return {
    url: url.href,
    cut() {
      cut = true;
      for (const link of links) link.dead = true;
    },
    /** Only new connections work: the old ones stay silent, and neither side is told. */
    mend: () => (cut = false),
  };
}
