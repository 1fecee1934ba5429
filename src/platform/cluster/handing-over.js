// A job's arguments may list buffers as `handedOver`. Those move to its thread, and are not copied.

/**
 * @param {unknown} args
 * @returns {ArrayBuffer[]}
 */
export function handedOver(args) {
  return Object(args).handedOver ?? [];
}

/**
 * Frees those buffers at once, by sending them through a closed port. An idle thread collects no garbage, and
 * would keep a large file while another thread reads the next.
 * @param {unknown} args
 */
export function freeHandedOver(args) {
  const buffers = handedOver(args).filter(({ byteLength }) => byteLength > 0);
  if (buffers.length === 0) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, buffers);
}
