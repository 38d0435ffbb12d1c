-- A store.db of format 1, as memlens wrote it. Never edit this file.
BEGIN TRANSACTION;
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
CREATE TABLE "preferences" (
   "key" TEXT PRIMARY KEY,
   "value" TEXT
);
INSERT INTO "preferences" VALUES('may run the agent','yes');
CREATE TABLE "sessions" (
   "name" TEXT PRIMARY KEY,
   "state" TEXT
);
INSERT INTO "sessions" VALUES('default','{"session_id": "default", "goal": "state:out", "active_states": ["state:out"], "completed_skills": [{"skill": "ship", "timestamp": "2026-12-25T04:41:54+00:00", "result": "success", "summary": ""}], "blocked_by": [], "blocked_on": {}}');
COMMIT;
PRAGMA user_version = 1;
