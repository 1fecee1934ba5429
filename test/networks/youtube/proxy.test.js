import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import t from 'tap';
import { startMock } from '../../../mock-youtube/server.js';
import { OperatorError } from '../../../src/platform/problems.js';
import { createYouTubeClient } from '../../../src/networks/youtube/client.js';

// Loopback is never proxied, so the mock needs another name. No lookup leaves this process.
const { lookup } = dns;
dns.lookup = (_name, options, done) => lookup('127.0.0.1', options, done);

const mock = await startMock();
t.teardown(mock.close);
const { port } = new URL(mock.url);
const HOST = `youtube.invalid:${port}`;

function tunnelToMock(socket) {
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
}

async function startProxy(t, onTunnel = tunnelToMock) {
  const tunnels = [];
  const server = createServer().on('connect', (request, socket) => {
    tunnels.push(request);
    onTunnel(socket.on('error', () => {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => {
    server.close();
    for (const { socket } of tunnels) socket.destroy();
  });
  return { address: `127.0.0.1:${server.address().port}`, tunnels };
}

async function outcome(origin, proxy, options) {
  const uri = `${origin}/youtube/v3`;
  const client = createYouTubeClient({ uri, key: 'test-key', proxy, ...options });
  const result = await client.fetch('videos', ['video-00001']).catch((error) => error);
  await client.close();
  return result;
}

t.test('a call goes through the proxy, which gets its own credentials', async (t) => {
  const { address, tunnels } = await startProxy(t);
  t.equal((await outcome(`http://${HOST}`, { httpProxy: `http://me:pw@${address}` })).size, 1);
  t.equal(tunnels[0].url, HOST);
  t.equal(tunnels[0].headers['proxy-authorization'], `Basic ${btoa('me:pw')}`);
});

t.test('https uses httpsProxy, as a bare host:port too, and keeps the key from it', async (t) => {
  const { address, tunnels } = await startProxy(t, (socket) => {
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const error = await outcome('https://youtube.invalid', { httpsProxy: address });
  t.match(error, { kind: 'network', message: /403.*HTTPS_PROXY/ });
  t.equal(tunnels[0].url, 'youtube.invalid:443');
  t.notMatch(tunnels[0].rawHeaders.join(), 'test-key');
});

t.test('loopback, noProxy hosts and the other scheme go direct', async (t) => {
  const { address, tunnels } = await startProxy(t);
  for (const [origin, proxy] of [
    [mock.url, { httpProxy: address }],
    [`http://localhost:${port}`, { httpProxy: address }],
    [`http://${HOST}`, { httpProxy: address, noProxy: 'other.invalid,youtube.invalid' }],
    [`http://${HOST}`, { httpsProxy: address }],
  ]) {
    t.equal((await outcome(origin, proxy)).size, 1);
  }
  t.equal(tunnels.length, 0);
});

t.test('a silent proxy meets the deadline', async (t) => {
  const { address } = await startProxy(t, () => {});
  const error = await outcome(`http://${HOST}`, { httpProxy: address }, { deadlineMs: 100 });
  t.equal(error.kind, 'timeout');
});

t.test('a proxy that hangs up is tried once', async (t) => {
  const { address, tunnels } = await startProxy(t, (socket) => socket.end());
  t.equal((await outcome(`http://${HOST}`, { httpProxy: address })).kind, 'network');
  t.equal(tunnels.length, 1);
});

t.test('a malformed proxy address is named without its password', async (t) => {
  const error = await outcome('https://youtube.invalid', {
    httpsProxy: 'http://me:hunter2@no host',
  }).catch((error) => error);
  t.type(error, OperatorError);
  t.match(error.message, 'HTTPS_PROXY');
  t.notMatch(error.message, 'hunter2');
});
