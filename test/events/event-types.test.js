import { readFileSync } from 'node:fs';
import t from 'tap';
import { EVENT_TYPES, describeEvent } from '../../src/events/event-types.js';

const event = { video: null, deal: 'ada', data: {} };

t.test('an event of no known type is an error, not a sentence about something else', async (t) => {
  t.throws(() => describeEvent({ ...event, type: 'deal.invented' }), /no entry for deal.invented/);
});

t.test('every type has its own wording, and is in the manual', async (t) => {
  const types = Object.keys(EVENT_TYPES);
  t.equal(new Set(types.map((type) => describeEvent({ ...event, type }))).size, types.length);
  const manual = readFileSync(new URL('../../docs/webhooks.md', import.meta.url), 'utf8');
  for (const type of types) t.match(manual, `\`${type}\``);
});
