import { networkOf } from '../networks/networks.js';

/**
 * What a person calls a post. One that was never read has no title, and is such as "TikTok post".
 * @param {{ id: string, title?: string | null }} post
 */
export function postTitle({ id, title }) {
  return title ?? `${networkOf(id).label} post`;
}
