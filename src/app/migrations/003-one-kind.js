// Collections of every size are summed, sorted and searched from the same tables. The columns for
// that are filled in by app/format.js, which works all standings out again in the same transaction.
// Videos gain formats, and windows a record of doubts and gaps. Posts of other networks have a colon
// in their ids, and are read through accounts or have their counts entered. Deals have fields, and how
// a set of headings was mapped is remembered. Creators are records, and deals have bills, which runs pay.
// Collections have budgets and markups, clients have orders, and channels are looked up for estimates.

export default `
DROP TABLE listings;
DROP TABLE creators;

ALTER TABLE videos ADD COLUMN title_key TEXT BYTEWISE;
ALTER TABLE videos ADD COLUMN channel_key TEXT BYTEWISE;

ALTER TABLE videos ADD COLUMN format TEXT;
ALTER TABLE videos ADD COLUMN brought_by TEXT BYTEWISE;

-- A video that was never checked has nothing to sum, and one index fewer to write.
DROP INDEX IF EXISTS videos_latest;
CREATE COVERING INDEX videos_latest ON videos (id, status, views, likes, comments, read_at, checked_at, tier,
  gone_at, left_at) WHERE checked_at IS NOT NULL;

-- Made again so that the long list of videos stays last. Earlier collections count as made at 0.
ALTER TABLE collections RENAME TO collections_2;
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
  made_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  choices TEXT,
  instalments TEXT,
  budget TEXT,
  markup TEXT,
  videos TEXT NOT NULL,
  CONSTRAINT collections_key PRIMARY KEY (id)
);
INSERT INTO collections SELECT id, name, currency, client, client_key, archived, revision,
  video_count, deal_count, 0, updated_at, choices, NULL, NULL, NULL, videos FROM collections_2;
DROP TABLE collections_2;
CREATE INDEX collections_client ON collections (client_key, id) WHERE client_key IS NOT NULL;

-- A video's collections are in the order that they were made, so new ones share a page.
ALTER TABLE members RENAME TO members_2;
CREATE TABLE members (
  video_id TEXT BYTEWISE NOT NULL,
  made_at BIGINT NOT NULL,
  collection_id TEXT BYTEWISE NOT NULL,
  CONSTRAINT members_key PRIMARY KEY (video_id, made_at, collection_id)
) WITHOUT ROWID;
INSERT INTO members SELECT video_id, 0, collection_id FROM members_2 ORDER BY video_id, collection_id;
DROP TABLE members_2;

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

-- With these columns, Home and the totals of deals need no deal's row until they show it.
DROP INDEX standings_flagged;
CREATE INDEX standings_flagged ON standings (collection_id, place) INCLUDE (flags, owed, paid, due_at) WHERE flags <> '';
DROP INDEX standings_unpaid;
CREATE INDEX standings_unpaid ON standings (collection_id, place) INCLUDE (id, flags, owed, paid, due_at, state, currency)
  WHERE state = 'settled' AND owed > paid;

ALTER TABLE videos ADD COLUMN entered_at BIGINT;
ALTER TABLE videos ADD COLUMN entered_by TEXT;
DROP INDEX videos_pending;
CREATE INDEX videos_pending ON videos (added_at) WHERE left_at IS NULL AND status = 'pending' AND INSTR(id, ':') = 0;
CREATE INDEX videos_elsewhere ON videos (id) WHERE INSTR(id, ':') > 0 AND left_at IS NULL;
ALTER TABLE readings ADD COLUMN imported_by TEXT;

ALTER TABLE windows ADD COLUMN place TEXT;
ALTER TABLE windows ADD COLUMN account TEXT BYTEWISE;
ALTER TABLE windows ADD COLUMN count_needed BIGINT;
ALTER TABLE windows ADD COLUMN wake_at BIGINT;
CREATE INDEX windows_account ON windows (account) WHERE account IS NOT NULL;
CREATE INDEX windows_waking ON windows (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX windows_count_needed ON windows (deadline) WHERE count_needed IS NOT NULL;

ALTER TABLE standings ADD COLUMN account TEXT BYTEWISE;
CREATE INDEX standings_account ON standings (account) WHERE account IS NOT NULL;

CREATE TABLE accounts (
  name TEXT BYTEWISE PRIMARY KEY,
  account_id TEXT,
  pages BIGINT NOT NULL,
  due_at BIGINT NOT NULL,
  looked_at BIGINT NOT NULL,
  retry_at BIGINT NOT NULL,
  failing_since BIGINT,
  fault TEXT
);
CREATE INDEX accounts_due ON accounts (due_at);

ALTER TABLE deals ADD COLUMN fields_key TEXT BYTEWISE;
CREATE INDEX deals_with_fields ON deals (collection_id, id) WHERE fields_key IS NOT NULL;

CREATE TABLE mappings (
  id TEXT BYTEWISE PRIMARY KEY,
  kind TEXT NOT NULL,
  confirmed_at BIGINT NOT NULL,
  confirmed_by TEXT NOT NULL,
  mapping TEXT NOT NULL
);
CREATE INDEX mappings_latest ON mappings (confirmed_at, id);

CREATE TABLE creators (
  id TEXT BYTEWISE NOT NULL,
  name TEXT NOT NULL,
  sort_name TEXT BYTEWISE NOT NULL,
  search_key TEXT BYTEWISE NOT NULL,
  is_provisional BIGINT NOT NULL,
  channel TEXT,
  channel_key TEXT BYTEWISE,
  channel_id TEXT BYTEWISE,
  instagram TEXT BYTEWISE,
  names TEXT NOT NULL,
  details TEXT,
  CONSTRAINT creators_id PRIMARY KEY (id)
) WITHOUT ROWID;
CREATE INDEX creators_channel_key ON creators (channel_key) WHERE channel_key IS NOT NULL;
CREATE INDEX creators_channel_id ON creators (channel_id) WHERE channel_id IS NOT NULL;
CREATE INDEX creators_edited ON creators (id) WHERE details IS NOT NULL;
CREATE INDEX creators_instagram ON creators (instagram) WHERE instagram IS NOT NULL;

CREATE TABLE creator_names (
  name_key TEXT BYTEWISE PRIMARY KEY,
  creator_id TEXT BYTEWISE NOT NULL
) WITHOUT ROWID;

ALTER TABLE standings ADD COLUMN creator_id TEXT BYTEWISE;
ALTER TABLE standings ADD COLUMN guarantee_met BIGINT;
CREATE INDEX standings_of_creator ON standings (creator_id) INCLUDE (currency, state, owed, window_owed, window_views, guarantee_met)
  WHERE creator_id IS NOT NULL;

ALTER TABLE channels ADD COLUMN title TEXT;
ALTER TABLE trail ADD COLUMN creator_id TEXT BYTEWISE;
CREATE INDEX trail_creator ON trail (creator_id, id) WHERE creator_id IS NOT NULL;
ALTER TABLE shares ADD COLUMN deal_id TEXT BYTEWISE;

-- Only those that have a date and a balance. A deal with no creator has an empty creator_id.
CREATE TABLE bills (
  collection_id TEXT BYTEWISE NOT NULL,
  deal_id TEXT BYTEWISE NOT NULL,
  key TEXT BYTEWISE NOT NULL,
  creator_id TEXT BYTEWISE NOT NULL,
  due_at BIGINT NOT NULL,
  currency TEXT BYTEWISE,
  balance BIGINT,
  raised BIGINT,
  stage TEXT BYTEWISE NOT NULL,
  PRIMARY KEY (collection_id, deal_id, key)
) WITHOUT ROWID;
CREATE INDEX bills_due ON bills (due_at, collection_id, deal_id, key) INCLUDE (stage, currency, balance, raised);
CREATE INDEX bills_payee ON bills (creator_id, stage, due_at);

CREATE TABLE runs (
  id TEXT BYTEWISE PRIMARY KEY,
  state TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  outline TEXT NOT NULL,
  lines TEXT NOT NULL
);
CREATE INDEX runs_latest ON runs (created_at, id);

-- A void payment has no paid_at.
ALTER TABLE payments ADD COLUMN paid_at TEXT BYTEWISE;
UPDATE payments SET paid_at = SUBSTR(payment, INSTR(payment, '"paidAt":"') + 10, 24) WHERE payment LIKE '%"voidedAt":null%';
CREATE INDEX payments_paid ON payments (paid_at) WHERE paid_at IS NOT NULL;

ALTER TABLE standings ADD COLUMN proposed BIGINT;
ALTER TABLE standings ADD COLUMN has_sales BIGINT;
ALTER TABLE standings ADD COLUMN revenue BIGINT;
CREATE INDEX standings_with_sales ON standings (collection_id, place) WHERE has_sales IS NOT NULL;
ALTER TABLE standings ADD COLUMN billed BIGINT;
ALTER TABLE shares ADD COLUMN show_sales BIGINT NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN show_prices BIGINT NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN note TEXT;

-- The collections that name no client have an empty client_key here.
CREATE TABLE order_books (
  client_key TEXT BYTEWISE PRIMARY KEY,
  client TEXT NOT NULL,
  orders BIGINT NOT NULL,
  through BIGINT,
  reported TEXT NOT NULL,
  imported_at BIGINT NOT NULL
);

CREATE TABLE orders (
  client_key TEXT BYTEWISE NOT NULL,
  id TEXT BYTEWISE NOT NULL,
  at BIGINT,
  codes TEXT NOT NULL,
  net BIGINT NOT NULL,
  currency TEXT NOT NULL,
  estimated BIGINT NOT NULL,
  pending BIGINT NOT NULL,
  refunded BIGINT,
  former_amount BIGINT,
  overruled BIGINT,
  refunds TEXT,
  collection_id TEXT BYTEWISE,
  deal_id TEXT BYTEWISE,
  paid_to TEXT BYTEWISE,
  PRIMARY KEY (client_key, id)
) WITHOUT ROWID;
CREATE INDEX orders_placed ON orders (client_key, at);
CREATE INDEX orders_paid ON orders (paid_to) WHERE paid_to IS NOT NULL;
CREATE INDEX orders_counted ON orders (collection_id, deal_id, id) WHERE deal_id IS NOT NULL;

CREATE TABLE order_codes (
  client_key TEXT BYTEWISE NOT NULL,
  code TEXT BYTEWISE NOT NULL,
  at BIGINT NOT NULL,
  order_id TEXT BYTEWISE NOT NULL,
  PRIMARY KEY (client_key, code, at, order_id)
) WITHOUT ROWID;

CREATE TABLE claims (
  collection_id TEXT BYTEWISE NOT NULL,
  deal_id TEXT BYTEWISE NOT NULL,
  code TEXT BYTEWISE NOT NULL,
  client_key TEXT BYTEWISE NOT NULL,
  starts_at BIGINT NOT NULL,
  ends_at BIGINT NOT NULL,
  final_at BIGINT NOT NULL,
  unread BIGINT NOT NULL,
  coverage TEXT,
  PRIMARY KEY (collection_id, deal_id, code)
) WITHOUT ROWID;
CREATE INDEX claims_code ON claims (client_key, code);
CREATE INDEX claims_unread ON claims (client_key) WHERE unread = 1;
CREATE INDEX claims_undecided ON claims (client_key) WHERE (coverage IS NULL OR coverage = 'waiting');

CREATE TABLE lookups (
  channel TEXT BYTEWISE PRIMARY KEY,
  read_at BIGINT NOT NULL,
  lookup TEXT NOT NULL
);
CREATE INDEX lookups_read ON lookups (read_at);
`;
