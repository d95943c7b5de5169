-- A `body` or `summary` is the JSON of a type in `src/records/`. The other columns are for queries.

-- Kept small, so that searching history never reads a run's body.
CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    sites TEXT NOT NULL DEFAULT ' ',
    summary TEXT NOT NULL
);
CREATE INDEX runs_by_start ON runs (started_at, seq, sites);
CREATE INDEX runs_by_status ON runs (status, started_at);
CREATE INDEX runs_by_session ON runs (session, started_at);
CREATE TABLE run_bodies (id TEXT PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE steps (run TEXT NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run, position));

CREATE TABLE writes (
    session TEXT NOT NULL,
    request INTEGER NOT NULL,
    run TEXT,
    position INTEGER,
    at INTEGER NOT NULL,
    held INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, request)
);
CREATE INDEX writes_by_run ON writes (run) WHERE run IS NOT NULL;
CREATE INDEX writes_held ON writes (held) WHERE held;

CREATE TABLE receipts (card TEXT PRIMARY KEY, raised_at INTEGER NOT NULL, open INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX receipts_by_time ON receipts (raised_at);
CREATE INDEX receipts_open ON receipts (open) WHERE open;

CREATE TABLE outcomes (id TEXT PRIMARY KEY, open INTEGER NOT NULL, dispatched_at INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX outcomes_by_state ON outcomes (open, dispatched_at);
CREATE TABLE outcome_cards (card TEXT PRIMARY KEY, outcome TEXT NOT NULL);

CREATE TABLE policy (only INTEGER PRIMARY KEY CHECK (only = 1), body TEXT NOT NULL);
CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Screenshots. Their bytes are files in `pictures/`.
CREATE TABLE pictures (id TEXT PRIMARY KEY, at INTEGER NOT NULL, bytes INTEGER NOT NULL);
CREATE INDEX pictures_by_time ON pictures (at);
-- Screenshots that an approval or a pending outcome refers to, which are never pruned.
CREATE TABLE pins (owner TEXT PRIMARY KEY, picture TEXT NOT NULL);
CREATE INDEX pins_by_picture ON pins (picture);
