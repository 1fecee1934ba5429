import t from 'tap';
import { pastedCounts } from '../../src/dashboard/typed/pasted-counts.js';
import { typedVideos } from '../../src/dashboard/typed/values.js';

const LINK = 'https://www.tiktok.com/@ada/video/7691667953079943891';
const video = 'tiktok:7691667953079943891';

t.test('counts are read however their cells are set apart', async (t) => {
  for (const text of [
    `${LINK} 48200 3100`,
    `${LINK}, 48200, 3100`,
    `${LINK},48200,3100`,
    `${LINK};48200;3100`,
    `Ada\t${LINK}\t48200\t3100\t\r\n`,
    `Link\tLikes\tShares\tViews\n${LINK}\t3100\t7\t48200`,
    `Ada Example,${LINK},48200,3100`,
    `Post link;Video views;Likes\n${LINK};48200;3100`,
    `Post link, likes, views\n${LINK}, 3100, 48200`,
    `link likes views\n${LINK} 3100 48200`,
    `Here are the views\n${LINK} 48200 3100`,
    `link,likes,views\n${LINK},3100,48200`,
  ])
    t.strictSame(pastedCounts(text), [{ video, views: '48200', likes: '3100' }], text);
  t.strictSame(pastedCounts(`${LINK} 48,200`), [{ video, views: '48,200' }]);
});

t.test('a line that could be read in two ways is refused', async (t) => {
  for (const text of [
    `${LINK} 48 200`,
    `${LINK},48,200`,
    `${LINK} 1 2 3 4`,
    `Views\tLikes\n${LINK}\t5\t1`,
  ])
    t.throws(() => pastedCounts(text), /give the link, then views/, text);
  for (const headings of ['Link\tPlays\tLikes', 'Link\tEst. views\tViews'])
    t.throws(() => pastedCounts(`${headings}\n${LINK}\t5\t1`), /must say Views/);
  t.throws(() => pastedCounts('48200'), /has no link/);
});

t.test('each link of a message that cannot be used is listed', async (t) => {
  const story = 'https://www.instagram.com/stories/ada/3990000000000000001/';
  for (const gap of [' and the story ', '\nand the story '])
    t.match(typedVideos(`Hi! Here is ${LINK}${gap}${story} ok`), {
      videos: [video],
      unused: [/Story/],
    });
  const { unused } = typedVideos(
    `Hi! ${LINK} and me https://www.instagram.com/ada/ or https://shop.example/a`,
  );
  t.match(unused, [/profile/, /shop\.example/]);
});
