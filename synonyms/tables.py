"""The two tables that a thesaurus is made of, and the kinds of evidence named in them."""

from enum import StrEnum

import polars as pl


class Kind(StrEnum):
    """Why two terms go together, in the words that users are shown."""

    FORM = "word form"
    UNSEEN_FORM = "regular word form"
    DERIVED = "word family"
    REGIONAL = "regional spelling"
    MISSPELLING = "misspelling"
    SHORTENING = "shortening"
    ABBREVIATION = "abbreviation"
    SPLIT = "written apart or together"
    PART = "part of a compound"
    GLOSS = "one explains the other"
    LISTED = "often named together"
    CONTEXT = "used in the same contexts"
    REVIEWED = "accepted in review"


# Words that all find each other form a family: a tree in which each hangs from its `parent`, for the
# reason in `kind`. The root, which has neither, is the family's head.
WORDS = pl.Schema(
    {"word": pl.String, "reports": pl.Int64, "private": pl.Boolean, "parent": pl.String, "kind": pl.String}
)

# The family of `typed` finds the family of `found`, or that phrase. A link with no tier is only suggested.
LINKS = pl.Schema({"typed": pl.String, "found": pl.String, "tier": pl.String, "kind": pl.String})
