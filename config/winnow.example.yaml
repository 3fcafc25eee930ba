# Every setting of `winnow serve --config FILE`, at its default. See docs/settings.md.
# Sizes take B, kB, MB, GB or TB, in powers of 1024. Durations take ms, s, min, h or d.

# The folder that holds the catalog and the partitions.
data_dir: ./winnow-data

# Without users, the address must be a loopback one. Port 0 is any free port.
listen: 127.0.0.1
pg_port: 5477
http_port: 8477

# debug, info, warning, error or off.
log_level: info

# How many threads share the work of statements; 0 for one a core.
threads: 0

# The memory of all statements and loads together.
max_server_memory: 8GB

# Where statements keep the rows that do not fit in memory, and how much of them each may keep.
# none is the data folder, and 0 is no limit.
spill_dir: none
max_query_spill: 64GB

# How long running statements and uploads may go on after SIGTERM.
drain_timeout: 30s

# What each connection starts with, and may change with SET. A time-out of 0 is none.
statement_timeout: 0
max_query_memory: 4GB
idle_in_transaction_session_timeout: 1h

# `winnow passwd` and `winnow token` make the verifiers. See docs/security.md.
users: []
#  - {name: ada, role: admin, password: "SCRAM-SHA-256$4096:..."}
#  - {name: shipper, role: ingest, token: "sha256:...", tables: [logs, otel_*]}

tls:
  # The certificate of both ports with its chain, and its key, in PEM.
  cert_file: none
  key_file: none
  # Who may do without TLS once there is a certificate: loopback, all or none.
  plain_clients: loopback

# Limits. See docs/limits.md. A time-out or a size of 0 is none.
max_connections: 1000
max_connections_per_user: 0
# A statement that has run for queue_queries_after needs one of these places, or waits for one.
max_running_queries: 16
max_queued_queries: 256
queue_queries_after: 100ms
login_timeout: 10s
receive_timeout: 5min
send_timeout: 5min
max_message_bytes: 64MB
max_body_bytes: 0

# How many statements system.query_history keeps.
query_history_size: 1000
# A statement that takes this long is logged, without its literals; 0 for none.
slow_query_threshold: 10s
# How long system.audit keeps a deletion after its erasure; 0 for ever.
audit_retention: 0

partition_bloom:
  # Whether new partitions get Bloom filters (format v4) or none (format v3).
  enabled: true
  # The percentage of absent keys that a new filter is sized to pass. Fractions are allowed.
  false_rate_pct: 10
  # The largest filter of one column's values in one partition, and of its tokens and JSON paths.
  max_bytes_per_column: 131072
  max_inner_bytes_per_column: 1048576
  # The most bits that a key sets in a filter.
  max_hash_funcs: 7
  # The memory of all filters. A partition past it is answered by its index.
  max_memory_bytes: 1GB

runtime_filter:
  # The items that bloom_filter_agg expects, and the bits that it takes, unless it is told.
  expected_num_items: 1000000
  num_bits: 8388608
  # The most that any filter is sized for, and takes.
  max_num_items: 4000000
  max_num_bits: 67108864
  # What bloom_filter_agg writes. Spark 4.0 reads only version 1.
  format_version: 2

merge:
  # Whether small partitions are merged in the background.
  enabled: true
  # How long deleted rows and dropped columns stay on disk if nobody runs VACUUM.
  purge_deleted_after: 24h
  # How many partitions of a table may await merging before its writers are refused.
  max_backlog: 1000

ingest:
  # The retention of the tables that loads create, if they have a time column.
  default_retention: none
  # How long a request is remembered, so that it lands once if it is sent again.
  idempotency_window: 24h

storage:
  # The rows in a block, which is the least that a scan reads.
  block_rows: 1024
  # The most rows in a new partition.
  max_partition_rows: 1000000
  # How many partition files are kept open, up to half of the process's limit on open files.
  max_open_files: 4096
  # The memory that keeps columns' dictionaries between statements.
  dictionary_cache_bytes: 256MB
  # The memory that keeps the blocks and index pages of scans and joins between statements.
  block_cache_bytes: 512MB

# With both a bucket and a catalog, the server is one of a cluster.
s3:
  # The bucket that holds the partitions, and the folder in it.
  bucket: none
  prefix: none
  # The object store; none for Amazon's.
  endpoint: none
  region: us-east-1
  # Whether a URL has the bucket in its path or in its host: auto, path or host.
  addressing: auto
  # The key that signs requests, if not that of AWS_ACCESS_KEY_ID and its like.
  access_key_id: none
  secret_access_key: none
  session_token: none
  # The certificates to trust for https; none for the system's.
  ca_file: none
  # How long a request may take to connect, or may stall, and how often it is tried.
  timeout: 30s
  max_attempts: 8
  # How many requests of one thread run side by side.
  max_parallel_requests: 64
  # A larger file is uploaded in parts of this size.
  part_bytes: 8MB
  # The disk, in the data folder, that keeps what has been read from the bucket.
  cache_bytes: 4GB

catalog:
  # The PostgreSQL database, as libpq names one, and the schema in it.
  url: none
  schema: winnow
  # How long a server may be silent before the others go on without it.
  lease: 15s
