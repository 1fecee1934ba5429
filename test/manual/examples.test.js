// Runs the manual's examples; story.js has the rules. PAGE=deals runs only the pages with that in their path.
import t from 'tap';
import { blocksOf, pages, read } from './pages.js';
import { follow, hasExamples } from './story.js';

const LANGUAGES = ['sh', 'json', 'text', 'csv', 'js', 'yaml', 'ini', 'nginx', 'dotenv', ''];

for (const page of pages.filter((path) => path.includes(process.env.PAGE ?? ''))) {
  t.test(`the examples of ${page} do what it says`, async (t) => {
    const markdown = read(page);
    const languages = blocksOf(markdown).map(({ language }) => language);
    t.strictSame(
      languages.filter((language) => !LANGUAGES.includes(language)),
      [],
      'no commands escape the test by being marked as another language than sh',
    );
    if (hasExamples(markdown)) t.equal(await follow(t, markdown), null);
  });
}
