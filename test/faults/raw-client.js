import { once } from 'node:events';
import { connect } from 'node:net';

/** A connection whose bytes the test sends itself. */
export async function rawClient(t, url) {
  const { hostname, port } = new URL(url);
  const socket = connect(port, hostname);
  t.teardown(() => socket.destroy());
  let received = '';
  socket.on('data', (chunk) => (received += chunk)).on('error', () => {});
  const closed = new Promise((resolve) => socket.once('close', () => resolve(received)));
  await once(socket, 'connect');
  return { socket, closed, received: () => received, send: (bytes) => socket.write(bytes) };
}

/** A request's first line and headers. */
export const head = (line, ...headers) =>
  [`${line} HTTP/1.1`, 'Host: localhost', ...headers, '', ''].join('\r\n');

export const statusesIn = (text) =>
  Array.from(text.matchAll(/HTTP\/1\.1 (\d{3}) /g), ([, status]) => Number(status));
