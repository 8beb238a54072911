"""One interface to Elasticsearch and OpenSearch, and the local engine."""
