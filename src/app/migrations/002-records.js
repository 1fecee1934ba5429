// Deals become records. The standings, costs, first settlements and listings are filled in by
// collections/upgrade-commands.js, in the same transaction.

export default `
-- Made again so that the long list of videos comes last, and reading the other columns skips it.
ALTER TABLE collections RENAME TO collections_1;
CREATE TABLE collections (
  id TEXT BYTEWISE NOT NULL,
  name TEXT,
  currency TEXT,
  client TEXT,
  client_key TEXT BYTEWISE,
  archived BIGINT NOT NULL,
  revision TEXT NOT NULL,
  video_count BIGINT NOT NULL,
  deal_count BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  choices TEXT,
  videos TEXT NOT NULL,
  CONSTRAINT collections_id PRIMARY KEY (id)
);
INSERT INTO collections SELECT id, name, currency, NULL, NULL, 0, CAST(updated_at AS TEXT),
  video_count, deal_count, updated_at, choices, videos FROM collections_1;
DROP TABLE collections_1;
CREATE INDEX collections_client ON collections (client_key, id) WHERE client_key IS NOT NULL;

ALTER TABLE videos ADD COLUMN unpublished_at BIGINT;
ALTER TABLE videos ADD COLUMN blocked BIGINT;
-- A video that has never shown its views is members-only, and was taken for public.
UPDATE videos SET public_at = NULL WHERE views IS NULL AND read_at IS NOT NULL AND purged_from IS NULL
  AND NOT EXISTS (SELECT 1 FROM readings WHERE video_id = videos.id AND views IS NOT NULL);
-- One that has begun to hide them gets its last reading back.
UPDATE videos SET (views, likes, comments, read_at) = (SELECT views, likes, comments, at FROM readings
    WHERE video_id = videos.id AND imported = 0 AND views IS NOT NULL ORDER BY at DESC LIMIT 1),
  gone_at = (SELECT MIN(at) FROM readings WHERE video_id = videos.id AND imported = 0 AND at > (SELECT MAX(at)
    FROM readings WHERE video_id = videos.id AND imported = 0 AND views IS NOT NULL))
  WHERE views IS NULL AND read_at IS NOT NULL AND detailed_at > 0
  AND EXISTS (SELECT 1 FROM readings WHERE video_id = videos.id AND imported = 0 AND views IS NOT NULL);
UPDATE videos SET unpublished_at = NULLIF(detailed_at, 0) WHERE public_at IS NULL AND status <> 'pending';

-- All that stats need of a video, without its title, so that a miss on SQLite searches far fewer pages.
CREATE COVERING INDEX videos_latest ON videos (id, status, views, likes, comments, read_at, checked_at, tier,
  asked_at, claimed_until, gone_at, left_at);

ALTER TABLE deals DROP COLUMN announced;

ALTER TABLE windows ADD COLUMN starts_at BIGINT;
ALTER TABLE windows ADD COLUMN free BIGINT;
ALTER TABLE windows ADD COLUMN priced BIGINT;
ALTER TABLE windows ADD COLUMN twice BIGINT;
ALTER TABLE windows ADD COLUMN video TEXT;
ALTER TABLE windows ADD COLUMN forecast TEXT;
ALTER TABLE windows ADD COLUMN checks TEXT;

CREATE TABLE standings (
  collection_id TEXT BYTEWISE NOT NULL,
  id TEXT BYTEWISE NOT NULL,
  place BIGINT NOT NULL,
  state TEXT NOT NULL,
  currency TEXT BYTEWISE,
  owed BIGINT,
  paid BIGINT,
  due_at BIGINT,
  overdue_at BIGINT,
  flags TEXT NOT NULL,
  creator_key TEXT BYTEWISE NOT NULL,
  sort_name TEXT BYTEWISE NOT NULL,
  channel TEXT BYTEWISE,
  standing TEXT NOT NULL,
  PRIMARY KEY (collection_id, id)
);
CREATE INDEX standings_place ON standings (collection_id, place);
CREATE INDEX standings_name ON standings (collection_id, sort_name, place);
CREATE INDEX standings_creator ON standings (creator_key, collection_id, place);
CREATE INDEX standings_overdue ON standings (overdue_at) WHERE overdue_at IS NOT NULL;
CREATE INDEX standings_channel ON standings (channel) WHERE channel IS NOT NULL;
-- Keyed by collection, or an unanalysed PostgreSQL reads the whole index for each of a client's collections.
CREATE INDEX standings_flagged ON standings (collection_id, place) WHERE flags <> '';
CREATE INDEX standings_unpaid ON standings (collection_id, place) WHERE state = 'settled' AND owed > paid;

CREATE TABLE channels (
  name TEXT BYTEWISE PRIMARY KEY,
  channel_id TEXT BYTEWISE,
  uploads TEXT,
  video_count BIGINT,
  counted_at BIGINT,
  due_at BIGINT NOT NULL,
  newest_at BIGINT,
  retries BIGINT,
  failing_since BIGINT,
  fault TEXT
);
CREATE INDEX channels_id ON channels (channel_id);
CREATE INDEX channels_counted ON channels (counted_at);
CREATE INDEX channels_due ON channels (due_at);

CREATE TABLE finds (
  collection_id TEXT BYTEWISE NOT NULL,
  video_id TEXT BYTEWISE NOT NULL,
  deal_id TEXT BYTEWISE NOT NULL,
  PRIMARY KEY (collection_id, video_id)
) WITHOUT ROWID;

CREATE TABLE costs (
  collection_id TEXT BYTEWISE PRIMARY KEY,
  sums TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE settlements (
  collection_id TEXT BYTEWISE NOT NULL,
  deal_id TEXT BYTEWISE NOT NULL,
  number BIGINT NOT NULL,
  settlement TEXT NOT NULL,
  PRIMARY KEY (collection_id, deal_id, number)
);

CREATE TABLE payments (
  collection_id TEXT BYTEWISE NOT NULL,
  deal_id TEXT BYTEWISE NOT NULL,
  id TEXT BYTEWISE NOT NULL,
  number BIGINT NOT NULL,
  payment TEXT NOT NULL,
  PRIMARY KEY (collection_id, deal_id, id)
);

CREATE TABLE trail (
  id BIGINT PRIMARY KEY,
  at BIGINT NOT NULL,
  author TEXT NOT NULL,
  action TEXT NOT NULL,
  collection_id TEXT BYTEWISE,
  deal_id TEXT BYTEWISE,
  changes TEXT NOT NULL
);
CREATE INDEX trail_collection ON trail (collection_id, id);
CREATE INDEX trail_deal ON trail (deal_id, collection_id, id);

CREATE INDEX events_id ON events (id);

CREATE TABLE listings (
  video_id TEXT BYTEWISE NOT NULL,
  collection_id TEXT BYTEWISE NOT NULL,
  place BIGINT NOT NULL,
  rank BIGINT NOT NULL,
  pace BIGINT,
  heard_at BIGINT,
  oldest_at BIGINT,
  creator_key TEXT BYTEWISE NOT NULL,
  creator TEXT,
  video TEXT NOT NULL,
  PRIMARY KEY (video_id, collection_id)
) WITHOUT ROWID;
CREATE INDEX listings_place ON listings (collection_id, place);
CREATE INDEX listings_rank ON listings (collection_id, rank, place);
CREATE INDEX listings_heard ON listings (collection_id, pace, heard_at);
CREATE INDEX listings_oldest ON listings (collection_id, oldest_at);
CREATE INDEX listings_creator ON listings (collection_id, creator_key, place);

CREATE TABLE creators (
  collection_id TEXT BYTEWISE NOT NULL,
  creator_key TEXT BYTEWISE NOT NULL,
  place BIGINT,
  rank BIGINT NOT NULL,
  name TEXT,
  sums TEXT NOT NULL,
  PRIMARY KEY (collection_id, creator_key)
);
CREATE INDEX creators_place ON creators (collection_id, place) WHERE place IS NOT NULL;
CREATE INDEX creators_rank ON creators (collection_id, rank, place) WHERE place IS NOT NULL;

ALTER TABLE shares ADD COLUMN frozen BIGINT NOT NULL DEFAULT 0;
CREATE TABLE frozen_reports (
  id TEXT BYTEWISE PRIMARY KEY,
  report TEXT NOT NULL
);

CREATE TABLE people (
  id TEXT BYTEWISE PRIMARY KEY,
  name TEXT NOT NULL,
  name_key TEXT BYTEWISE NOT NULL UNIQUE,
  role TEXT NOT NULL,
  password_hash TEXT,
  link_hash TEXT BYTEWISE,
  link_expires_at BIGINT,
  created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
  id TEXT BYTEWISE PRIMARY KEY,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  secret_hash TEXT BYTEWISE NOT NULL,
  created_at BIGINT NOT NULL
);

CREATE TABLE sessions (
  secret_hash TEXT BYTEWISE PRIMARY KEY,
  owner TEXT BYTEWISE NOT NULL,
  token_mark TEXT,
  expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_owner ON sessions (owner, expires_at);
`;
