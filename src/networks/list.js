// Every network, a line each.
export { youtube } from './youtube/network.js';
