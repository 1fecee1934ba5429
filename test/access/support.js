import { apiAt } from '../support/api.js';
import { BROWSER, pathOf } from '../dashboard/support.js';

export const PASSWORD = 'an invented password';

export const postForm = (url, path, fields, headers) =>
  apiAt(url).post(path, String(new URLSearchParams(fields)), { ...BROWSER, ...headers });

/** The headers of a browser that has had this reply. */
export const cookieIn = ({ headers }) => ({
  cookie: [headers['set-cookie']]
    .flat()
    .map((cookie) => cookie.split(';')[0])
    .join('; '),
});

export const choosePassword = (url, link, password = PASSWORD) =>
  postForm(url, pathOf(link), { password, repeated: password });

/** Invites someone, who chooses a password. `headers` are those of their session. */
export async function addPerson({ api, url }, name, role) {
  const { body } = await api.post('/people', { name, role });
  return { id: body.id, headers: cookieIn(await choosePassword(url, body.url)) };
}

/** `headers` are those of a program that has the token. */
export async function addToken({ api }, name, role) {
  const { id, token } = (await api.post('/tokens', { name, role })).body;
  return { id, token, headers: { authorization: `Bearer ${token}` } };
}
