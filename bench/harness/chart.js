import { figure } from './figures.js';

const [WIDTH, LABELS, VALUES, ROW, TOP] = [820, 360, 70, 26, 40];

/** @param {string} text */
export const escapeXml = (text) => text.replace(/[<>&"']/g, (c) => `&#${c.charCodeAt(0)};`);

/**
 * @param {string} title
 * @param {{ label: string, value: number }[]} bars
 */
export function barChart(title, bars) {
  const largest = Math.max(1, ...bars.map(({ value }) => value));
  const height = TOP + bars.length * ROW + 10;
  const rows = bars.map(({ label, value }, index) => {
    const y = TOP + index * ROW;
    const length = Math.max(1, Math.round((value / largest) * (WIDTH - LABELS - VALUES)));
    return [
      `<text x="${LABELS - 8}" y="${y + 14}" text-anchor="end">${escapeXml(label.replaceAll('`', ''))}</text>`,
      `<rect x="${LABELS}" y="${y}" width="${length}" height="${ROW - 7}" fill="#2563a8"/>`,
      `<text x="${LABELS + length + 6}" y="${y + 14}">${figure(value)}</text>`,
    ].join('');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13">`,
    `<title>${escapeXml(title)}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="12" y="24" font-weight="bold">${escapeXml(title)}</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
