-- A new store, as `formats.py` lays it out. It spares the first command the import of sqlite-utils.
CREATE TABLE IF NOT EXISTS "changes" ("id" INTEGER PRIMARY KEY, "at" TEXT, "state" TEXT);
CREATE TABLE IF NOT EXISTS "change_files" (
    "change" INTEGER, "path" TEXT, "before" BLOB, "after" BLOB, PRIMARY KEY ("change", "path")
);
CREATE TABLE IF NOT EXISTS "dismissals" ("id" TEXT PRIMARY KEY, "at" TEXT);
CREATE TABLE IF NOT EXISTS "sessions" ("name" TEXT PRIMARY KEY, "state" TEXT);
CREATE TABLE IF NOT EXISTS "events" (
    "id" INTEGER PRIMARY KEY, "session" TEXT, "at" TEXT, "kind" TEXT, "subject" TEXT, "detail" TEXT
);
CREATE TABLE IF NOT EXISTS "preferences" ("key" TEXT PRIMARY KEY, "value" TEXT);
CREATE TABLE IF NOT EXISTS "contents" ("digest" TEXT PRIMARY KEY, "data" BLOB);
CREATE TABLE IF NOT EXISTS "seen" ("path" TEXT PRIMARY KEY, "digest" TEXT, "dates" TEXT);
CREATE TABLE IF NOT EXISTS "looks" ("token" TEXT, "at" TEXT, "number" INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS "versions" (
    "change" INTEGER, "path" TEXT, "at" TEXT, "before" TEXT, "after" TEXT, PRIMARY KEY ("change", "path")
);
CREATE TABLE IF NOT EXISTS "undos" ("change" INTEGER PRIMARY KEY, "at" TEXT);
CREATE TABLE IF NOT EXISTS "audit_reads" ("model" TEXT, "key" TEXT, PRIMARY KEY ("model", "key"));
CREATE TABLE IF NOT EXISTS "audit_findings" (
    "id" INTEGER PRIMARY KEY, "at" TEXT, "model" TEXT, "kind" TEXT, "cited" TEXT, "reason" TEXT, "fix" TEXT
);
CREATE TABLE IF NOT EXISTS "secrets" ("digest" TEXT PRIMARY KEY, "length" INTEGER, "salt" TEXT);
CREATE TABLE IF NOT EXISTS "private_files" ("path" TEXT PRIMARY KEY, "mode" INTEGER);
