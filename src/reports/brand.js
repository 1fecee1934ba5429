// The team's name and logo, which head a client's report.
import { readText, smallJson } from '../platform/http/json-body.js';
import { closed, described, orNull, record, text } from '../platform/http/schemas.js';

/** @import { Faults } from '../platform/http/json-body.js' */

/** @typedef {{ name: string | null, logo: string | null }} Brand the logo is a data URL */

export const LONGEST_NAME = 100;
export const LARGEST_LOGO = 300_000;

/**
 * How each kind of image begins. In an `img`, an SVG can run no script and load nothing.
 * @type {Record<string, RegExp>}
 */
const IMAGES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/svg+xml': /^(?:\xef\xbb\xbf)?\s*(?=<)(?!<!doctype html|<html).*?<svg[\s>]/is,
};

export const LOGO_TYPES = Object.keys(IMAGES);

/**
 * The type is taken from the bytes, since browsers name it by the file's ending.
 * @type {(url: string, faults: Faults) => string | null}
 */
function readLogo(url, faults) {
  const [, base64] = /^data:[^,]*;base64,([\w+/=\s-]*)$/.exec(url) ?? [];
  const bytes = Buffer.from(base64 ?? '', 'base64');
  const start = bytes.toString('latin1');
  const type = LOGO_TYPES.find((name) => IMAGES[name].test(start));
  const fault =
    base64 === undefined
      ? 'logo must be a data URL, such as data:image/png;base64,…'
      : !type
        ? 'logo must be a PNG, JPEG, GIF, WebP or SVG image'
        : bytes.length > LARGEST_LOGO && `logo must be at most ${LARGEST_LOGO / 1000} kB`;
  if (fault) faults.add('/logo', undefined, fault);
  return fault ? null : `data:${type};base64,${bytes.toString('base64')}`;
}

const fields = {
  name: described(orNull(text), `At most ${LONGEST_NAME} characters`),
  logo: described(
    orNull(text),
    `A data URL of a PNG, JPEG, GIF, WebP or SVG image of at most ${LARGEST_LOGO / 1000} kB`,
  ),
};

export const brandSchema = record('Brand', fields);

export const brandPatch = smallJson(
  { title: 'BrandInput', ...closed(fields), examples: [{ name: 'An invented agency' }] },
  'A name and a logo are',
  /** @type {(body: Partial<Brand>, faults: Faults) => Partial<Brand>} */
  ({ name, logo }, faults) => ({
    ...(name !== undefined && { name: readText('name', name, faults, LONGEST_NAME) }),
    ...(logo !== undefined && { logo: logo === null ? null : readLogo(logo, faults) }),
  }),
  { most: 2 * LARGEST_LOGO },
);
