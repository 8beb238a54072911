"""The local engine: a private OpenSearch that Incidex installs and runs itself."""
