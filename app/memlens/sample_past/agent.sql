-- As much of OpenClaw's database as memlens reads.
CREATE TABLE memory_index_sources (path, source, hash);
CREATE TABLE memory_index_chunks (id, path, source, start_line, end_line, hash, text);
CREATE TABLE transcript_events (session_id, seq, event_json, created_at, event_zstd);
