"""Sums up, by service, all the rows of the traces that had a 503, into the table failed_traces.

It logs in as the user in PGUSER, with the password in PGPASSWORD.
"""

import argparse
import os

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from winnow_spark import Winnow, bloom_filter_agg, might_contain_sql


def main(table: str, servers: list[str]) -> None:
    spark = SparkSession.builder.appName("failed traces").getOrCreate()
    user, password = os.environ.get("PGUSER", "spark"), os.environ.get("PGPASSWORD", "")
    winnow = Winnow(spark, servers, user=user, password=password)

    with winnow.snapshot() as snapshot:
        failed = snapshot.read(table).where("status = 503").select("trace_id").distinct().cache()
        summary = bloom_filter_agg(F.xxhash64("trace_id"), max(failed.count(), 1))
        [(bits,)] = failed.select(summary).collect()

        # Only rows that pass the filter leave Winnow. The join drops the false positives.
        likely = snapshot.read(table, where=might_contain_sql(bits, "xxhash64(trace_id)"))
        sums = [F.count("*").alias("row_count"), F.sum("bytes").alias("bytes")]
        winnow.append(
            likely.join(failed, "trace_id").groupBy("service").agg(*sums), "failed_traces"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="logs", help="one with the columns of the sample")
    parser.add_argument("servers", nargs="+", metavar="HOST:PORT")
    main(**vars(parser.parse_args()))
