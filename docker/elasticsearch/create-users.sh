#!/bin/sh
# Gives Kibana its password, and Incidex a user that can touch only its own indices.
set -eu
url=$1

put() {
  curl --silent --show-error --fail-with-body --user "elastic:$ADMIN_PASSWORD" \
    --request PUT --header 'Content-Type: application/json' --data @- "$url/_security/$1"
}

put user/kibana_system/_password <<JSON
{"password": "$DASHBOARDS_PASSWORD"}
JSON

put role/incidex <<JSON
{
  "cluster": ["monitor", "manage_search_synonyms"],
  "indices": [{"names": ["incidents*", "incidex-*"], "privileges": ["read", "write", "manage"]}]
}
JSON

put user/incidex <<JSON
{"password": "$INCIDEX_PASSWORD", "roles": ["incidex"]}
JSON
