"""A Spark job for test_spark_jobs.py. It prints, as JSON, what both systems answered."""

import json
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from winnow_spark import Winnow, bloom_filter_agg, might_contain, might_contain_sql

spark = SparkSession.builder.getOrCreate()
winnow = Winnow(spark, sys.argv[1:], user="spark")


def rows_of(frame):
    return sorted(list(map(str, row)) for row in frame.collect())


def compare_aggregates():
    """Waits until the test's writer has retired some of the snapshot's partitions."""
    with winnow.snapshot() as snapshot:
        ids = "SELECT partition_id FROM system.partitions WHERE table_name = 'events'"
        pinned = set(snapshot.query(ids).collect())
        while True:
            with winnow.snapshot() as later:
                if not pinned <= set(later.query(ids).collect()):
                    break
        events = snapshot.read("events", tasks=6)
        wanted = "n % 3 = 0 AND n > 10"
        sums = events.where(wanted).groupBy("kind").agg(F.count("*"), F.sum("n"))
        own = f"SELECT kind, count(*), sum(n)::bigint FROM events WHERE {wanted} GROUP BY 1"
        return {
            "spark": rows_of(sums),
            "winnow": rows_of(snapshot.query(own)),
            "tasks": events.rdd.getNumPartitions(),
        }


def compare_filters(snapshot, column):
    keys, probes = snapshot.read("keys"), snapshot.read("probes")
    [(of_spark,)] = keys.select(bloom_filter_agg(F.xxhash64(column), 1000, 9001)).collect()
    own = f"SELECT bloom_filter_agg(xxhash64({column}), 1000, 9001) FROM keys"
    [(of_winnow,)] = snapshot.query(own).collect()
    in_winnow = snapshot.read("probes", where=might_contain_sql(of_spark, f"xxhash64({column})"))
    in_spark = probes.where(might_contain(of_winnow, F.xxhash64(column)))
    return {
        "bytes": [of_spark.hex(), of_winnow.hex()],
        "passed": [
            sorted(row.n for row in each.select("n").collect()) for each in [in_winnow, in_spark]
        ],
    }


found = {"aggregates": compare_aggregates()}
with winnow.snapshot() as fixed:
    found["filters"] = [compare_filters(fixed, column) for column in ["n", "id", "ts"]]
    found["one row"] = rows_of(fixed.read("probes").where(F.col("id") == "id-77").select("n"))
    found["view"] = fixed.read("few").count()
    winnow.append(fixed.read('odd "name"'), "copied")
print("FOUND", json.dumps(found))
