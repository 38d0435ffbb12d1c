-- All but `vectors`, which is costly to remake, is dropped when the code changes.
CREATE TABLE IF NOT EXISTS vectors (model TEXT, key INTEGER, data BLOB, UNIQUE (model, key));

CREATE TABLE version (token TEXT);
CREATE TABLE files (path TEXT PRIMARY KEY, signature TEXT, digest TEXT) WITHOUT ROWID;
CREATE TABLE contents (path TEXT PRIMARY KEY, data BLOB, document BLOB);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY, path TEXT, line INTEGER, end_line INTEGER, kind TEXT, text TEXT,
    context TEXT, columns TEXT, subject TEXT, date TEXT, chunk_id TEXT, superseded INTEGER,
    role TEXT, fact INTEGER, vector INTEGER
);
CREATE INDEX passages_path ON passages (path, line);
CREATE INDEX passages_fact ON passages (fact);
CREATE INDEX passages_vector ON passages (vector);
CREATE INDEX belief_vectors ON passages (vector, role) WHERE role = 'belief';

-- Terms arrive already folded, stemmed and cut into grams.
CREATE VIRTUAL TABLE terms USING fts5 (own, inherited, tokenize = 'ascii');
CREATE VIRTUAL TABLE term_counts USING fts5vocab (terms, 'row');
CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE entities (
    path TEXT, line INTEGER, id TEXT, name TEXT, type TEXT, aliases TEXT, description TEXT,
    inferred INTEGER, fields TEXT
);
CREATE INDEX entities_path ON entities (path);
CREATE INDEX entities_id ON entities (id, inferred, path, line);

CREATE TABLE names (path TEXT, name TEXT, id TEXT, score REAL, inferred INTEGER);
CREATE INDEX names_path ON names (path);
CREATE INDEX names_name ON names (name, inferred, id, score);

CREATE TABLE name_uses (
    path TEXT, line INTEGER, key TEXT, name TEXT, shape TEXT, seen INTEGER, marked INTEGER,
    unlike INTEGER, type TEXT, means TEXT
);
CREATE INDEX name_uses_path ON name_uses (path);
CREATE INDEX name_uses_key ON name_uses (key, marked);
CREATE INDEX name_uses_means ON name_uses (means, key) WHERE means IS NOT NULL;

CREATE TABLE relations (
    path TEXT, line INTEGER, end_line INTEGER, source TEXT, type TEXT, target TEXT, origin TEXT,
    negated INTEGER, score REAL, fields TEXT
);
CREATE INDEX relations_path ON relations (path);
CREATE INDEX relations_source ON relations (source);
CREATE INDEX relations_target ON relations (target);

-- Files that were indexed while the store, which has the models' readings, could not be read.
CREATE TABLE lacking_readings (path TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE chunks (
    path TEXT, id TEXT, line INTEGER, end_line INTEGER, priority TEXT, entities TEXT
);
CREATE INDEX chunks_path ON chunks (path, id);
CREATE TABLE chunk_entities (path TEXT, chunk_id TEXT, entity_id TEXT);
CREATE INDEX chunk_entities_path ON chunk_entities (path);
CREATE INDEX chunk_entities_entity ON chunk_entities (entity_id);

CREATE TABLE secrets (path TEXT, value TEXT, PRIMARY KEY (path, value)) WITHOUT ROWID;
