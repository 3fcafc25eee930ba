# Winnow, Prometheus and Grafana. See docs/docker.md.
#
#   docker compose up                  start them
#   docker compose run --rm logins     show the passwords and tokens
#   docker compose run --rm sample     load sample logs, and look some up

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-built-here: &built-here
  <<: *confined
  build: {context: ., dockerfile: docker/Dockerfile}
  read_only: true
  tmpfs: [/tmp]

x-after-secrets: &after-secrets
  secrets: {condition: service_completed_successfully}

services:
  secrets:
    <<: *built-here
    entrypoint: [winnow-secrets.sh]
    command: [/secrets]
    user: "0:0"
    cap_add: [CHOWN]
    network_mode: none
    healthcheck: {disable: true}
    volumes: ["secrets:/secrets"]

  winnow:
    <<: *built-here
    command: [serve, --config, /secrets/current/winnow.yaml]
    environment:
      WINNOW_LISTEN: 0.0.0.0
      WINNOW_DRAIN_TIMEOUT: 30s
    # Longer than the drain, after which Docker would kill the server.
    stop_grace_period: 60s
    restart: unless-stopped
    depends_on: *after-secrets
    ports:
      - "127.0.0.1:${WINNOW_PG_PORT:-5477}:5477"
      - "127.0.0.1:${WINNOW_HTTP_PORT:-8477}:8477"
    volumes:
      - data:/var/lib/winnow
      - secrets:/secrets:ro

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
    user: "65534:65534"
    restart: unless-stopped
    depends_on: *after-secrets
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro,z
      - prometheus:/prometheus
      - secrets:/secrets:ro

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/current/grafana-admin-password
      GF_SECURITY_SECRET_KEY__FILE: /secrets/current/grafana-secret-key
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/winnow.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    user: "472:0"
    restart: unless-stopped
    depends_on: *after-secrets
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./docker/grafana/dashboards:/etc/grafana/dashboards:ro,z
      - ./docker/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro,z
      - ./docker/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro,z
      - grafana:/var/lib/grafana
      - secrets:/secrets:ro

  logins:
    <<: *confined
    image: debian:12.12-slim
    profiles: [logins]
    entrypoint: [cat]
    command: [/secrets/current/logins]
    user: "0:0"
    network_mode: none
    # What it prints must reach the terminal and no log.
    logging: {driver: none}
    depends_on: *after-secrets
    volumes: ["secrets:/secrets:ro"]

  sample:
    <<: *built-here
    profiles: [sample]
    entrypoint: [winnow-sample.sh]
    command: [/secrets/current/sample-token, "1000000", "120"]
    environment:
      WINNOW_URL: http://winnow:8477
    user: "548:548"
    healthcheck: {disable: true}
    depends_on:
      winnow: {condition: service_healthy}
    volumes: ["secrets:/secrets:ro"]

volumes:
  data: {}
  grafana: {}
  prometheus: {}
  secrets: {}
