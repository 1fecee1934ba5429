import { readFileSync } from 'node:fs';
import t from 'tap';
import { accountsOfTerm } from '../../src/networks/accounts.js';
import { parseVideo, videoUrl } from '../../src/networks/links.js';
import { FORMATS, NETWORKS, OTHER_NETWORKS } from '../../src/networks/networks.js';
import { factsInId } from '../../src/videos/other-posts.js';

const table = readFileSync(new URL('../fixtures/post-links.tsv', import.meta.url), 'utf8');

t.test('a link gives its post, or says how to mend it', async (t) => {
  for (const line of table.trim().split('\n').slice(1)) {
    const [link, expected] = line.split('\t');
    const parsed = parseVideo(link);
    if (expected.startsWith('! '))
      t.match(parsed, { id: undefined, reason: expected.slice(2) }, link);
    else t.same([parsed.id, parseVideo(videoUrl(expected)).id], [expected, expected], link);
  }
});

t.test('an id tells when its post was made', async (t) => {
  for (const id of ['instagram:Dd82-0TktaH', 'tiktok:7691667953079943891'])
    t.equal(factsInId(id).startedAt, Date.parse('2026-10-01T12:00:00Z'), id);
});

t.test('an Instagram account is named by its handle or its link', async (t) => {
  const { parse } = accountsOfTerm('instagram');
  for (const text of [
    'mara.bakes',
    ' @Mara.Bakes ',
    'https://www.instagram.com/mara.bakes/?igsh=x',
  ])
    t.same(parse(text), { channel: 'mara.bakes' }, text);
  for (const text of [
    'Mara Bakes',
    'a){id}',
    'https://www.instagram.com/reel/Dd82-0TktaH/',
    'https://www.tiktok.com/@mara',
  ])
    t.match(parse(text), { reason: /top of its profile/ }, text);
});

t.test('every network keeps the contract', async (t) => {
  const formats = NETWORKS.flatMap((network) => Object.keys(network.formats));
  t.same([...FORMATS.keys()], formats, 'no two share a format');
  t.notOk(FORMATS.has('other'));
  for (const { name, hosts, linkTo, formats } of NETWORKS) {
    for (const word of [name, ...Object.keys(formats)]) t.match(word, /^[a-z]+$/);
    t.not(Object.keys(formats).length, 0, `${name} has a format`);
    const { hostname } = new URL(linkTo('1'));
    const domain = hostname.split('.').slice(-2).join('.');
    const verdicts = [hostname, `not${domain}`, `${hostname}.other.example`].map((host) =>
      hosts.test(host),
    );
    t.same(verdicts, [true, false, false], `${name} owns its hosts, and no look-alike`);
  }
  for (const { name, timeOf } of OTHER_NETWORKS)
    t.type(timeOf, 'function', `${name} dates its posts`);
});
