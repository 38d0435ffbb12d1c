"""Past one of these, that file or query is refused and the rest goes on."""

FILE_BYTES = 16 * 2**20
LINE_CHARACTERS = 100_000
NESTING = 64
YAML_ALIAS_NODES = 100_000
QUERY_CHARACTERS = 2_000
