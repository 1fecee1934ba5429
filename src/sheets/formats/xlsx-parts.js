import { Inflate, Unzip, UnzipPassThrough } from 'fflate';
import { SaxesParser } from 'saxes';
import { Problem, messageOf } from '../../platform/problems.js';
import { tooLarge } from './grid.js';

export const MAX_UNPACKED_MB = 128;

const MAX_PARTS = 5000;
const MAX_DEPTH = 64;
const MAX_NODE_LENGTH = 1_000_000;

/** Deflate grows at most about a thousandfold, so one step never yields more than 4 MB. */
const STEP = 4096;

const COMPATIBILITY = 'http://schemas.openxmlformats.org/markup-compatibility/2006';

/**
 * It is shown only a part's own elements, with no namespace prefix. `text` is what stood directly before the closing tag.
 * @typedef {object} Visitor
 * @property {(name: string, attributes: Record<string, string>) => void} [open]
 * @property {(name: string, text: string) => void} [close]
 */

/** @typedef {{ deflated: boolean, chunks: Uint8Array[] }} Part */

/** Hands a part over still packed, so that it can be unpacked later, a step at a time. */
class KeepPacked extends UnzipPassThrough {
  static compression = 8;
}

/** @param {string} cause */
export function damaged(cause) {
  return new Problem(
    'invalid_sheet',
    `The XLSX file is damaged (${cause}). Save it again and send that.`,
  );
}

/**
 * The XML parts of an XLSX file. None is ever held unpacked.
 * @param {Uint8Array} bytes
 */
export function openParts(bytes) {
  const parts = guarded(() => listParts(bytes));

  // The sizes that a ZIP declares can lie. Counting first refuses a bomb before any is parsed.
  let size = 0;
  for (const part of parts.values()) {
    guarded(() =>
      unpack(part, (chunk) => {
        size += chunk.length;
        if (size > MAX_UNPACKED_MB * 2 ** 20) throw tooLarge(`${MAX_UNPACKED_MB} MB once unpacked`);
      }),
    );
  }

  return {
    hasCsv: [...parts.keys()].some((path) => path.endsWith('.csv')),
    /** @param {string} path */
    has: (path) => parts.has(path.toLowerCase()),
    /**
     * Does nothing for a part that is absent.
     * @param {string} path
     * @param {Visitor} visitor
     */
    visit(path, visitor) {
      const part = parts.get(path.toLowerCase());
      if (part) guarded(() => parseXml(part, visitor));
    },
  };
}

/** @typedef {ReturnType<typeof openParts>} Parts */

/**
 * @template T
 * @param {() => T} read
 */
function guarded(read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof Problem ? error : damaged(messageOf(error).slice(0, 100));
  }
}

/** @param {Uint8Array} bytes */
function listParts(bytes) {
  /** @type {Map<string, Part>} */
  const parts = new Map();
  let count = 0;
  const zip = new Unzip((file) => {
    if (++count > MAX_PARTS) throw tooLarge(`${MAX_PARTS} files inside it`);
    if (!/\.(?:xml|rels|csv)$/i.test(file.name)) return;
    /** @type {Part} */
    const part = { deflated: file.compression === 8, chunks: [] };
    parts.set(file.name.replaceAll('\\', '/').toLowerCase(), part);
    file.ondata = (error, chunk) => {
      if (error) throw error;
      part.chunks.push(chunk);
    };
    file.start();
  });
  zip.register(KeepPacked);
  zip.push(bytes, true);
  return parts;
}

/**
 * @param {Part} part
 * @param {(chunk: Uint8Array) => void} take
 */
function unpack({ deflated, chunks }, take) {
  const inflate = deflated && chunks.some((chunk) => chunk.length > 0) ? new Inflate(take) : null;
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += STEP) {
      const step = chunk.subarray(at, at + STEP);
      if (inflate) inflate.push(step);
      else take(step);
    }
  }
  inflate?.push(new Uint8Array(), true);
}

/**
 * @typedef {object} Element
 * @property {Record<string, string>} attributes
 * @property {string} name without its prefix
 * @property {string} namespace or its prefix, where the file declares none
 * @property {'own' | 'wrapper' | 'foreign'} kind what a wrapper holds is read, and what a foreign
 *   element holds is not
 */

/**
 * Extensions reuse the names of a part's own elements: Excel adds a second `workbookPr`, which says
 * nothing of the dates. Content that is written in two ways is read in the one meant for all programs.
 * @param {{ name: string, attributes: Record<string, string> }} tag
 * @param {Element[]} ancestors the root first
 * @returns {Element}
 */
function elementOf({ name: qualified, attributes }, ancestors) {
  const colon = qualified.indexOf(':');
  const name = qualified.slice(colon + 1);
  const prefix = colon < 0 ? '' : qualified.slice(0, colon);
  const declaration = prefix ? `xmlns:${prefix}` : 'xmlns';
  const namespace =
    attributes[declaration] ??
    ancestors.findLast((above) => declaration in above.attributes)?.attributes[declaration] ??
    prefix;

  /** @type {Element['kind']} */
  let kind = 'own';
  if (ancestors.at(-1)?.kind === 'foreign' || name === 'extLst') kind = 'foreign';
  else if (namespace === COMPATIBILITY) kind = name === 'Choice' ? 'foreign' : 'wrapper';
  else if (ancestors.length > 0 && namespace !== ancestors[0].namespace) kind = 'foreign';
  return { attributes, name, namespace, kind };
}

/**
 * @param {Part} part
 * @param {Visitor} visitor
 */
function parseXml(part, { open, close }) {
  const parser = new SaxesParser();
  const decoder = new TextDecoder();
  let text = '';
  let lastTag = 0;
  /** @type {Element[]} */
  const ancestors = [];

  parser.on('opentag', (tag) => {
    const element = elementOf(tag, ancestors);
    if (ancestors.push(element) > MAX_DEPTH) throw damaged('its XML is nested too deeply');
    text = '';
    lastTag = parser.position;
    if (element.kind === 'own') open?.(element.name, element.attributes);
  });
  parser.on('text', (more) => void (text += more));
  parser.on('cdata', (more) => void (text += more));
  parser.on('closetag', () => {
    const element = ancestors.pop();
    if (element?.kind === 'own') close?.(element.name, text);
    text = '';
  });
  let written = 0;
  unpack(part, (chunk) => {
    const xml = decoder.decode(chunk, { stream: true });
    parser.write(xml);
    written += xml.length;
    if (written - lastTag > MAX_NODE_LENGTH) throw tooLarge('a million characters in one cell');
  });
  parser.close();
}

/** @param {string | undefined} attribute of the type boolean */
export function isOn(attribute) {
  return attribute === '1' || attribute === 'true';
}
