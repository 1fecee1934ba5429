import { basename } from 'node:path';

/** One frame of a sample, as clinic flame stores it. @typedef {{ name: string, type: string }} RawFrame */

/**
 * A frame's name with no trace of where the repository is.
 * @param {RawFrame} frame
 * @param {string} root the repository's path, ending in a slash
 */
export function nameOf({ name, type }, root) {
  if (type === 'SHARED_LIB') return `[${basename(name)}]`;
  if (type === 'CPP') return name.replace(/^[a-zA-Z] /, '').replace(/[(<@].*/, '');
  if (type !== 'JS') return name.slice(0, 60);
  const [, callee, file = name] = /^(.*?) ?((?:file:|node:|\/).*)$/.exec(name) ?? [];
  const place = decodeURI(file)
    .replace('file://', '')
    .replace(/.*node_modules\//, 'node_modules/')
    .replace(root, '')
    .replace(/(:\d+):\d+$/, '$1');
  return `${callee || '(anonymous)'} ${place}`;
}

/**
 * Stacks from the second half of the load: in the first, V8 is still compiling, and logging that
 * for the profiler. Samples carry no time, so the load is taken to begin after the last early one
 * that was loading a module. V8's own stubs are counted to their caller.
 * @param {RawFrame[][]} samples
 * @param {string} root
 */
export function stacksOf(samples, root) {
  const loading = samples
    .slice(0, samples.length / 2)
    .findLastIndex((frames) => frames.some(({ name }) => name.includes('node:internal/modules')));
  return samples.slice(Math.ceil((loading + samples.length) / 2)).map((frames) => {
    const kept = frames.filter(({ type }) => type !== 'CODE');
    return kept.length > 0 ? kept.map((frame) => nameOf(frame, root)) : ['[V8]'];
  });
}
