// Every network, a line each.
export { instagram } from './instagram/network.js';
export { tiktok } from './tiktok/network.js';
export { youtube } from './youtube/network.js';
