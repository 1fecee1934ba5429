import { attempt, call } from './api.js';
import { byId } from './dom.js';

const form = /** @type {HTMLFormElement} */ (byId('branding'));
const field = (/** @type {string} */ name) =>
  /** @type {HTMLInputElement | null} */ (form.elements.namedItem(name));

/** @type {(file: File) => Promise<unknown>} */
function dataUrlOf(file) {
  const largest = Number(form.dataset.largest);
  if (file.size > largest) {
    throw new Error(
      `This image has ${Math.ceil(file.size / 1000)} kB, and a logo can have ${largest / 1000}. Save it smaller: it is shown 48 pixels high.`,
    );
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Only what was changed is sent, so that a page left open undoes nobody's work. */
async function save() {
  const name = field('name');
  const file = field('logo')?.files?.[0];
  const json = {
    name: name?.value === name?.defaultValue ? undefined : name?.value,
    logo: file ? await dataUrlOf(file) : field('withoutLogo')?.checked ? null : undefined,
  };
  await call('/brand', { method: 'PATCH', json });
  location.replace(location.pathname);
  return 'leaving';
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  if (!form.ariaBusy) void attempt(form, save);
});
