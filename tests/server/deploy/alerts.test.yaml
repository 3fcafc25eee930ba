# Unit tests of the alerts, for `promtool test rules`. A series has one value a minute.
rule_files: [../../../docker/prometheus/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a restart is not an outage
    interval: 1m
    input_series:
      - {series: 'up{job="winnow", instance="a"}', values: 1 0 1 1 0x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: WinnowDown}
      - eval_time: 7m
        alertname: WinnowDown
        exp_alerts:
          - exp_labels: {job: winnow, instance: a, severity: critical}
            exp_annotations: {summary: "a does not answer, or refuses the scraper's token."}

  - name: each table is held to its own target, over both sources, given enough probes
    interval: 1m
    input_series:
      - {series: 'hdx_partition_bloom_target_false_rate{table="strict"}', values: 0.01x60}
      - series: hdx_partition_bloom_absent_keys_probed_total{table="strict", source="predicate"}
        values: 0+500x60
      - series: hdx_partition_bloom_absent_keys_probed_total{table="strict", source="join"}
        values: 0+500x60
      - series: hdx_partition_bloom_absent_keys_passed_total{table="strict", source="predicate"}
        values: 0+10x60
      - series: hdx_partition_bloom_absent_keys_passed_total{table="strict", source="join"}
        values: 0+40x60

      - {series: 'hdx_partition_bloom_target_false_rate{table="usual"}', values: 0.1x60}
      - series: hdx_partition_bloom_absent_keys_probed_total{table="usual", source="predicate"}
        values: 0+1000x60
      - series: hdx_partition_bloom_absent_keys_passed_total{table="usual", source="predicate"}
        values: 0+140x60

      - {series: 'hdx_partition_bloom_target_false_rate{table="quiet"}', values: 0.1x60}
      - series: hdx_partition_bloom_absent_keys_probed_total{table="quiet", source="predicate"}
        values: 0+2x60
      - series: hdx_partition_bloom_absent_keys_passed_total{table="quiet", source="predicate"}
        values: 0+1x60
    alert_rule_test:
      - {eval_time: 10m, alertname: WinnowFalsePositivesAboveTarget}
      - eval_time: 45m
        alertname: WinnowFalsePositivesAboveTarget
        exp_alerts:
          - exp_labels: {table: strict, severity: warning}
            exp_annotations: {summary: The filters of strict pass 5% of absent keys.}

  - name: a capped filter is told for an hour, even if it is the first of a new table
    interval: 1m
    input_series:
      - {series: 'hdx_partition_bloom_filters_capped_total{table="old"}', values: 0x70 1x100}
      - {series: 'hdx_partition_bloom_filters_capped_total{table="new"}', values: _x70 3x100}
      - {series: 'hdx_partition_bloom_filters_capped_total{table="fine"}', values: _x70 0x100}
    alert_rule_test:
      - {eval_time: 65m, alertname: WinnowFiltersCapped}
      - eval_time: 75m
        alertname: WinnowFiltersCapped
        exp_alerts:
          - exp_labels: {table: old, severity: warning}
            exp_annotations: {summary: A cap has kept new filters of old from their target rate.}
          - exp_labels: {table: new, severity: warning}
            exp_annotations: {summary: A cap has kept new filters of new from their target rate.}
      - {eval_time: 135m, alertname: WinnowFiltersCapped}

  - name: a backlog counts if it lasts, against its own server's limit
    interval: 1m
    input_series:
      - {series: 'winnow_merge_max_backlog_partitions{instance="a"}', values: 1000x20}
      - {series: 'winnow_merge_backlog_partitions{instance="a", table="slow"}', values: 300x20}
      - {series: 'winnow_merge_backlog_partitions{instance="a", table="burst"}', values: 900x8 0x12}
      - {series: 'winnow_merge_max_backlog_partitions{instance="b"}', values: 2000x20}
      - {series: 'winnow_merge_backlog_partitions{instance="b", table="slow"}', values: 300x20}
    alert_rule_test:
      - {eval_time: 7m, alertname: WinnowMergesBehind}
      - eval_time: 12m
        alertname: WinnowMergesBehind
        exp_alerts:
          - exp_labels: {instance: a, table: slow, severity: warning}
            exp_annotations: {summary: 300 partitions of slow await merging.}

  - name: one failure of a merge is not enough
    interval: 1m
    input_series:
      - {series: 'winnow_merge_failures_total{table="stuck"}', values: 0+4x20}
      - {series: 'winnow_merge_failures_total{table="once"}', values: 0 1x19}
    alert_rule_test:
      - {eval_time: 3m, alertname: WinnowMergesFailing}
      - eval_time: 12m
        alertname: WinnowMergesFailing
        exp_alerts:
          - exp_labels: {table: stuck, severity: warning}
            exp_annotations: {summary: "Merges, purges or expiries of stuck keep failing."}

  - name: erasure is overdue an hour after the server's own deadline
    interval: 1m
    input_series:
      - {series: 'winnow_purge_deleted_after_seconds{instance="a"}', values: 3600x130}
      - {series: 'winnow_oldest_deleted_row_age_seconds{instance="a", table="t"}', values: 0+60x130}
      - {series: 'winnow_oldest_deleted_row_age_seconds{instance="a", table="clean"}', values: 0x130}
      - {series: 'winnow_purge_deleted_after_seconds{instance="b"}', values: 86400x130}
      - {series: 'winnow_oldest_deleted_row_age_seconds{instance="b", table="t"}', values: 0+60x130}
    alert_rule_test:
      - {eval_time: 119m, alertname: WinnowErasureOverdue}
      - eval_time: 125m
        alertname: WinnowErasureOverdue
        exp_alerts:
          - exp_labels: {instance: a, table: t, severity: critical}
            exp_annotations: {summary: What was deleted from t 2h 5m 0s ago is still on the disk.}

  - name: one refusal is told for ten minutes, even if it is the first of its code
    interval: 1m
    input_series:
      - {series: 'winnow_ingest_refused_requests_total{code="53100"}', values: 0x20 1x30}
      - {series: 'winnow_ingest_refused_requests_total{code="22P04"}', values: _x20 1x30}
      - {series: 'winnow_ingest_refused_requests_total{code="53200"}', values: 0x50}
    alert_rule_test:
      - {eval_time: 15m, alertname: WinnowIngestRefused}
      - eval_time: 23m
        alertname: WinnowIngestRefused
        exp_alerts:
          - exp_labels: {code: "53100", severity: warning}
            exp_annotations: {summary: Requests that bring rows were refused with 53100.}
          - exp_labels: {code: 22P04, severity: warning}
            exp_annotations: {summary: Requests that bring rows were refused with 22P04.}
      - {eval_time: 35m, alertname: WinnowIngestRefused}

  - name: a failed scrape does not bring back what is long past
    interval: 1m
    input_series:
      - {series: 'winnow_ingest_refused_requests_total{code="22P04"}', values: 1x99 stale 1x70}
      - {series: 'hdx_partition_bloom_filters_capped_total{table="t"}', values: 1x99 stale 1x70}
    alert_rule_test:
      - {eval_time: 110m, alertname: WinnowIngestRefused}
      - {eval_time: 160m, alertname: WinnowFiltersCapped}

  - name: a disk is nearly full with less than a tenth free
    interval: 1m
    input_series:
      - {series: winnow_disk_size_bytes, values: 1000x30}
      - {series: winnow_disk_free_bytes, values: 110x10 80x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: WinnowDiskNearlyFull}
      - eval_time: 20m
        alertname: WinnowDiskNearlyFull
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The data folder's disk has 8% free.}
