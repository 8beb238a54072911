"""Evidence of what a column holds, from its name and its cells."""
