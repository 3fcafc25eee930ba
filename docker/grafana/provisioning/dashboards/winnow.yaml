apiVersion: 1

providers:
  - name: Winnow
    type: file
    options:
      path: /etc/grafana/dashboards
