"""Words: word vectors, evidence for synonyms, review decisions and rules. Knows no engine."""
