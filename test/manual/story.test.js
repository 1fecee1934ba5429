// The test of the manual's examples must fail when a page is wrong.
import t from 'tap';
import { follow, hasExamples } from './story.js';

const fenced = (language) => (text) => `\`\`\`${language}\n${text}\n\`\`\`\n\n`;
const [sh, json, text, csv] = ['sh', 'json', 'text', 'csv'].map(fenced);

const CREATE = `curl -XPUT localhost:8080/collections/a -d '{ "name": "A", "videos": ["1FEFpk-uIYo"] }'`;
const MISSING = 'curl localhost:8080/collections/missing';

t.test('a page that is right passes, with its files, variables and refusals', async (t) => {
  const page = [
    `Save this as \`a.csv\`:\n\n${csv('Video\nhttps://youtu.be/1FEFpk-uIYo')}`,
    sh('id=a\ncurl -T a.csv localhost:8080/collections/$id'),
    '<!-- 2 days pass -->\n\n',
    sh('curl localhost:8080/collections/$id/stats | cat'),
    `The reply includes:\n\n${json('{ "asOf": "2027-01-06T12:00:00.000Z" }')}`,
    sh(MISSING) + json('{ "status": 404 }'),
    sh('npx influencer-stats report missing --url http://localhost:8080') +
      text('influencer-stats: There is no'),
  ];
  t.equal(await follow(t, page.join('')), null);
});

const FAILED = /^line 1: a command failed/;
const DIFFERS = /^line 1: the page shows other output/;

for (const [mistake, page, fault] of [
  ['a command that fails', sh(`ls missing\n${CREATE}`), FAILED],
  ['a refusal that is not shown', sh(MISSING), FAILED],
  ['a refusal inside a pipe', sh(`id=$(${MISSING} | cat)`), FAILED],
  ['a refusal before the one shown', sh(`${MISSING}\n${MISSING}`) + json('{"status":404}'), FAILED],
  ['another refusal than the one shown', sh(MISSING) + json('{ "status": 409 }'), DIFFERS],
  [
    'a database in another folder',
    sh('DATABASE_URL=~/a.db influencer-stats admin A'),
    /own service/,
  ],
  ['a program that is not allowed', sh('uname'), /uname: command not found/],
  ['a wrong value', sh(CREATE) + json('{ "name": "B" }'), DIFFERS],
  ['a list that is not empty', sh(CREATE) + json('{ "videos": [] }'), DIFFERS],
  ['the output of an earlier command', sh('echo one\necho two') + text('one'), DIFFERS],
  ['lines in the wrong order', sh('printf "one\\ntwo"') + text('two\none'), DIFFERS],
]) {
  t.test(`a page fails with ${mistake}`, async (t) => t.match(await follow(t, page), fault));
}

t.test('a block is left out for its commands, and not for words in its data', async (t) => {
  t.notOk(hasExamples(sh('PORT=9000 npm start')));
  t.notOk(hasExamples(sh('echo "$key" | npx influencer-stats setup')));
  t.ok(hasExamples(sh(`curl localhost:8080/collections/a -d '{ "name": "npm start" }'`)));
});
