# docs/monitoring.md says what to do about each alert. Thresholds that depend on a setting take it
# from the server's own gauges.
#
# increase() misses the first rise of a counter that was above 0 when it was first scraped, as those
# of a new table or a new code are. So a rule on one event also asks for a series that is new.
groups:
  - name: winnow
    rules:
      - alert: WinnowDown
        expr: up{job="winnow"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the scraper's token."

      # It waits for a hundred false positives, which chance does not put half above the target.
      - alert: WinnowFalsePositivesAboveTarget
        expr: |
          sum without (source) (increase(hdx_partition_bloom_absent_keys_passed_total[30m]))
            / sum without (source) (increase(hdx_partition_bloom_absent_keys_probed_total[30m]))
            > 1.5 * hdx_partition_bloom_target_false_rate
          and
          sum without (source) (increase(hdx_partition_bloom_absent_keys_passed_total[30m])) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            The filters of {{ $labels.table }} pass {{ $value | humanizePercentage }} of absent keys.

      - alert: WinnowFiltersCapped
        expr: |
          increase(hdx_partition_bloom_filters_capped_total[1h]) > 0
          or (hdx_partition_bloom_filters_capped_total > 0
            unless last_over_time(hdx_partition_bloom_filters_capped_total[1h] offset 1h))
        labels: {severity: warning}
        annotations:
          summary: A cap has kept new filters of {{ $labels.table }} from their target rate.

      - alert: WinnowMergesBehind
        expr: |
          winnow_merge_backlog_partitions
            > ignoring (table) group_left winnow_merge_max_backlog_partitions / 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.table }} await merging."

      - alert: WinnowMergesFailing
        expr: increase(winnow_merge_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Merges, purges or expiries of {{ $labels.table }} keep failing.

      # A purge begins at the deadline, and is given an hour.
      - alert: WinnowErasureOverdue
        expr: |
          winnow_oldest_deleted_row_age_seconds
            > ignoring (table) group_left winnow_purge_deleted_after_seconds + 3600
        labels: {severity: critical}
        annotations:
          summary: >-
            What was deleted from {{ $labels.table }} {{ $value | humanizeDuration }} ago is still on
            the disk.

      - alert: WinnowIngestRefused
        expr: |
          increase(winnow_ingest_refused_requests_total[10m]) > 0
          or (winnow_ingest_refused_requests_total > 0
            unless last_over_time(winnow_ingest_refused_requests_total[1h] offset 10m))
        labels: {severity: warning}
        annotations:
          summary: Requests that bring rows were refused with {{ $labels.code }}.

      - alert: WinnowDiskNearlyFull
        expr: winnow_disk_free_bytes / winnow_disk_size_bytes < 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The data folder's disk has {{ $value | humanizePercentage }} free.
