// The clock and the latency, which work alike in both mocks.
import { between, InputError, readMembers, time } from './input.js';

/** @typedef {{ now: () => number, state: { clockOffset: number, latencyMs: number } }} TimedWorld */

const CENTURY_SECONDS = 100 * 365 * 86_400;

/** @param {TimedWorld} world */
export function createTimeControl(world) {
  const { state } = world;
  return {
    /**
     * Moves the clock, which runs on from there.
     * @param {{ now?: number | string, advanceSeconds?: number }} change
     */
    setClock(change) {
      const { now, advanceSeconds } = readMembers(change, {
        now: time,
        advanceSeconds: between(-CENTURY_SECONDS, CENTURY_SECONDS),
      });
      if ((now == null) === (advanceSeconds == null)) {
        throw new InputError('Give either now or advanceSeconds');
      }
      const current = world.now();
      const target = time(now ?? current + Number(advanceSeconds) * 1000, 'The new time');
      state.clockOffset += target - current;
      return { now: new Date(target).toISOString() };
    },

    /** @param {number} ms */
    setLatency(ms) {
      state.latencyMs = between(0, 600_000)(ms, 'ms');
    },
  };
}

/**
 * Answers once the latency has passed, dated by the mock's clock, unless the caller has gone.
 * @param {TimedWorld} world
 * @param {import('fastify').FastifyReply} reply
 * @param {() => void} send
 */
export function sendWhenDue(world, reply, send) {
  const sendNow = () => {
    if (reply.request.socket.destroyed) return;
    reply.raw.setHeader('date', new Date(world.now()).toUTCString());
    send();
  };
  if (world.state.latencyMs > 0) setTimeout(sendNow, world.state.latencyMs).unref();
  else sendNow();
}
