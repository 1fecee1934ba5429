// What tests do to forms, and read from them.

/** Opens a fold by its title, unless it is open. */
export async function unfold(page, title) {
  const summary = page.locator('summary', { hasText: new RegExp(`^${title}`) });
  if (!(await summary.evaluate(({ parentElement }) => parentElement.open))) await summary.click();
}

export const chooseKind = (page, kind) =>
  page.getByRole('radio', { name: new RegExp(`^${kind}`) }).check();

export async function chooseId(page, id) {
  await unfold(page, 'Change its ID');
  await page.getByLabel('ID, for links').fill(id);
}

/** The error that a field is described by, once it has one. */
export async function faultOf(field) {
  await field.and(field.page().locator('[aria-invalid=true]')).waitFor();
  const [id] = (await field.getAttribute('aria-describedby')).split(' ');
  return field.page().locator(`#${id}`).innerText();
}

export const hasFocus = (field) => field.evaluate((one) => one === document.activeElement);
