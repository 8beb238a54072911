# Read at the first start only. `envbc` is the bcrypt hash of an environment variable.
_meta:
  type: internalusers
  config_version: 2

admin:
  hash: "${envbc.ADMIN_PASSWORD}"
  backend_roles: [admin]

kibanaserver:
  hash: "${envbc.DASHBOARDS_PASSWORD}"

incidex:
  hash: "${envbc.INCIDEX_PASSWORD}"
  opendistro_security_roles: [incidex]
