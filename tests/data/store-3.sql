-- A store.db of format 3, as memlens wrote it. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE "audit_findings" (
   "id" INTEGER PRIMARY KEY,
   "at" TEXT,
   "model" TEXT,
   "kind" TEXT,
   "cited" TEXT,
   "reason" TEXT,
   "fix" TEXT
);
INSERT INTO "audit_findings" VALUES(1,'2026-12-25T10:42:52+00:00','a model','expired','[["MEMORY.md", "dfcd6619aefa2025a7d3"]]','It held only for that winter.','');
CREATE TABLE "audit_reads" (
   "model" TEXT,
   "key" TEXT,
   PRIMARY KEY ("model", "key")
);
INSERT INTO "audit_reads" VALUES('a model','dfcd6619aefa2025a7d3');
INSERT INTO "audit_reads" VALUES('a model','bd0579431334423af51b');
INSERT INTO "audit_reads" VALUES('a model','95ba2caaebc09f7b7bc5');
CREATE TABLE "change_files" (
   "change" INTEGER,
   "path" TEXT,
   "before" BLOB,
   "after" BLOB,
   PRIMARY KEY ("change", "path")
);
INSERT INTO "change_files" VALUES(1,'MEMORY.md',X'7801D35578BAA1FFD98CBEA7D3E63C5BBBF079E7EC174D9D5CBA0AC5A9A90AD1D1E9F979A9B1B15C00725C119E',X'7801D35578BAA1FFD98CBE273B7A9F4E687EDE39FB45532797AE42716AAA4274747A7E5E6A6C2C17006ECD1174');
INSERT INTO "change_files" VALUES(2,'MEMORY.md',X'7801D35578BAA1FFD98CBE273B7A9F4E687EDE39FB45532797AE42716AAA4274747A7E5E6A6C2C17006ECD1174',X'7801D35578BAA1FFD98CBE273B7A9F4E687EDE39FB45532717008B5D0CA7');
CREATE TABLE "changes" (
   "id" INTEGER PRIMARY KEY,
   "at" TEXT,
   "state" TEXT
);
INSERT INTO "changes" VALUES(1,'2026-12-25T04:41:52+00:00','applied');
INSERT INTO "changes" VALUES(2,'2026-12-25T04:41:52+00:00','undone');
CREATE TABLE "contents" (
   "digest" TEXT PRIMARY KEY,
   "data" BLOB
);
INSERT INTO "contents" VALUES('b4636d47ed477362417a341b0610eb93f7cd67848c7c8243e93f5c8f4bea2f10',X'7801D35578BAA1FFD98CBE273B7A9F4E687EDE39FB45532797AE42716AAA4274747A7E5E6A6C2C17006ECD1174');
INSERT INTO "contents" VALUES('195adf0248c1c6e8afdc2af0932226520c66559817383192955b0003f9ebb031',X'7801D355C84E4D2D2856484A4D2DE602001CF0042F');
INSERT INTO "contents" VALUES('2cdf257721eb3b5763b4a18be4177b15f500064835292042500515c9171a4302',X'7801D355284E4D55884E2FCD4C498DD548CFCF4BD5CB4DD1E402005B000774');
CREATE TABLE "dismissals" (
   "id" TEXT PRIMARY KEY,
   "at" TEXT
);
INSERT INTO "dismissals" VALUES('dangling-6d3cfd6c9f','2026-12-25T04:42:51+00:00');
CREATE TABLE "events" (
   "id" INTEGER PRIMARY KEY,
   "session" TEXT,
   "at" TEXT,
   "kind" TEXT,
   "subject" TEXT,
   "detail" TEXT
);
INSERT INTO "events" VALUES(1,'default','2026-12-25T04:41:54+00:00','goal','state:out','{"states": []}');
INSERT INTO "events" VALUES(2,'default','2026-12-25T04:41:54+00:00','success','ship','{"states": ["state:out"]}');
CREATE TABLE "looks" (
   "token" TEXT,
   "at" TEXT,
   "number" INTEGER PRIMARY KEY
);
INSERT INTO "looks" VALUES('7E26BBABDA7B0652','2026-12-25T10:42:52+00:00',1);
CREATE TABLE "preferences" (
   "key" TEXT PRIMARY KEY,
   "value" TEXT
);
INSERT INTO "preferences" VALUES('may run the agent','yes');
CREATE TABLE "seen" (
   "path" TEXT PRIMARY KEY,
   "digest" TEXT,
   "dates" TEXT
);
INSERT INTO "seen" VALUES('MEMORY.md','b4636d47ed477362417a341b0610eb93f7cd67848c7c8243e93f5c8f4bea2f10','');
INSERT INTO "seen" VALUES('USER.md','2cdf257721eb3b5763b4a18be4177b15f500064835292042500515c9171a4302','{"1": "2026-12-25"}');
CREATE TABLE "sessions" (
   "name" TEXT PRIMARY KEY,
   "state" TEXT
);
INSERT INTO "sessions" VALUES('default','{"session_id": "default", "goal": "state:out", "active_states": ["state:out"], "completed_skills": [{"skill": "ship", "timestamp": "2026-12-25T04:41:54+00:00", "result": "success", "summary": ""}], "blocked_by": [], "blocked_on": {}}');
CREATE TABLE "undos" (
   "change" INTEGER PRIMARY KEY,
   "at" TEXT
);
INSERT INTO "undos" VALUES(2,'2026-12-25T10:42:52+00:00');
CREATE TABLE "versions" (
   "change" INTEGER,
   "path" TEXT,
   "at" TEXT,
   "before" TEXT,
   "after" TEXT,
   PRIMARY KEY ("change", "path")
);
INSERT INTO "versions" VALUES(1,'USER.md','2026-12-25T10:42:52+00:00','195adf0248c1c6e8afdc2af0932226520c66559817383192955b0003f9ebb031','2cdf257721eb3b5763b4a18be4177b15f500064835292042500515c9171a4302');
CREATE TABLE "secrets" ("digest" TEXT PRIMARY KEY, "length" INTEGER, "salt" TEXT);
INSERT INTO "secrets" VALUES('bb47329b24754d8ee9574efda859c453f5437e76f025771bea1874e551491d0e',12,'5b1e0c7d');
CREATE TABLE "private_files" ("path" TEXT PRIMARY KEY, "mode" INTEGER);
INSERT INTO "private_files" VALUES('memory/gone.md',384);
CREATE TABLE "graph_reads" ("key" INTEGER PRIMARY KEY);
INSERT INTO "graph_reads" VALUES(-41);
CREATE TABLE "turn_marks" ("id" TEXT PRIMARY KEY, "corrected" INTEGER);
INSERT INTO "turn_marks" VALUES('74485feceb66',1);
CREATE TABLE "graph_readings" ("key" INTEGER PRIMARY KEY, "model" TEXT, "found" TEXT);
INSERT INTO "graph_readings" VALUES(-41,'reader','{"entities":[{"name":"Kiln","type":"project","aliases":[],"weight":3}],"relations":[]}');
COMMIT;
PRAGMA user_version = 3;
