#!/bin/sh
# Writes random passwords to the .env file that the compose files read. It never replaces one.
set -euC
umask 077
for name in ADMIN_PASSWORD DASHBOARDS_PASSWORD INCIDEX_PASSWORD INCIDEX_TOKEN; do
  echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done >"$(dirname "$0")/.env"
