import { listImports, readingsOfImport } from '../../videos/import-queries.js';
import { postTitle } from '../../videos/post-title.js';
import { loadVideos } from '../../videos/video-queries.js';
import { iso } from '../../platform/time.js';
import { render } from '../render.js';
import { subjectOf } from './forms.js';
import { pageIn } from './pages.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { FormRequest } from './forms.js' */

const PAGE = 20;
const MOST_READINGS = 40;

/**
 * The form that imports past readings, above the earlier imports for this campaign's videos.
 * @param {Queries} db
 * @param {FormRequest & { page?: number }} request
 */
export async function readingsForm(db, request) {
  const { id, page: wanted } = request;
  const subject = await subjectOf(db, request);
  const [{ total = 0 } = {}] = await listImports(db, id, { offset: 0, limit: 1 });
  const page = pageIn({ total, limit: PAGE, page: wanted }, `/campaigns/${id}/readings`, {});
  const found = await listImports(db, id, page);
  const videos = await loadVideos(
    db,
    found.map(({ videoId }) => videoId),
  );
  const imports = [];
  for (const one of found) {
    const url = `/videos/${one.videoId}/readings?importedAt=${iso(one.importedAt)}`;
    const readings = await readingsOfImport(db, one, MOST_READINGS);
    imports.push({
      ...one,
      title: postTitle({ id: one.videoId, title: videos.get(one.videoId)?.title }),
      url: `${url}&at=${iso(one.firstAt)}&wholeImport=true`,
      readings: readings.map(({ at, views }) => ({ at, views, url: `${url}&at=${iso(at)}` })),
    });
  }
  return render('readings', { ...subject, imports, page: { ...page, name: 'imports' } });
}
