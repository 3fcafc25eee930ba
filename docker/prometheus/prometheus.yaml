global:
  # Grafana is told the same, as timeInterval.
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: winnow
    authorization:
      credentials_file: /secrets/current/prometheus-token
    static_configs:
      - targets: ["winnow:8477"]
