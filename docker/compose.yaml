# Elasticsearch, Kibana and Incidex. docs/deployment.md has the steps.
name: incidex

services:
  elasticsearch:
    image: &elasticsearch docker.elastic.co/elasticsearch/elasticsearch:9.4.3
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      xpack.license.self_generated.type: basic
      ES_JAVA_OPTS: -Xms2g -Xmx2g
      ELASTIC_PASSWORD: ${ADMIN_PASSWORD:?run make-passwords.sh first}
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: curl -sf -u "elastic:$$ELASTIC_PASSWORD" "localhost:9200/_cluster/health?wait_for_status=yellow"
      interval: 10s
      start_period: 5m
    restart: unless-stopped

  users:
    image: *elasticsearch
    entrypoint: [sh, /create-users.sh, "http://elasticsearch:9200"]
    env_file: .env
    volumes: ["./elasticsearch/create-users.sh:/create-users.sh:ro"]
    depends_on:
      elasticsearch: { condition: service_healthy }

  kibana:
    image: docker.elastic.co/kibana/kibana:9.4.3
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${DASHBOARDS_PASSWORD:?run make-passwords.sh first}
      TELEMETRY_OPTIN: "false"
    ports: ["127.0.0.1:5601:5601"]
    depends_on:
      users: { condition: service_completed_successfully }
    restart: unless-stopped

  incidex:
    extends: { file: incidex.yaml, service: incidex }
    depends_on:
      users: { condition: service_completed_successfully }

volumes:
  elasticsearch:
  site:
