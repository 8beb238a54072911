# OpenSearch, OpenSearch Dashboards and Incidex. docs/deployment.md has the steps.
name: incidex-opensearch

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    entrypoint: [sh, -c, "sh config/make-certificate.sh && exec ./opensearch-docker-entrypoint.sh opensearch"]
    environment:
      # The demo configuration has users and certificates that everyone knows.
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run make-passwords.sh first}
      DASHBOARDS_PASSWORD: ${DASHBOARDS_PASSWORD:?run make-passwords.sh first}
      INCIDEX_PASSWORD: ${INCIDEX_PASSWORD:?run make-passwords.sh first}
    ports: ["127.0.0.1:9200:9200"]
    volumes:
      - opensearch:/usr/share/opensearch/data
      - ./opensearch/make-certificate.sh:/usr/share/opensearch/config/make-certificate.sh:ro
      - ./opensearch/opensearch.yml:/usr/share/opensearch/config/opensearch.yml:ro
      - ./opensearch/internal_users.yml:/usr/share/opensearch/config/opensearch-security/internal_users.yml:ro
      - ./opensearch/roles.yml:/usr/share/opensearch/config/opensearch-security/roles.yml:ro
    healthcheck:
      test: curl -sf -u "admin:$$ADMIN_PASSWORD" "localhost:9200/_cluster/health?wait_for_status=yellow"
      interval: 10s
      start_period: 5m
    restart: unless-stopped

  dashboards:
    image: opensearchproject/opensearch-dashboards:3.5.0
    environment:
      OPENSEARCH_HOSTS: '["http://opensearch:9200"]'
      OPENSEARCH_USERNAME: kibanaserver
      OPENSEARCH_PASSWORD: ${DASHBOARDS_PASSWORD:?run make-passwords.sh first}
    ports: ["127.0.0.1:5601:5601"]
    depends_on:
      opensearch: { condition: service_healthy }
    restart: unless-stopped

  incidex:
    extends: { file: incidex.yaml, service: incidex }
    depends_on:
      opensearch: { condition: service_healthy }

volumes:
  opensearch:
  site:
