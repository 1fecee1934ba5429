import t from 'tap';
import { request } from 'undici';
import { startSimulation } from '../support/simulation.js';

t.test('a wrong method is 405, and names the right ones', async (t) => {
  const { url } = await startSimulation(t);
  for (const [method, path, status, allow] of [
    ['POST', '/collections/a', 405, 'GET, HEAD, PUT, PATCH, DELETE'],
    ['POST', '/collections/a?force=true', 405, 'GET, HEAD, PUT, PATCH, DELETE'],
    ['DELETE', '/collections/a/stats', 405, 'GET, HEAD'],
    ['GET', '/readings', 405, 'POST'],
    ['POST', '/collection/a', 404, undefined],
  ]) {
    const { statusCode, headers, body } = await request(url + path, { method });
    const code = status === 405 ? 'method_not_allowed' : 'route_not_found';
    t.same([statusCode, headers.allow, (await body.json()).code], [status, allow, code], path);
  }
});

t.test('a browser is led past a slash at the end of an address', async (t) => {
  const { url } = await startSimulation(t);
  const ask = async (path, accept = 'text/html') => {
    const { statusCode, headers, body } = await request(url + path, { headers: { accept } });
    await body.dump();
    return headers.location ?? statusCode;
  };
  t.equal(await ask('/campaigns/?q=a/'), '/campaigns?q=a/');
  t.equal(await ask('/payables/'), '/payables');
  t.equal(await ask('//stats.example/'), 404);
  t.equal(await ask('/health/', '*/*'), 404);
});

t.test('a library that asks for HTML by default still gets the API’s errors as JSON', async (t) => {
  const { api } = await startSimulation(t);
  const accept = 'text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2';
  t.equal((await api.get('/collections/a/stats', { accept })).body.code, 'collection_not_found');
  t.equal((await api.get('/collections/a/nope', { accept })).body.code, 'route_not_found');
  t.match((await api.get('/collections/a/nope', { accept: 'text/html' })).body, 'No such page');
});
