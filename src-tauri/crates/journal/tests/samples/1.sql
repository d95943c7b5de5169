-- A journal as format 1 wrote it. Never edit it: a change that stops it from opening needs a migration.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "memory" VALUES('payee','Maple Textiles');
INSERT INTO "memory" VALUES('idempotency order-7','["paying",1]');
CREATE TABLE outcome_cards (card TEXT PRIMARY KEY, outcome TEXT NOT NULL);
INSERT INTO "outcome_cards" VALUES('approved','transfer');
CREATE TABLE outcomes (id TEXT PRIMARY KEY, open INTEGER NOT NULL, dispatched_at INTEGER NOT NULL, body TEXT NOT NULL);
INSERT INTO "outcomes" VALUES('transfer',1,0,'{"id":"transfer","session":"","tab":"","step":{"run":"paying","index":0},"cards":["approved"],"sites":[],"facts":{"headline":"","site":"","url":"","control":null,"amount":null,"payee":null,"summary":[],"fields":[],"hiddenFields":[],"warnings":[]},"expectation":null,"expected":null,"requests":[],"identities":[],"picture":null,"dispatchedAt":0,"state":"in_flight","reason":"","endedAt":null,"watched":true,"challenge":null}');
CREATE TABLE pictures (id TEXT PRIMARY KEY, at INTEGER NOT NULL, bytes INTEGER NOT NULL);
CREATE TABLE pins (owner TEXT PRIMARY KEY, picture TEXT NOT NULL);
CREATE TABLE policy (only INTEGER PRIMARY KEY CHECK (only = 1), body TEXT NOT NULL);
INSERT INTO "policy" VALUES(1,'{"rules":[],"allowedSites":[],"blockedSites":["https://bad.example"],"testSites":[],"uploadFolders":[],"secrets":[],"cardExpiryMs":600000,"stepTimeoutMs":10000,"pictureDays":30,"pictureMegabytes":500,"browser":null,"headed":false,"proxy":null}');
CREATE TABLE receipts (card TEXT PRIMARY KEY, raised_at INTEGER NOT NULL, open INTEGER NOT NULL, body TEXT NOT NULL);
INSERT INTO "receipts" VALUES('approved',10,0,'{"card":{"id":"approved","session":"","step":null,"stage":"before_input","facts":{"headline":"","site":"","url":"","control":null,"amount":null,"payee":null,"summary":[],"fields":[],"hiddenFields":[],"warnings":[]},"reason":"","expected":null,"agentNote":null,"script":null,"requests":[],"teachable":[],"picture":null,"outline":null,"newSite":false,"newPayee":false,"repeats":null,"raisedAt":10,"expiresAt":0},"end":"approved","decider":null,"reason":null,"changes":[],"endedAt":null}');
INSERT INTO "receipts" VALUES('open',10,1,'{"card":{"id":"open","session":"","step":null,"stage":"before_input","facts":{"headline":"","site":"","url":"","control":null,"amount":null,"payee":null,"summary":[],"fields":[],"hiddenFields":[],"warnings":[]},"reason":"","expected":null,"agentNote":null,"script":null,"requests":[],"teachable":[],"picture":null,"outline":null,"newSite":false,"newPayee":false,"repeats":null,"raisedAt":10,"expiresAt":0},"end":"open","decider":null,"reason":null,"changes":[],"endedAt":null}');
CREATE TABLE run_bodies (id TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "run_bodies" VALUES('paying','{"id":"paying","session":"s1","status":"running","url":"https://bank.example/pay","steps":[{"title":"Click Send money","phase":"not_started","done":false}],"screenshots":[],"startedAt":1}');
INSERT INTO "run_bodies" VALUES('waiting','{"id":"waiting","session":"s1","status":"awaiting_approval","url":"https://shop.example/","steps":[{"title":"Click Send money","phase":"not_started","done":false}],"screenshots":[],"startedAt":2}');
CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    sites TEXT NOT NULL DEFAULT ' ',
    summary TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'paying','s1','running',1,' https://bank.example ','{"id":"paying","session":"s1","status":"running","code":null,"url":"https://bank.example/pay","title":"Click Send money","steps":1,"stepsDone":0,"startedAt":1,"endedAt":null}');
INSERT INTO "runs" VALUES(2,'waiting','s1','awaiting_approval',2,' https://shop.example ','{"id":"waiting","session":"s1","status":"awaiting_approval","code":null,"url":"https://shop.example/","title":"Click Send money","steps":1,"stepsDone":0,"startedAt":2,"endedAt":null}');
CREATE TABLE steps (run TEXT NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run, position));
INSERT INTO "steps" VALUES('waiting',0,'{"id":{"run":"waiting","index":0},"session":"","record":{"title":"","phase":"not_started","done":false},"step":null,"url":"","reason":null,"awaitingAt":null,"dispatchedAt":null,"verifiedAt":null,"observed":null,"hit":null,"selector":null,"lookAlikes":[],"stale":null,"picture":null,"writes":[],"console":[]}');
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
INSERT INTO "writes" VALUES('s1',0,'waiting',0,5,1,'{"write":{"id":0,"road":"script","url":"","endpoint":{"site":"","method":"","route":"","operation":null},"format":"empty","values":[],"incomplete":false,"identity":"","amount":null,"payee":null},"at":5,"fate":"held","reason":"Unknown","answer":null}');
CREATE INDEX runs_by_start ON runs (started_at, seq, sites);
CREATE INDEX runs_by_status ON runs (status, started_at);
CREATE INDEX runs_by_session ON runs (session, started_at);
CREATE INDEX writes_by_run ON writes (run) WHERE run IS NOT NULL;
CREATE INDEX writes_held ON writes (held) WHERE held;
CREATE INDEX receipts_by_time ON receipts (raised_at);
CREATE INDEX receipts_open ON receipts (open) WHERE open;
CREATE INDEX outcomes_by_state ON outcomes (open, dispatched_at);
CREATE INDEX pictures_by_time ON pictures (at);
CREATE INDEX pins_by_picture ON pins (picture);
COMMIT;
