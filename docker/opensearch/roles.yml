_meta:
  type: roles
  config_version: 2

incidex:
  cluster_permissions: [cluster_monitor, cluster_composite_ops, "indices:data/read/scroll*"]
  index_permissions:
    - index_patterns: ["incidents*", "incidex-*"]
      allowed_actions: [crud, manage]
