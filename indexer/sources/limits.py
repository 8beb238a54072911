"""What is refused. Each limit is far above real use, and listed in docs/sources.md."""

MAX_FILE_BYTES = 2 * 2**30
MAX_COMPRESSION = 200
MAX_SHEET_CELLS = 50_000_000
MAX_COLUMNS = 2_000
MAX_ROW_CHARACTERS = 4_000_000
MAX_NESTING = 20
MAX_TEXT_CHARACTERS = 500_000
# The engine refuses a term above 32,766 bytes, and an _id, which also holds the source's name, above 512.
MAX_KEYWORD_BYTES = 32_000
MAX_ID_BYTES = 400

_HARMLESS_BYTES = 64 * 2**20

ROW_TOO_LONG = f"the row is longer than {MAX_ROW_CHARACTERS:,} characters"


def unpacked_limit(packed_bytes: int) -> int:
    """How large the content of a compressed file may be."""
    return min(MAX_FILE_BYTES, max(_HARMLESS_BYTES, MAX_COMPRESSION * packed_bytes))


def too_large(name: str) -> str:
    return (
        f"{name} holds more than {MAX_FILE_BYTES // 2**30} GiB, or unpacks to more than {MAX_COMPRESSION} "
        "times its size. Export the reports in several files."
    )


def too_wide(name: str) -> str:
    return f"{name} has more than {MAX_COLUMNS:,} columns. Export only the columns that you need."
