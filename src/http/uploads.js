import { readCollection, readDeal, readReadings, readVideos } from './json-input.js';

/**
 * @typedef {object} SheetOptions
 * @property {import('../sheets/choices.js').Choices} choices
 * @property {Record<string, string> | null} [remembered]
 * @property {boolean} [skipInvalid]
 * @property {string | null} [currency]
 * @property {string} [name]
 */

/**
 * @typedef {{ bytes: Uint8Array } & ({ kind: 'collection' | 'videos' | 'readings' }
 *   | { kind: 'deal', id: string }
 *   | { kind: 'campaignSheet' | 'readingsSheet', options: SheetOptions })} Upload
 */

/**
 * Checks a request's body, and gives the input of its write command as JSON.
 * @param {Upload} upload
 */
export const readUpload = async (upload) => JSON.stringify(await interpret(upload));

/** @param {Upload} upload */
function interpret(upload) {
  const { bytes } = upload;
  switch (upload.kind) {
    case 'collection':
      return readCollection(bytes);
    case 'videos':
      return readVideos(bytes);
    case 'deal':
      return readDeal(bytes, upload.id);
    case 'readings':
      return readReadings(bytes);
    case 'campaignSheet':
      return import('../sheets/campaign-sheet.js').then(async ({ readCampaignSheet }) => {
        return {
          kind: 'sheet',
          name: upload.options.name,
          sheet: await readCampaignSheet(bytes, upload.options),
        };
      });
    case 'readingsSheet':
      return import('../sheets/readings-sheet.js').then(({ readReadingsSheet }) =>
        readReadingsSheet(bytes, upload.options),
      );
  }
}

/**
 * Clients often name no content type, or curl's default, so the body's opening decides then.
 * @param {Uint8Array} bytes
 * @param {string} [contentType]
 */
export function isJson(bytes, contentType = '') {
  // Past white space, byte-order marks, and the NULs of UTF-16.
  const first = bytes.find((byte) => byte > 0x20 && ![0xef, 0xbb, 0xbf, 0xfe, 0xff].includes(byte));
  if (first === 0x7b || /json/i.test(contentType)) return true;
  if (/csv|tab-separated/i.test(contentType)) return false;
  // JSON behind a comment or a code fence must fail as JSON, not pass as a list of the links in it.
  const opening = Buffer.from(bytes.subarray(0, 4096)).toString('latin1').replaceAll('\0', '');
  return first === undefined || first === 0x5b || /\{\s*"\w+"\s*:/.test(opening);
}
