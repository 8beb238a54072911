#!/bin/sh
# The security plugin needs a certificate for traffic between nodes, even with a single node.
set -eu
umask 077
cd config
rm -f node.p12 trusted.p12

keytool() { "$JAVA_HOME/bin/keytool" "$@" -storepass:env ADMIN_PASSWORD; }

keytool -genkeypair -keystore node.p12 -keyalg RSA -dname CN=incidex -validity 36500
keytool -exportcert -keystore node.p12 | keytool -importcert -keystore trusted.p12 -noprompt
