import { escapeXml } from './chart.js';

/** @typedef {{ name: string, total: number, children: Map<string, Frame> }} Frame */

const [WIDTH, ROW, TOP] = [1200, 17, 46];

/** Narrower frames are left out, which keeps the file small. */
const LEAST_SHARE = 0.003;

/**
 * @param {string[][]} stacks one for each sample, outermost frame first
 * @returns {Frame}
 */
function treeOf(stacks) {
  const frameOf = (/** @type {string} */ name) => ({ name, total: 0, children: new Map() });
  const root = frameOf('all');
  for (const stack of stacks) {
    let frame = root;
    frame.total++;
    for (const name of stack) {
      if (!frame.children.has(name)) frame.children.set(name, frameOf(name));
      frame = frame.children.get(name);
      frame.total++;
    }
  }
  return root;
}

/**
 * Frames by the share of samples in which they were the innermost one, widest first.
 * @param {string[][]} stacks
 */
export function widestFrames(stacks) {
  const counts = new Map();
  for (const stack of stacks) {
    const [innermost, caller] = stack.slice(-2).reverse();
    // A system call or a library says little without the function that called it.
    const name = caller && !/:\d+$/.test(innermost) ? `${innermost} in ${caller}` : innermost;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts]
    .map(([name, count]) => ({ name: String(name), share: count / stacks.length }))
    .sort((a, b) => b.share - a.share);
}

/** The share of samples with a matching frame anywhere. @type {(stacks: string[][], pattern: RegExp) => number} */
export const shareUnder = (stacks, pattern) =>
  stacks.filter((stack) => stack.some((name) => pattern.test(name))).length / stacks.length;

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {string} name */
function colourOf(name) {
  if (/ (src|bench)\//.test(name)) return '#f59e5b';
  if (name.includes(' node_modules/')) return '#f6d365';
  return name.includes(' node:') ? '#a7d8a0' : '#b8c7d9';
}

/** Also runs in the browser, so it stands alone. @type {(name: string, width: number) => string} */
const labelOf = (name, width) => (width < 24 ? '' : name.slice(0, Math.floor((width - 6) / 6.7)));

const ZOOM = `const labelOf = ${labelOf};
const frames = [...document.querySelectorAll('g')].map((g) => {
  const [title, rect, text] = g.children;
  const [x, y, width] = ['x', 'y', 'width'].map((name) => Number(rect.getAttribute(name)));
  return { g, rect, text, x, y, width, name: title.textContent };
});
for (const chosen of frames) chosen.g.onclick = () => {
  for (const { g, rect, text, x, width, name } of frames) {
    const place = (at) => Math.min(${WIDTH}, Math.max(0, (at - chosen.x) * ${WIDTH} / chosen.width));
    const [left, shown] = [place(x), place(x + width) - place(x)];
    g.style.display = shown < 1 ? 'none' : '';
    rect.setAttribute('x', left);
    rect.setAttribute('width', shown);
    text.setAttribute('x', left + 3);
    text.textContent = labelOf(name, shown);
  }
};`;

/**
 * @param {string} title
 * @param {string[][]} stacks
 */
export function flameGraph(title, stacks) {
  const root = treeOf(stacks);
  /** @type {{ frame: Frame, start: number, depth: number }[]} */
  const placed = [{ frame: root, start: 0, depth: 0 }];
  for (const { frame, start, depth } of placed) {
    let next = start;
    for (const child of [...frame.children.values()].sort((a, b) => b.total - a.total)) {
      if (child.total >= LEAST_SHARE * root.total)
        placed.push({ frame: child, start: next, depth: depth + 1 });
      next += child.total;
    }
  }
  const height = TOP + (placed[placed.length - 1].depth + 1) * ROW;
  const scaled = (/** @type {number} */ samples) =>
    Number(((samples * WIDTH) / root.total).toFixed(1));
  const frames = placed.map(({ frame: { name, total }, start, depth }) => {
    const [x, y, width] = [scaled(start), height - (depth + 1) * ROW, scaled(total)];
    const text = `${name} (${percent(total / root.total)})`;
    return `<g><title>${escapeXml(text)}</title><rect x="${x}" y="${y}" width="${width}" height="${ROW}" fill="${colourOf(name)}"/><text x="${(x + 3).toFixed(1)}" y="${y + 12}">${escapeXml(labelOf(text, width))}</text></g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="monospace" font-size="11">`,
    '<style>g{cursor:pointer}g rect{stroke:#fff;stroke-width:.5}</style>',
    `<rect width="100%" height="100%" fill="#fff"/><text x="4" y="18" font-size="15">${escapeXml(title)}</text>`,
    `<text x="4" y="35">${root.total} samples. Click a frame to zoom, and the bottom one to reset. Orange: this project. Yellow: libraries. Green: Node. Grey: native code and the kernel.</text>`,
    ...frames,
    `<script><![CDATA[${ZOOM}]]></script></svg>\n`,
  ].join('\n');
}
