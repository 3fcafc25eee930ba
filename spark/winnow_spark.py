"""Reads and writes Winnow from PySpark, through pgJDBC. See docs/spark.md."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql.functions import lit

DRIVER = "org.postgresql.Driver"
ROWS_AT_ONCE = 10_000
REPEATABLE_READ = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"


class Winnow:
    """One server, or some of a cluster, as HOST:PORT. The properties are pgJDBC's."""

    def __init__(self, spark: SparkSession, servers: Sequence[str], **properties: str) -> None:
        if isinstance(servers, str) or not servers:
            raise ValueError(f"servers must be a list of HOST:PORT, not {servers!r}")
        self.spark = spark
        self.servers = list(servers)
        self.properties = {"driver": DRIVER, "ApplicationName": "spark", **properties}

    def url(self, first: int = 0) -> str:
        """pgJDBC tries the servers in turn, from that one on."""
        return f"jdbc:postgresql://{','.join(self.servers[first:] + self.servers[:first])}/winnow"

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """The newest commit. Its frames can be computed until the block ends."""
        with contextlib.closing(self._connect()) as connection:
            connection.setAutoCommit(False)
            connection.createStatement().execute(
                f"{REPEATABLE_READ}; SET idle_in_transaction_session_timeout = 0"
            )
            yield Snapshot(self, connection)

    def append(self, frame: DataFrame, table: str) -> None:
        """Each task commits by itself."""
        properties = {
            "loadBalanceHosts": "true",
            "reWriteBatchedInserts": "true",
            "batchsize": str(ROWS_AT_ONCE),
            "stringtype": "unspecified",  # So that text can go into uuid, inet and jsonb.
            **self.properties,
        }
        frame.write.jdbc(self.url(), _quoted(table), "append", properties)

    def _connect(self) -> Any:
        java: Any = self.spark._jvm
        java.org.apache.spark.sql.execution.datasources.jdbc.DriverRegistry.register(DRIVER)
        properties = java.java.util.Properties()
        for name, value in self.properties.items():
            properties.setProperty(name, value)
        return java.java.sql.DriverManager.getConnection(self.url(), properties)


class Snapshot:
    """One commit, which every task reads, on whichever server. Winnow.snapshot makes it."""

    def __init__(self, winnow: Winnow, connection: Any) -> None:
        self._winnow = winnow
        self._connection = connection
        self.name = self._ask("SELECT pg_export_snapshot()")

    def read(self, table: str, where: str = "true", tasks: int | None = None) -> DataFrame:
        """`where` is in Winnow's SQL. By default there are two tasks for each of Spark's cores."""
        listed = self._ask(
            "SELECT string_agg(partition_id || ':' || row_count - deleted_rows, ' ') "
            "FROM system.partitions WHERE table_name = ?",
            table,
        )
        if listed is None:
            return self._load(0, _quoted(table), [where])

        pairs = (pair.split(":") for pair in listed.split())
        sizes = {int(partition): int(rows) for partition, rows in pairs}
        count = len(self._winnow.servers)
        tasks = tasks or 2 * self._winnow.spark.sparkContext.defaultParallelism
        frames = []
        for server in range(count):
            own = {each: rows for each, rows in sizes.items() if _server_of(each, count) == server}
            conditions = [
                f"_partition_id IN ({', '.join(map(str, share))}) AND ({where})"
                for share in _share_out(own, max(1, tasks // count))
            ]
            if conditions:
                frames.append(self._load(server, _quoted(table), conditions))
        return functools.reduce(lambda left, right: left.union(right), frames)

    def query(self, sql: str) -> DataFrame:
        """One server runs it whole."""
        return self._load(0, f"({sql}) AS query", ["true"])

    def _load(self, server: int, source: str, conditions: list[str]) -> DataFrame:
        properties = {
            "fetchsize": str(ROWS_AT_ONCE),
            **self._winnow.properties,
            "sessionInitStatement": (
                f"BEGIN; {REPEATABLE_READ}; SET TRANSACTION SNAPSHOT '{self.name}'"
            ),
        }
        url = self._winnow.url(server)
        reader = self._winnow.spark.read
        return reader.jdbc(url, source, predicates=conditions, properties=properties)

    def _ask(self, sql: str, *texts: str) -> str | None:
        """For a query of one value."""
        statement = self._connection.prepareStatement(sql)
        for number, text in enumerate(texts, start=1):
            statement.setString(number, text)
        rows = statement.executeQuery()
        rows.next()
        value: str | None = rows.getString(1)
        return value


def bloom_filter_agg(value: Column, items: int, bits: int | None = None) -> Column:
    """Spark's own aggregate, for which it has no public name."""
    sizes = [lit(size).cast("bigint") for size in ([items] if bits is None else [items, bits])]
    arguments = [column._jc for column in [value, *sizes]]
    return Column(_java().PythonSQLUtils.internalFn("bloom_filter_agg", _array_of(arguments)))


def might_contain(bits: bytes | None, value: Column) -> Column:
    """Spark's own test, likewise. `value` is a bigint."""
    java = _java().org.apache.spark.sql
    convert = java.classic.ExpressionUtils
    test = java.catalyst.expressions.BloomFilterMightContain(
        convert.expression(lit(bits).cast("binary")._jc), convert.expression(value._jc)
    )
    return Column(convert.column(test))


def might_contain_sql(bits: bytes | None, value: str) -> str:
    """The same test for Snapshot.read. `value` is in Winnow's SQL. A filter of no keys is None."""
    literal = "NULL" if bits is None else f"'\\x{bits.hex()}'"
    return f"might_contain({literal}::bytea, {value})"


def _java() -> Any:
    return SparkSession.active()._jvm


def _array_of(columns: list[Any]) -> Any:
    return _java().PythonUtils.toSeq(columns)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _server_of(partition: int, count: int) -> int:
    """Ids may come at any stride, so they are scattered first."""
    return (partition * 0x9E3779B9 % 2**32) * count >> 32


def _share_out(sizes: dict[int, int], count: int) -> list[list[int]]:
    """Each partition, from the largest on, goes to the share that has fewest rows."""
    shares: list[list[int]] = [[] for _ in range(min(count, len(sizes)))]
    totals = [0] * len(shares)
    for partition in sorted(sizes, key=lambda each: -sizes[each]):
        least = totals.index(min(totals))
        shares[least].append(partition)
        totals[least] += sizes[partition]
    return shares
