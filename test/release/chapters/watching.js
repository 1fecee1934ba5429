import { until } from '../../support/api.js';
import { video } from '../harness/samples.js';

const WATCHED = '/collections/watched';
const CHANNEL = 'UCmock000000000000000001';
const [FOUND, SUGGESTED, UNRELATED] = ['found', 'suggested', 'unrelated'].map(video);

/** Uploads that join a deal by themselves, and those that a person places. */
export async function watching(stage, { watch }) {
  const service = await stage.serve({ DATABASE_URL: 'watching.db' });
  const see = watch(service);
  const uploads = {
    [FOUND]: 'Use the code CY20 at https://shop.example/cy',
    [SUGGESTED]: 'The code is in the first video',
    [UNRELATED]: 'Something else',
  };
  for (const [id, description] of Object.entries(uploads)) {
    stage.setClock(stage.now() + 60_000);
    stage.youtube.publish(CHANNEL, id, { description, views: 1000 });
  }

  const deal = {
    creator: 'Cy Placeholder',
    channel: CHANNEL,
    publishFrom: '2026-11-01',
    publishBy: '2026-12-01',
    mustContain: ['CY20', 'https://shop.example/cy'],
    paidPromotion: true,
    keepDays: 60,
    expectedVideos: 3,
    feePerVideo: 500,
  };
  await see('booked', `PUT ${WATCHED}`, { deals: [{ id: 'cy', ...deal }] });
  await until(async () => (await service.api.get(WATCHED)).body.videos.includes(FOUND));
  await see('its first reading', `GET ${WATCHED}/stats`);
  await see('found', `GET ${WATCHED}/deals`);
  await see('terms that do not know of it', `PUT ${WATCHED}/deals/cy`, deal);
  await see('dismissed', `DELETE ${WATCHED}/deals/cy/suggestions/${UNRELATED}`);
  await see('dismissed', `PUT ${WATCHED}/deals/cy/suggestions/${UNRELATED}`);
  await see('accepted', `PUT ${WATCHED}/deals/cy/suggestions/${SUGGESTED}`);
  await see('taken out', `DELETE ${WATCHED}/videos/${FOUND}`);
  await see('at the end', `GET ${WATCHED}`);
}
