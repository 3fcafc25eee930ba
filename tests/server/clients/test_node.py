"""node-postgres, through node/program.mjs."""

import json
from pathlib import Path

from twins import run_client, running_twins

PROGRAM = Path(__file__).with_name("node") / "program.mjs"


def test_rows_columns_and_errors_are_as_on_postgres(tmp_path):
    def run(address):
        return json.loads(run_client("node", PROGRAM, address.url("postgresql")).stdout)

    with running_twins(tmp_path) as twins:
        answers = twins.agree_on(run)
    outcomes = [answer.get("code") or answer["rowCount"] for answer in answers]
    assert outcomes == [2, 1, 1, None, 1, 1, "42703", None, 2]
