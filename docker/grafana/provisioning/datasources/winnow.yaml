apiVersion: 1

datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      timeInterval: 10s

  - name: Winnow
    uid: winnow
    type: grafana-postgresql-datasource
    access: proxy
    url: winnow:5477
    user: grafana
    jsonData:
      database: winnow
      sslmode: disable
      postgresVersion: 1500
    secureJsonData:
      password: $__file{/secrets/current/grafana-winnow-password}
