"""LightRAG's files, read and written without LightRAG."""
