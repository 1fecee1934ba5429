import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until, videoIds } from '../support/api.js';

const WRITES_PER_COLLECTION = 8;
const POOL = videoIds(5000, 'w');

/** The videos of a collection after one more write, or null once it is deleted. */
function nextWrite(number, step, before) {
  const video = POOL[(number * WRITES_PER_COLLECTION + step) % POOL.length];
  const path = `/collections/written-${number}`;
  if (step === 0) return { after: [video], send: (api) => api.put(path, { videos: [video] }) };
  if (step === WRITES_PER_COLLECTION - 1 && number % 3 === 0)
    return { after: null, send: (api) => api.delete(path) };
  const send = (api) => api.post(`${path}/videos`, { videos: [video] });
  return { after: [...before, video], send };
}

/** How many videos the stats cover: null if there is no collection, undefined if they don't say. */
function totalIn({ status, body }) {
  if (status === 404) return null;
  return status === 200 && !body.stale ? body.videos.total : undefined;
}

/**
 * Streams writes, each followed by a read, and remembers what each collection must hold. Every
 * write leaves its own mark, so none is hidden by a later one. A write with no acknowledgement may
 * or may not be stored: its collection is then left alone, and may hold either state.
 * @param api gives the client for the next request, which may change as services come and go
 */
export function startWrites(t, api, { lanes = 4, pauseMs = 15 } = {}) {
  const allowed = [];
  const tally = { acknowledged: 0, failures: [], outdated: [] };
  let running = true;

  async function attempt(what, send) {
    const reply = await send(api()).catch((error) => ({ status: error.code ?? error.message }));
    const { status, body, headers } = reply;
    if (!(status < 300 || (what === 'read' && status === 404)))
      tally.failures.push({ what, status, code: body?.code, retryAfter: headers?.['retry-after'] });
    return reply;
  }

  async function fillOne() {
    const number = allowed.push([null]) - 1;
    for (let step = 0; running && step < WRITES_PER_COLLECTION; step++) {
      const { after, send } = nextWrite(number, step, allowed[number][0]);
      allowed[number].push(after);
      if (!((await attempt('write', send)).status < 300)) return sleep(200);
      allowed[number] = [after];
      tally.acknowledged++;
      const path = `/collections/written-${number}/stats`;
      const total = totalIn(await attempt('read', (client) => client.get(path)));
      if (total !== undefined && total !== (after?.length ?? null))
        tally.outdated.push({ path, total, after });
      await sleep(pauseMs);
    }
  }

  const done = Array.from({ length: lanes }, async () => {
    while (running) await fillOne();
  });
  async function stop() {
    running = false;
    await Promise.all(done);
  }
  t.teardown(stop);

  return {
    tally,
    stop,

    /** Waits for further acknowledgements. */
    more(count) {
      const target = tally.acknowledged + count;
      return until(() => tally.acknowledged >= target, `${count} more acknowledged writes`);
    },

    /** Stops, and compares every collection and its stats with what was acknowledged. */
    async check(reader = api()) {
      await stop();
      const lost = [];
      for (const [number, states] of allowed.entries()) {
        const path = `/collections/written-${number}`;
        const { status, body } = await reader.get(path);
        const found = status === 404 ? null : (body.videos ?? body);
        if (!states.some((state) => isDeepStrictEqual(state, found)))
          lost.push({ path, found, states });
        const total = totalIn(await reader.get(`${path}/stats`));
        if (total !== undefined && total !== (found?.length ?? null))
          tally.outdated.push({ path, total, found });
      }
      t.same(lost, [], `all ${tally.acknowledged} acknowledged writes are there`);
      t.same(tally.outdated, [], 'no stats from before an acknowledged write passed as fresh');
    },
  };
}
