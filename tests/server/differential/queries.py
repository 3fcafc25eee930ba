"""Random queries, each of which has only one right answer."""

import re
from dataclasses import dataclass, field, replace

from . import forms
from .tables import KINDS, TYPES, Column, Table, make_literal

# About how many rows a statement may make if every join is a nested loop.
BUDGET = 20_000


@dataclass
class Place:
    """What an expression may use."""

    columns: list = field(default_factory=list)
    outer: list = field(default_factory=list)
    tables: list = field(default_factory=list)
    budget: float = BUDGET
    nesting: int = 0  # How many more levels of subqueries there may be.
    ungrouped: "Place" = None  # Where aggregates are allowed, the place of their arguments.

    def inside(self):
        """The place of a subquery."""
        return Place([], self.columns + self.outer, self.tables, self.budget, self.nesting - 1)


@dataclass
class Query:
    sql: str
    row_count: float  # At most.
    is_ordered: bool = False
    is_exact: bool = False


class Generator:
    def __init__(self, random, tables):
        self.random = random
        self.tables = tables
        self.name_count = 0

    def statement(self):
        self.name_count = 0
        # Over no rows, whether a constant that fails is an error depends on when it is computed.
        filled = [table for table in self.tables if table.row_count > 0]
        if filled and self.chance(0.15):
            return self.computation(self.random.choice(filled))
        place = Place(tables=self.tables, nesting=self.random.choice([0, 1, 1, 2, 2, 3]))
        return self.query(self.kinds(), place)

    def computation(self, table):
        """One expression, which may fail, of every row of a table."""
        kind = self.random.choice(list(TYPES))
        form = self.random.choice(forms.RISKY[kind] + forms.SAFE[kind])
        sql = f"SELECT {self.fill(form, kind, Place(table.columns), 1)} FROM {table.name}"
        return Query(sql, table.row_count, is_exact=True)

    # Choices

    def chance(self, probability):
        return self.random.random() < probability

    def kinds(self):
        return self.random.choices(KINDS, k=self.random.randint(1, 3))

    def new_name(self, prefix):
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def kind_at(self, place):
        columns = place.columns + place.outer
        return self.random.choice(columns).kind if columns else self.random.choice(KINDS)

    def sort_keys(self, keys):
        directions = ["", "", " DESC", " NULLS FIRST", " DESC NULLS LAST"]
        return ", ".join(f"{key}{self.random.choice(directions)}" for key in keys)

    # Expressions

    def expression(self, kind, place, depth=2):
        if place.ungrouped and kind in forms.AGGREGATES and self.chance(0.5):
            return self.aggregate(kind, place.ungrouped)
        if depth > 0 and place.nesting > 0 and self.chance(0.3 if kind == "bool" else 0.1):
            return self.subquery(kind, place, depth)
        if depth <= 0 or self.chance(0.05 if kind == "bool" else 0.55):
            return self.leaf(kind, place)
        if kind == "bool" and self.chance(0.55):
            return self.fill(self.random.choice(forms.COMPARISONS), kind, place, depth - 1)
        choices = forms.OF_ANY_KIND if self.chance(0.3) else forms.SAFE[kind]
        return self.fill(self.random.choice(choices), kind, place, depth - 1)

    def leaf(self, kind, place):
        columns = place.outer if place.outer and self.chance(0.35) else place.columns
        fitting = [column.sql for column in columns if column.kind == kind]
        if fitting and self.chance(0.75):
            return self.random.choice(fitting)
        return make_literal(self.random, kind)

    def fill(self, form, kind, place, depth):
        kinds = {"same": kind, "other": self.kind_at(place)}
        parts = []

        def part(match):
            if match[1] != "first":
                parts.append(self.expression(kinds.get(match[1], match[1]), place, depth))
            return parts[0 if match[1] == "first" else -1]

        return re.sub(r"\{(\w+)\}", part, form)

    def aggregate(self, kind, place, over=""):
        if kind in forms.ORDERED_AGGREGATES and not over and self.chance(0.3):
            call, around = self.random.choice(forms.ORDERED_AGGREGATES[kind]), "@"
        else:
            call, around = self.random.choice(forms.AGGREGATES[kind])
        # One that read only outer columns would belong to the outer query.
        own = replace(place, outer=[]) if self.chance(0.7) else place
        call = self.fill(call, kind, own, 1)
        if own.outer or self.chance(0.2):
            anchor = self.random.choice(place.columns).sql
            call += f" FILTER (WHERE {anchor} IS NULL OR {self.expression('bool', own, 1)})"
        return around.replace("@", call + over)

    def subquery(self, kind, place, depth):
        inner = place.inside()
        if self.chance(0.2):
            inner.outer = []
        if kind == "bool" and self.chance(0.9):
            if self.chance(0.4):
                return (
                    f"({self.random.choice(['', 'NOT '])}EXISTS ({self.query(['int'], inner).sql}))"
                )
            kinds = [self.kind_at(place) for _ in range(self.random.choice([1, 1, 1, 2]))]
            operand = ", ".join(self.expression(each, place, depth - 1) for each in kinds)
            test = self.random.choice(["IN", "IN", "NOT IN", "NOT IN", "< ANY", ">= ALL", "= ALL"])
            return f"(({operand}) {test} ({self.query(kinds, inner).sql}))"
        if kind == "array" and self.chance(0.5):
            rows = self.query(["int"], inner).sql
            return f"ARRAY(SELECT (n % 9)::int FROM ({rows}) s (n) ORDER BY 1 DESC LIMIT 5)"
        if kind in forms.AGGREGATES and self.chance(0.6):
            source, within, _ = self.source(inner)
            return f"(SELECT {self.aggregate(kind, within)} {source})"
        return f"({self.select([kind], inner).sql} ORDER BY {self.sort_keys([1])} LIMIT 1)"

    # Windows

    def window_call(self, kind, place, order):
        """`order` has all the columns, so rows that tie in it cannot be told apart."""
        keys = [self.leaf(self.kind_at(place), place) for _ in range(self.random.randint(0, 2))]
        partition = f"PARTITION BY {', '.join(keys)} " if keys else ""
        if order:
            over = f" OVER ({partition}ORDER BY {order} {self.frame('ROWS')})"
            calls = ["lag({same})", "lead({same}, 2, {same})", "first_value({same})"]
            calls += ["last_value({same})", "nth_value({same}, 2)"]
            calls += ["row_number()", "row_number()", "ntile(3)"] if kind == "int" else []
        else:
            key = self.sort_keys([f"{self.leaf('int', place)} % 1000"])
            ordering = f"ORDER BY {key} {self.frame(self.random.choice(['RANGE', 'GROUPS']))}"
            over = f" OVER ({partition}{ordering if self.chance(0.8) else ''})"
            calls = {"int": ["rank()", "dense_rank()"]}.get(kind)
        if kind in forms.AGGREGATES and (not calls or self.chance(0.5)):
            return self.aggregate(kind, place, over)
        return self.fill(self.random.choice(calls), kind, place, 1) + over if calls else None

    def frame(self, unit):
        before, after = self.random.choices([0, 1, 2, 5, 50], k=2)
        bounds = ["UNBOUNDED PRECEDING", f"{before} PRECEDING", "CURRENT ROW"]
        bounds += [f"{after} FOLLOWING", "UNBOUNDED FOLLOWING"]
        start = self.random.randrange(4)
        end = self.random.randrange(max(start, 1), 5)
        return f"{unit} BETWEEN {bounds[start]} AND {bounds[end]}" if self.chance(0.7) else ""

    # FROM

    def from_item(self, place, earlier):
        """Returns its SQL, its columns, and how many rows it may have."""
        name = self.new_name("r")
        tables = [table for table in place.tables if table.row_count <= place.budget]
        lateral = replace(place, outer=earlier + place.outer)
        if self.chance(0.08):
            call, kinds = self.random.choice(TABLE_FUNCTIONS)
            sql, row_count = self.fill(call, "int", replace(lateral, nesting=0), 0), 4
        elif place.nesting > 0 and self.chance(0.3):
            kinds = self.kinds()
            is_lateral = earlier and self.chance(0.4)
            query = self.query(kinds, (lateral if is_lateral else place).inside())
            sql, row_count = f"{'LATERAL ' if is_lateral else ''}({query.sql})", query.row_count
        elif tables:
            table = self.random.choice(tables)
            kinds = [column.kind for column in table.columns]
            sql, row_count = table.name, table.row_count
        else:
            kinds = self.kinds()
            sql, row_count = f"({self.values(kinds, replace(place, nesting=0))})", 2

        names = [f"c{position}" for position in range(len(kinds))]
        columns = [Column(f"{name}.{each}", kind) for each, kind in zip(names, kinds)]
        return f"{sql} {name} ({', '.join(names)})", columns, max(row_count, 1)

    def values(self, kinds, place):
        rows = [", ".join(self.expression(kind, place, 1) for kind in kinds) for _ in range(2)]
        return f"VALUES ({'), ('.join(rows)})"

    def equality(self, left, right):
        pairs = [(a, b) for a in left for b in right if a.kind == b.kind]
        if not pairs:
            return "true"
        first, second = self.random.choice(pairs)
        return f"{first.sql} = {second.sql}"

    def source(self, place):
        """Returns FROM and WHERE, the place after them, and how many rows they may give."""
        sql, columns, row_count = self.from_item(place, [])
        joined = columns
        conditions = []
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 2, 3])):
            join = self.random.choice([",", "JOIN", "JOIN", "LEFT", "LEFT", "RIGHT", "FULL"])
            rest = replace(place, budget=place.budget / row_count)
            item, added, count = self.from_item(rest, [] if join in ("RIGHT", "FULL") else columns)
            row_count *= count
            if join == ",":
                conditions.append(self.equality(columns, added))
                sql, joined = f"{sql}, {item}", added
            else:
                both = replace(place, columns=joined + added, budget=place.budget / row_count)
                condition = self.join_condition(join, self.equality(joined, added), both)
                sql += f" {join.removesuffix('JOIN')} JOIN {item} ON {condition}"
                joined = joined + added
            columns = columns + added

        within = replace(place, columns=columns, budget=place.budget / row_count)
        if place.outer and self.chance(0.6):
            conditions.append(self.equality(columns, place.outer))
        conditions += [
            self.expression("bool", within) for _ in range(self.random.choice([0, 0, 1, 1, 2]))
        ]
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        return f"FROM {sql}{where}", within, row_count

    def join_condition(self, join, equality, place):
        # PostgreSQL can make a full join only by hashing or merging.
        if self.chance(0.6) or (join == "FULL" and equality == "true"):
            return equality
        if join == "FULL":
            return f"{equality} AND {self.expression('bool', replace(place, nesting=0))}"
        other = self.expression("bool", place)
        return self.random.choice([f"{equality} AND {other}", f"{equality} OR {other}", other])

    # Queries

    def select(self, kinds, place):
        source, within, row_count = self.source(place)
        tail = ""
        if self.chance(0.3):
            keys = self.random.sample(
                within.columns, self.random.randint(0, min(2, len(within.columns)))
            )
            within = replace(within, columns=keys, ungrouped=within)
            tail = f" GROUP BY {', '.join(key.sql for key in keys)}" if keys else ""
            if not keys or self.chance(0.3):
                tail += f" HAVING count(*) < 2 OR {self.expression('bool', within)}"

        items = [self.expression(kind, within) for kind in kinds]
        if within.columns and self.chance(0.2):
            plain = replace(within, ungrouped=None)
            # Two windows could number rows that tie in different orders, so only one may care.
            columns = self.random.sample(within.columns, len(within.columns))
            order = self.sort_keys(column.sql for column in columns) if self.chance(0.6) else None
            for position, kind in enumerate(kinds):
                call = self.window_call(kind, plain, order if position == 0 else None)
                items[position] = call or items[position]

        listed = ", ".join(f"{item} AS o{position}" for position, item in enumerate(items))
        distinct = "DISTINCT " if self.chance(0.15) else ""
        return Query(f"SELECT {distinct}{listed} {source}{tail}", row_count)

    def with_query(self, kinds, place):
        name = self.new_name("w")
        own = self.kinds()
        if self.chance(0.3):
            own = ["int", "int"]
            body, row_count = self.recursion(name, place.inside())
        else:
            query = self.query(own, place.inside())
            body, row_count = query.sql, query.row_count
        columns = [Column(f"c{position}", kind) for position, kind in enumerate(own)]
        table = Table(name, columns, row_count)
        main = self.select(kinds, replace(place, tables=place.tables + [table] * 4))
        names = ", ".join(column.sql for column in columns)
        fence = self.random.choice(["", "", "MATERIALIZED "])
        return replace(main, sql=f"WITH RECURSIVE {name} ({names}) AS {fence}({body}) {main.sql}")

    def recursion(self, name, place):
        start = self.select(["int"], replace(place, budget=min(place.budget, 10)))
        last = self.new_name("r")
        columns = [Column(f"{last}.c0", "int"), Column(f"{last}.c1", "int")]
        within = replace(place, columns=columns, budget=min(place.budget / 100, 20))
        item, added, _ = self.from_item(replace(place, budget=min(place.budget, 3), nesting=0), [])
        within.columns = columns + added
        step = (
            f"SELECT ({self.expression('int', within)})::bigint, {last}.c1 + 1 "
            f"FROM {name} {last}, {item} WHERE {last}.c1 < 2 AND {self.expression('bool', within)}"
        )
        union = self.random.choice(["UNION", "UNION ALL"])
        return f"SELECT n::bigint, 0 FROM ({start.sql}) s (n) {union} {step}", 20 * start.row_count

    def set_operation(self, kinds, place):
        left, right = (self.query(kinds, replace(place, nesting=place.nesting - 1)) for _ in "ab")
        operator = self.random.choice(["UNION", "UNION", "INTERSECT", "EXCEPT"])
        operator += self.random.choice(["", " ALL"])
        return Query(f"({left.sql}) {operator} ({right.sql})", left.row_count + right.row_count)

    def query(self, kinds, place):
        makers = [self.select] * 8 + [self.set_operation, self.with_query]
        query = self.random.choice(makers if place.nesting > 0 else makers[:1])(kinds, place)
        if self.chance(0.6):
            return query

        positions = self.random.sample(range(1, len(kinds) + 1), len(kinds))
        sql = query.sql
        if self.chance(0.15):
            names = ", ".join(f"o{position}" for position in range(len(kinds)))
            sql = f"SELECT DISTINCT ON ({positions[0]}) * FROM ({sql}) s ({names})"
        sql += f" ORDER BY {self.sort_keys(positions)}"
        if self.chance(0.6):
            sql += f" LIMIT {self.random.choice([0, 1, 2, 3, 10])}"
            sql += f" OFFSET {self.random.choice([0, 0, 1, 4])}"
        return Query(sql, query.row_count, is_ordered=True)


TABLE_FUNCTIONS = [
    ("generate_series(1, {int} % 4)", ["int"]),
    ("unnest(({array})[:4]) WITH ORDINALITY", ["int", "int"]),
    ("unnest(({array})[:4], ARRAY[{text}])", ["int", "text"]),
    ("jsonb_each(jsonb_build_object('a', {int}, 'b', {text}))", ["text", "json"]),
]
