import { existsSync, readFileSync, readdirSync } from 'node:fs';
import t from 'tap';
import { loadConfig } from '../src/app/config.js';
import { catalogue } from '../src/platform/problems.js';
import { startSimulation } from './support/simulation.js';

const root = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const pages = readdirSync(new URL('docs', root))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

t.test('the errors page lists the catalogue', async (t) => {
  const listed = [...read('docs/errors.md').matchAll(/^\| (\d{3}) +\|(.*)/gm)].flatMap(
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

t.test('the README lists every page, and no link is dead', async (t) => {
  t.strictSame(
    pages.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  );
  for (const page of ['README.md', ...pages]) {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map((match) => match[1]);
    t.strictSame(
      targets.filter((target) => !existsSync(new URL(target, new URL(page, root)))),
      [],
      page,
    );
  }
});

t.test('every file that the manual names exists', async (t) => {
  for (const page of ['README.md', ...pages]) {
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

t.test('the README’s deal goes from booked to paid', async (t) => {
  const { api } = await startSimulation(t);
  const story = read('README.md').split('## From booked to paid')[1].split('\n## ')[0];
  const calls = [
    ...story.matchAll(/^curl (?:-X(\w+) )?localhost:8080(\S+)(?: -d '([^']+)')?(?: +# (.*))?/gm),
  ];
  t.equal(calls.length, 6);
  for (const [, method, path, body, promised] of calls) {
    const reply = await api[method?.toLowerCase() ?? (body ? 'post' : 'get')](path, body);
    t.ok(reply.status < 300, path);
    if (promised) t.hasStrict(reply.body.items[0], JSON.parse(`{${promised}}`));
  }
});
