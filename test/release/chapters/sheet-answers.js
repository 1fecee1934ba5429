import { A, B, C, csv, link } from '../harness/samples.js';
import { DAY } from '../harness/stage.js';

const PATH = '/collections/answered';

/** A sheet's warnings, their answers, and what is remembered of them. */
export async function sheetAnswers(stage, { watch }) {
  const see = watch(await stage.serve({ DATABASE_URL: 'answers.db' }));
  const heading = 'Creator,Video link,Fee,Mystery,Status';
  const rows = [
    `Ada Example,${link(A)},$1000,250,Live`,
    `Bo Sample,${link(B)},$2000,300,Simmering`,
  ];
  const sheet = csv(heading, ...rows);

  await see('refused', `PUT ${PATH}?strict=true`, sheet);
  await see('stored with warnings', `PUT ${PATH}?strict=false`, sheet);
  await see('answered', `PUT ${PATH}?strict=true&ignoreColumns=D&keepStatuses=Simmering`, sheet);
  await see('remembered', `PUT ${PATH}?strict=true`, sheet);
  await see('added by hand', `PUT ${PATH}/deals/cy`, { creator: 'Cy Placeholder', fee: 5 });
  await see('it would go', `PUT ${PATH}?strict=true`, sheet);
  await see('it is kept', `PUT ${PATH}?strict=true&keepDeals=cy`, sheet);
  await see('a row left out', `PUT ${PATH}?skipRows=3&dryRun=true`, sheet);

  const booked = '/collections/booked';
  const twoDeals = (first, second) =>
    csv('Creator,Video link,Fee', `Di Invented,TBD,${first}`, `Di Invented,${link(C)},${second}`);
  await see('two of one creator', `PUT ${booked}`, {
    deals: [100, 200].map((fee) => ({ creator: 'Di Invented', fee })),
  });
  await see('either could be either', `PUT ${booked}`, twoDeals(150, 250));
  await see('matched', `PUT ${booked}?match=2:di-invented-2,3:di-invented`, twoDeals(150, 250));

  const day = (back) => new Date(stage.now() - back * DAY).toISOString().slice(0, 10);
  const gains = csv('Video,Date,Views', `${A},${day(4)},900`, `${A},${day(3)},200`);
  await see('daily gains', 'POST /readings?series=gained&strict=false&dryRun=true', gains);
}
