import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import root from 'tap';
import { startSimulation } from '../../support/simulation.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];

const executablePath = [
  process.env.CHROMIUM,
  ...NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))),
].find((path) => path && existsSync(path));

export const needsChromium = {
  skip: executablePath ? false : 'Chromium is not on PATH, and CHROMIUM does not name it',
};

let browser;

/**
 * A page in a profile of its own, with no cookies. It gathers what its console complains of.
 */
export async function openPage(t, baseURL, options) {
  if (!browser) {
    browser = chromium.launch({ executablePath, args: FLAGS });
    root.teardown(async () => (await browser).close());
  }
  const context = await (await browser).newContext({ baseURL, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'dialog',
    (dialog) => errors.push(`A script ran: ${dialog.message()}`) && dialog.dismiss(),
  );
  t.teardown(() => context.close());

  return {
    page,
    /** Chromium logs each refused request, so a test names the statuses that it provoked. */
    assertQuiet: (...statuses) =>
      t.same(
        errors.filter((text) => !statuses.some((status) => text.includes(`status of ${status}`))),
        [],
        'the console has no errors',
      ),
    async assertAccessible() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run());
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      t.same(found, [], `axe finds nothing on "${await page.title()}"`);
    },
  };
}

/** The text of a headline figure. */
export const figure = (page, name) =>
  page.locator(`.figures > div:has(dt:text-matches("^${name}.?[*]?$")) dd`).first().innerText();

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const follow = (page, name) => page.getByRole('link', { name, exact: true }).first().click();

/** The next write to this path is stored, but its reply never reaches the page. */
export function loseNextReply(page, path) {
  let lost = false;
  return page.route(
    ({ pathname }) => pathname.startsWith(path),
    async (route) => {
      if (lost || route.request().method() === 'GET') return route.fallback();
      lost = true;
      await route.fetch();
      await route.abort();
    },
  );
}

export async function pressInVain(page, path, button) {
  await loseNextReply(page, path);
  await press(page, button);
  await page.getByText('The service did not answer').waitFor();
}

export const sheet = (name) =>
  fileURLToPath(new URL(`../../fixtures/sheets/${name}`, import.meta.url));

/** A simulated service, perhaps with the collection `a`, and a page on it. */
export async function startEditing(t, collection) {
  const simulation = await startSimulation(t);
  if (collection) await simulation.api.put('/collections/a', collection);
  const stored = async (id = 'a') => (await simulation.api.get(`/collections/${id}`)).body;
  const opened = await openPage(t, simulation.url);
  const saveWith = async (button, id = 'a') => {
    await press(opened.page, button);
    await opened.page.waitForURL(new RegExp(`/campaigns/${id}(/deals|/posts)?$`));
  };
  return { ...simulation, ...opened, stored, saveWith };
}
