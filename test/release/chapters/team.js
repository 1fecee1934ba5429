import { apiAt } from '../../support/api.js';
import { shown } from '../harness/notebook.js';
import { A } from '../harness/samples.js';

/** People, their roles, and the tokens of programs. */
export async function team(stage, { note, watch }) {
  const service = await stage.serve({
    API_TOKEN: 'an-invented-token-of-some-length',
    DATABASE_URL: 'team.db',
  });
  const see = watch(service);

  /** Records a reply without the secret in it, and gives its body. */
  async function make(label, path, body, secret) {
    // Those of one moment would be listed by their random ids.
    stage.setClock(stage.now() + 1);
    const reply = await service.api.post(path, body);
    note(label, shown({ ...reply, body: { ...reply.body, [secret]: typeof reply.body[secret] } }));
    return reply.body;
  }

  await make('an admin', '/people', { name: 'Ada Example', role: 'admin' }, 'url');
  const bo = await make('an editor', '/people', { name: 'Bo Sample', role: 'editor' }, 'url');
  await see('a taken name', 'POST /people', { name: 'bo sample', role: 'viewer' });
  await see('no such role', 'POST /people', { name: 'Cy Placeholder', role: 'owner' });
  await see('a new role', `PUT /people/${bo.id}`, { role: 'viewer' });
  await make('a new link', `/people/${bo.id}/link`, undefined, 'url');
  await see('everyone', 'GET /people');
  await see('removed', `DELETE /people/${bo.id}`);

  const reader = await make('a viewer', '/tokens', { name: 'Reader', role: 'viewer' }, 'token');
  const writer = await make('a writer', '/tokens', { name: 'Writer', role: 'editor' }, 'token');
  const seeAs = ({ token }) => watch({ api: apiAt(service.url, { token }) });
  await seeAs(writer)('an editor', 'PUT /collections/ours', { deals: [{ id: 'a', videos: [A] }] });
  await seeAs(writer)('an editor', 'GET /tokens');
  await seeAs(reader)('a viewer', 'GET /collections/ours');
  await seeAs(reader)('a viewer', 'DELETE /collections/ours');
  await see('all', 'GET /tokens');
  await see('revoked', `DELETE /tokens/${reader.id}`);
  await seeAs(reader)('revoked', 'GET /collections/ours');
  await see('who did what', 'GET /audit');
}
