import { requireCollection } from '../../collections/collection-queries.js';
import { dealName } from '../../deals/deal-names.js';
import { standingsById } from '../../deals/standing-queries.js';
import { eventsBefore } from '../../events/event-queries.js';
import { EVENT_TYPES, describeEvent, eventEntry } from '../../events/event-types.js';
import { iso } from '../../platform/time.js';
import { shownTo } from '../../reports/audiences.js';
import { videosHeldBy } from '../../videos/member-queries.js';
import { loadVideos } from '../../videos/video-queries.js';

/** @import { EventRow, EventType } from '../../events/event-types.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { ReportRequest } from '../../reports/report.js' */

const MOST_SHOWN = 30;
const EVENTS_PER_STEP = 200;
/** So many are looked through for those that are still true. */
const MOST_LOOKED_AT = 5000;

const TYPES = /** @type {EventType[]} */ (Object.keys(EVENT_TYPES));

/**
 * Those of some events that are still true of the campaign, with each deal's present name.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {EventRow[]} events
 */
async function stillTrue(db, collectionId, events) {
  const dealIds = events.flatMap(({ deal }) => deal ?? []);
  const deals = await standingsById(db, collectionId, dealIds);
  const named = events.flatMap(({ video }) => video ?? []);
  const collection = await requireCollection(db, collectionId);
  const videos = await loadVideos(db, await videosHeldBy(db, collection, named));

  return events.flatMap((event) => {
    const deal = deals.get(event.deal ?? '');
    const video = videos.get(event.video ?? '');
    const present = deal
      ? {
          ...deal.terms,
          ...deal.outcome,
          currency: deal.currency,
          hasSettled: deal.settlement !== null,
        }
      : video && { status: video.status };
    if (!present || !eventEntry(event.type).stillTrue?.(event.data, present)) return [];
    return deal ? { ...event, data: { ...event.data, creator: deal.terms.creator } } : event;
  });
}

/**
 * A client's report tells what holds now, and not how the team got there: of each kind of event
 * about a deal or a video, it has the latest, if that is still true.
 * @param {Queries} db
 * @param {ReportRequest} request
 */
async function eventsForClient(db, { id: collectionId, costs }) {
  const types = TYPES.filter(
    (type) => eventEntry(type).stillTrue && (costs || !eventEntry(type).money),
  );
  const told = new Set();
  const shown = [];
  let before;
  for (let seen = 0; seen < MOST_LOOKED_AT && shown.length <= MOST_SHOWN; seen += EVENTS_PER_STEP) {
    const events = await eventsBefore(db, { collectionId, types, before, limit: EVENTS_PER_STEP });
    const latest = events.filter(({ type, deal, video }) => {
      const subject = `${type} ${deal} ${video}`;
      return !told.has(subject) && told.add(subject);
    });
    shown.push(...(await stillTrue(db, collectionId, latest)));
    if (events.length < EVENTS_PER_STEP) break;
    before = events[events.length - 1].id;
  }
  return shown;
}

/**
 * A campaign's latest events, in words.
 * @param {Queries} db
 * @param {ReportRequest} request
 */
export async function loadEvents(db, request) {
  const forClient = request.audience !== 'team';
  const events = forClient
    ? await eventsForClient(db, request)
    : await eventsBefore(db, { collectionId: request.id, types: TYPES, limit: MOST_SHOWN + 1 });
  return {
    events: events.slice(0, MOST_SHOWN).map((event) => ({
      at: iso(event.at),
      tone: eventEntry(event.type).tone,
      text: describeEvent(
        {
          ...event,
          data: shownTo(request, 'event', event.data),
          deal: event.deal && `“${dealName({ id: event.deal })}”`,
        },
        { forClient },
      ),
    })),
    moreEvents: events.length > MOST_SHOWN,
  };
}
