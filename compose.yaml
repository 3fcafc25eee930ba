# Winnow, Prometheus and Grafana. See docs/docker.md.
#
#   docker compose up                  start them
#   docker compose run --rm logins     show the passwords and tokens
#   docker compose run --rm sample     load sample logs, and look some up
#   docker compose --profile cluster up   add two servers on S3 and PostgreSQL, and Spark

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

x-cluster-server: &cluster-server
  <<: *built-here
  profiles: [cluster]
  command: [serve, --config, /secrets/current/cluster.yaml]
  environment:
    WINNOW_LISTEN: 0.0.0.0
    WINNOW_DRAIN_TIMEOUT: 30s
  stop_grace_period: 60s
  restart: unless-stopped
  depends_on:
    bucket: {condition: service_healthy}
    catalog: {condition: service_healthy}
  volumes: ["secrets:/secrets:ro"]

# Spark asks nobody for a password, so none of its ports is published.
x-spark: &spark
  <<: *confined
  image: apache/spark:4.1.2-python3
  profiles: [cluster]
  user: "185:185"
  volumes: ["./spark:/opt/winnow:ro,z"]

x-spark-worker: &spark-worker
  <<: *spark
  entrypoint: [/opt/spark/bin/spark-class, org.apache.spark.deploy.worker.Worker]
  command: [--cores, "1", --memory, 1g, --work-dir, /tmp/work, "spark://spark-master:7077"]
  depends_on: [spark-master]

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

  catalog:
    <<: *confined
    image: postgres:15.14-bookworm
    profiles: [cluster]
    environment:
      POSTGRES_USER: winnow
      POSTGRES_PASSWORD_FILE: /secrets/current/catalog-password
    user: "999:999"
    restart: unless-stopped
    depends_on: *after-secrets
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1], interval: 2s, retries: 60}
    volumes:
      - catalog:/var/lib/postgresql/data
      - secrets:/secrets:ro

  # Only S3 asks for a key, so SeaweedFS's other ports stay on its own loopback.
  bucket:
    <<: *confined
    image: chrislusf/seaweedfs:4.18
    profiles: [cluster]
    entrypoint: [weed, server]
    command:
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -volume.max=0
      - -master.volumeSizeLimitMB=1024
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.config=/secrets/current/bucket.json
    user: "1000:1000"
    restart: unless-stopped
    depends_on: *after-secrets
    # It makes the bucket too, if there is none.
    healthcheck:
      test: >-
        echo s3.bucket.list | weed shell | grep -q winnow ||
        { echo s3.bucket.create -name winnow | weed shell; false; }
      interval: 5s
      retries: 60
    volumes:
      - bucket:/data
      - secrets:/secrets:ro

  winnow-1:
    <<: *cluster-server
    ports: ["127.0.0.1:5481:5477", "127.0.0.1:8481:8477"]

  winnow-2:
    <<: *cluster-server
    ports: ["127.0.0.1:5482:5477", "127.0.0.1:8482:8477"]

  spark-master:
    <<: *spark
    entrypoint: [/opt/spark/bin/spark-class, org.apache.spark.deploy.master.Master]
    command: [--host, spark-master]

  spark-worker-1: *spark-worker
  spark-worker-2: *spark-worker

  spark-job:
    <<: *spark
    profiles: [spark-job]
    entrypoint: [bash, -c]
    command:
      - >-
        PGPASSWORD=$$(cat /secrets/current/spark-password) exec /opt/spark/bin/spark-submit
        --master spark://spark-master:7077 --conf spark.jars.ivy=/tmp/ivy
        --packages org.postgresql:postgresql:42.7.7 --py-files /opt/winnow/winnow_spark.py
        /opt/winnow/example_job.py --table sample_logs winnow-1:5477 winnow-2:5477
    volumes: ["./spark:/opt/winnow:ro,z", "secrets:/secrets:ro"]

volumes:
  bucket: {}
  catalog: {}
  data: {}
  grafana: {}
  prometheus: {}
  secrets: {}
