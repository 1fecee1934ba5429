// Collections of every size are summed, sorted and searched from the same tables. The columns for
// that are filled in by app/format.js, which works all standings out again in the same transaction.
// Videos gain formats, and windows a record of doubts and gaps.

export default `
DROP TABLE listings;
DROP TABLE creators;

ALTER TABLE videos ADD COLUMN title_key TEXT BYTEWISE;
ALTER TABLE videos ADD COLUMN channel_key TEXT BYTEWISE;

ALTER TABLE videos ADD COLUMN format TEXT;

-- Earlier imports cannot be told apart, so each video's count as one.
ALTER TABLE readings ADD COLUMN imported_at BIGINT;
UPDATE readings SET imported_at = 0 WHERE imported = 1;
CREATE INDEX readings_imported ON readings (video_id, imported_at) WHERE imported_at IS NOT NULL;

ALTER TABLE windows ADD COLUMN held TEXT;
ALTER TABLE windows ADD COLUMN earlier TEXT;
ALTER TABLE windows ADD COLUMN retired TEXT;
ALTER TABLE windows ADD COLUMN keep_until BIGINT;
ALTER TABLE windows ADD COLUMN gaps TEXT;

-- A publishBy at midnight stood for all of that day, which is now written as the date alone.
UPDATE deals SET terms = SUBSTR(terms, 1, INSTR(terms, '"publishBy":"') + 22)
    || SUBSTR(terms, INSTR(terms, '"publishBy":"') + 37)
  WHERE terms LIKE '%"publishBy":"____-__-__T00:00:00.000Z"%';

ALTER TABLE trail ADD COLUMN by_hand BIGINT;

ALTER TABLE standings ADD COLUMN video_count BIGINT;
ALTER TABLE standings ADD COLUMN views BIGINT;
ALTER TABLE standings ADD COLUMN guaranteed_views BIGINT;
ALTER TABLE standings ADD COLUMN booked BIGINT;
ALTER TABLE standings ADD COLUMN exposure BIGINT;
ALTER TABLE standings ADD COLUMN measured_owed BIGINT;
ALTER TABLE standings ADD COLUMN measured_views BIGINT;
ALTER TABLE standings ADD COLUMN measured_engagements BIGINT;
ALTER TABLE standings ADD COLUMN window_owed BIGINT;
ALTER TABLE standings ADD COLUMN window_views BIGINT;
`;
