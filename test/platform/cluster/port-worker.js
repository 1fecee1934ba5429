// A worker that only listens, once the test has been told its port and has answered.
import { createServer } from 'node:net';

let address;
process.on('message', ({ type, config }) => {
  if (type === 'drain') process.exit(0);
  if (type === 'start') {
    address = { host: config.host, port: config.port };
    process.send({ type: 'port', port: config.port });
    return;
  }
  createServer()
    .on('error', ({ code }) => process.send({ type: 'failed', cause: code }, () => process.exit(1)))
    .listen(address, () => process.send({ type: 'listening' }));
});
process.send({ type: 'hello', version: 'test' });
