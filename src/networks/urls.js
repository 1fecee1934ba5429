/** @param {string} text */
export function toUrl(text) {
  // The URL parser drops line breaks, which would join two links into one.
  if (/\s/.test(text) || /[,;|]https?:\/\//i.test(text)) return null;
  const link = text.replace(/&amp;/gi, '&').replace(/^\/\//, '');
  const full = /^https?:\/\//i.test(link);
  if (!full && !/^[a-z\d.-]{1,253}\.[a-z]{2,24}(?:[/?]|$)/i.test(link)) return null;
  try {
    const url = new URL(full ? link : `https://${link}`);
    if (url.hostname.endsWith('.')) url.hostname = url.hostname.slice(0, -1);
    return url;
  } catch {
    return null;
  }
}

/**
 * The parts of a link's path.
 * @param {URL} url
 */
export function segmentsOf(url) {
  return url.pathname.split('/').filter(Boolean);
}
