"""Text: tokens, languages, stems, and the engine's matching analysis settings."""
