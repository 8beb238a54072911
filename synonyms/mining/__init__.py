"""Finding families and links in a corpus, each kind of evidence in its own module."""
