import { existsSync, readdirSync } from 'node:fs';
import t from 'tap';
import { loadConfig } from '../src/app/config.js';
import { catalogue } from '../src/platform/problems.js';
import { pages, proseOf, read, root } from './manual/pages.js';

t.test('the errors page lists the catalogue', async (t) => {
  const listed = [...read('docs/errors.md').matchAll(/^\| (\d{3}) +\|([^|]*)/gm)].flatMap(
    ([, status, codes]) =>
      Array.from(codes.matchAll(/`(\w+)`/g), ([, code]) => [code, Number(status)]),
  );
  t.strictSame(
    Object.fromEntries(listed),
    Object.fromEntries(Object.entries(catalogue).map(([code, [status]]) => [code, status])),
  );
});

t.test('the settings page names every setting that is read', async (t) => {
  const names = new Set();
  loadConfig(new Proxy({}, { get: (_, name) => void names.add(name.toUpperCase()) }));
  t.ok(names.has('PORT'));
  t.strictSame(
    [...names].filter((name) => !read('docs/settings.md').includes(`\`${name}\``)),
    [],
  );
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (markdown) =>
  Array.from(proseOf(markdown).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

/** @param {URL} link to a file, and perhaps to one of its headings */
const isDead = (link) =>
  !existsSync(link) || (link.hash !== '' && !anchorsOf(read(link)).includes(link.hash.slice(1)));

t.test('the README lists every page', async (t) => {
  t.strictSame(
    pages.filter((page) => page !== 'README.md' && !read('README.md').includes(`(${page})`)),
    [],
  );
});

t.test('every link leads to a file, and to a heading that it has', async (t) => {
  for (const page of [...pages, 'CHANGELOG.md']) {
    const links = [...proseOf(read(page)).matchAll(/\]\((?!https?:)([^)]+)/g)];
    t.strictSame(
      links.map(([, link]) => link).filter((link) => isDead(new URL(link, new URL(page, root)))),
      [],
      page,
    );
  }
});

t.test('every page and heading that the code names exists', async (t) => {
  const links = readdirSync(new URL('src', root), { recursive: true })
    .filter((name) => /\.(js|eta)$/.test(name))
    .flatMap((name) => read(`src/${name}`).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
  t.ok(links.includes('docs/settings.md'));
  t.strictSame(
    links.filter((link) => isDead(new URL(link, root))),
    [],
  );
});

t.test('every file that the manual names exists', async (t) => {
  for (const page of pages) {
    const paths = [...read(page).matchAll(/`((?:src|test|bench)\/[\w./-]*)`/g)].map(
      (match) => match[1],
    );
    t.strictSame(
      paths.filter((path) => !existsSync(new URL(path, root))),
      [],
      page,
    );
  }
});
