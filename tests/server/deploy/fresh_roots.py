"""The package and the image's run-time stage, each in a Debian root that has seen no checkout.

`./run package check` runs this, as root. systemd-nspawn enters the roots, and mounts only in a
namespace of its own, so removing a root cannot reach through a mount. No port is the host's.
"""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import PATIENCE_SECONDS, ROOT, wait_until
from stack import IMAGE, SERVICES, STAGE, command_of, health_check, run, uid_of

(PACKAGE,) = (ROOT / "build/package").glob("winnow_*.deb")
DOWNLOAD_SECONDS = 900
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
LOOKUP = "SELECT n FROM logs WHERE trace_id = 'trace-7'"


def find_mirror():
    listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)"]
    mirrors = run(*listing, "Origin: Debian", "Codename: bookworm").split()
    assert mirrors, "apt has no list of Debian 12's packages; run apt-get update"
    return mirrors[0]


@pytest.fixture(scope="module")
def pristine_root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debian") / "root"
    command = ["debootstrap", "--variant=minbase", "bookworm", folder, find_mirror()]
    run(*command, timeout=DOWNLOAD_SECONDS)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def root(pristine_root, tmp_path):
    run("cp", "--archive", pristine_root, tmp_path / "root")
    yield tmp_path / "root"
    shutil.rmtree(tmp_path / "root")


@pytest.fixture(autouse=True)
def keep_the_roots_own_tmp(monkeypatch):
    monkeypatch.setenv("SYSTEMD_NSPAWN_TMPFS_TMP", "0")


def entering(root, *options):
    command = ["systemd-nspawn", "--quiet", "--register=no", "--timezone=off", "--console=pipe"]
    if not Path("/run/systemd/system").exists():
        command.append("--keep-unit")
    return [*command, f"--directory={root}", *options]


def run_with_network(root, script):
    return run(*entering(root), "sh", "-c", script, timeout=DOWNLOAD_SECONDS)


@contextmanager
def container(command, log):
    """Gives the process of nspawn and the id of the container's first process."""
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)

    def find_first_process():
        assert process.poll() is None, log.read_text()
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        try:
            statuses = {child: Path(f"/proc/{child}/status").read_text() for child in children}
        except (FileNotFoundError, ProcessLookupError):
            return None
        is_first = re.compile(r"(?s)^Name:\t(systemd|winnow)\n.*\nNSpid:[\t\d]+\t1\n")
        return next((int(child) for child, text in statuses.items() if is_first.search(text)), None)

    try:
        yield process, wait_until(find_first_process, "the container has started")
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


def inside(pid):
    return ["nsenter", f"--target={pid}", "--all", "--root", "--wd", "env", "-i", f"PATH={PATH}"]


def succeeds(*command):
    return subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS).returncode == 0


def test_lintian_finds_no_fault():
    run("lintian", "--allow-root", "--fail-on", "error,warning", PACKAGE)


def test_the_package_serves_under_systemd_and_its_rows_outlive_it(root, tmp_path):
    shutil.copy(PACKAGE, root / "srv/winnow.deb")
    rows = [json.dumps({"trace_id": f"trace-{n}", "n": n}) for n in range(1000)]
    (root / "srv/logs.jsonl").write_text("\n".join(rows))
    apt = "DEBIAN_FRONTEND=noninteractive apt-get --yes --no-install-recommends"
    run_with_network(
        root, f"{apt} install systemd && {apt} install --download-only /srv/winnow.deb"
    )

    booting = entering(root, "--private-network", "--boot", "--link-journal=no")
    with container(booting, tmp_path / "log") as (_, pid):

        def shell(script):
            return run(*inside(pid), "sh", "-ec", script).strip()

        def wait_for_server():
            wait_until(lambda: succeeds(*inside(pid), "winnow", "sql", "SELECT 1"), "it answers")

        def value(statement):
            return shell(f'winnow sql --format csv "{statement}"').split()[-1]

        def server_pid():
            return shell("systemctl show --property MainPID --value winnow")

        wait_until(
            lambda: succeeds(*inside(pid), "systemctl", "is-active", "default.target"), "boot"
        )
        shell(f"{apt} install /srv/winnow.deb")
        wait_for_server()
        assert shell("systemctl is-enabled winnow") == "enabled"
        assert shell(f"stat --format=%U /proc/{server_pid()}") == "winnow"
        assert "Seccomp:\t2" in shell(f"cat /proc/{server_pid()}/status")

        shell("winnow load logs /srv/logs.jsonl")
        assert value(LOOKUP) == "7"
        assert "Bloom filter" in shell(f'winnow sql "EXPLAIN ANALYZE {LOOKUP}"')
        assert value("SELECT timestamptz '2026-01-01Z' AT TIME ZONE 'Asia/Tokyo'") == "09:00:00"
        shell("winnow sql 'DELETE FROM logs WHERE n = 8'; winnow sql VACUUM")

        history_size = "SELECT value FROM system.settings WHERE name = 'query_history_size'"
        first_pid = server_pid()
        shell("echo 'query_history_size: 77' >>/etc/winnow/winnow.yaml; systemctl reload winnow")
        wait_until(lambda: value(history_size) == "77", "the settings are reloaded")
        assert server_pid() == first_pid

        shell("dpkg --install /srv/winnow.deb")
        wait_for_server()
        assert server_pid() != first_pid and value(history_size) == "77"

        shell(f"{apt} remove winnow")
        assert server_pid() == "0" and (root / "etc/winnow/winnow.yaml").exists()
        shell(f"{apt} purge winnow")
        assert not (root / "etc/winnow").exists()
        assert shell("journalctl --unit winnow --output cat").count(" stopped\n") == 2

        shell(f"{apt} install /srv/winnow.deb")
        wait_for_server()
        assert (value(LOOKUP), value("SELECT count(*) FROM logs")) == ("7", "999")

        as_winnow = "setpriv --reuid winnow --regid winnow --clear-groups winnow"
        shell(
            f"""
            install -d -o winnow -m 0700 /var/backups/winnow
            {as_winnow} backup /var/backups/winnow
            winnow sql 'DROP TABLE logs'
            systemctl stop winnow
            mv /var/lib/winnow/data /var/lib/winnow/replaced
            {as_winnow} restore /var/backups/winnow --data-dir /var/lib/winnow/data
            systemctl start winnow
            """
        )
        wait_for_server()
        assert value(LOOKUP) == "7"


def copy_into(root, arguments):
    """COPY, with the checkout for the context and for the build stage's working folder."""
    source, target = arguments.replace("--from=build /source/", "").split()
    paths = list(ROOT.glob(source + "*" if source.endswith("/") else source))
    assert paths and target.endswith("/"), arguments
    for path in paths:
        shutil.copy(path, root / target.lstrip("/"))


def build_image(root):
    """Returns the image's environment."""
    environment = {}
    assert re.fullmatch(r"debian:12\.\d+-slim", IMAGE["FROM"])
    for instruction, arguments in STAGE:
        if instruction == "COPY":
            copy_into(root, arguments)
        elif instruction == "RUN":
            run_with_network(root, arguments)
        elif instruction == "ENV":
            environment.update([arguments.split("=", 1)])
        else:
            assert instruction in "FROM USER VOLUME EXPOSE HEALTHCHECK ENTRYPOINT CMD".split()
    return environment


class Engine:
    """Runs a service from the image as Docker would, with its user, capabilities and volumes."""

    def __init__(self, root, volumes):
        self.root = root
        self.volumes = volumes
        self.environment = build_image(root)
        # Compose's network gives the name.
        (root / "etc/hosts").write_text("127.0.0.1 localhost winnow\n")

    def mount(self, volume):
        name, target, *flags = volume.split(":")
        if not (self.volumes / name).exists():
            (self.root / target.lstrip("/")).mkdir(exist_ok=True)
            run("cp", "--archive", f"{self.root}{target}", self.volumes / name)
        return f"--bind{'-ro' if 'ro' in flags else ''}={self.volumes / name}:{target}"

    def as_user(self, service, command):
        uid, gid = service.get("user", IMAGE["USER"]).split(":")
        kept = "".join(",+" + name.lower() for name in service.get("cap_add", []))
        variables = {**self.environment, **service.get("environment", {})}
        return [
            *["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--no-new-privs"],
            *[f"--bounding-set=-all{kept}", "--inh-caps=-all"],
            *["env", *map("=".join, variables.items()), *command],
        ]

    def command(self, service, beside=None):
        network = (
            f"--network-namespace-path=/proc/{beside}/ns/net" if beside else "--private-network"
        )
        options = ["--read-only", network, *map(self.mount, service["volumes"])]
        options += [f"--tmpfs={path}:mode=1777" for path in service.get("tmpfs", [])]
        return [*entering(self.root, *options), *self.as_user(service, command_of(service))]

    @contextmanager
    def serving(self, service, log):
        """Waits for the health check. Afterwards, SIGTERM must end the server cleanly."""
        with container(self.command(service), log) as (process, pid):
            check = [*inside(pid), *self.as_user(service, health_check())]
            wait_until(lambda: process.poll() is not None or succeeds(*check), "it is healthy")
            assert process.poll() is None, log.read_text()
            assert Path(f"/proc/{pid}").stat().st_uid == uid_of(service) != 0
            yield pid
            os.kill(pid, signal.SIGTERM)
            assert process.wait(PATIENCE_SECONDS) == 0, log.read_text()


def test_the_image_serves_alone_and_as_compose_runs_it(root, tmp_path):
    engine = Engine(root, tmp_path)
    alone = {"volumes": [f"anonymous:{path}" for path in json.loads(IMAGE["VOLUME"])]}
    with engine.serving(alone, tmp_path / "log") as pid:
        run(*inside(pid), "winnow", "sql", "CREATE TABLE logs AS SELECT 'trace-7' trace_id, 4711 n")
    with engine.serving(alone, tmp_path / "log") as pid:
        assert "4711" in run(*inside(pid), "winnow", "sql", LOOKUP)

    assert "Generated" in run(*engine.command(SERVICES["secrets"]))
    assert "Keeping" in run(*engine.command(SERVICES["secrets"]))
    token = re.search(r"admin +token +(\S+)", run(*engine.command(SERVICES["logins"])))[1]

    sample = SERVICES["sample"]
    one_round = {**sample, "command": [*sample["command"][:-1], "1"]}
    with engine.serving(SERVICES["winnow"], tmp_path / "log") as pid:
        assert "Loaded 1000000 rows" in run(*engine.command(one_round, beside=pid))
        count = ["winnow", "sql", "SELECT count(*) FROM sample_logs"]
        assert "1000500" in run(*inside(pid), f"WINNOW_TOKEN={token}", *count)
        assert not succeeds(*inside(pid), *count)

        (root / "backup").mkdir()
        run("install", "--directory", f"--owner={uid_of(alone)}", tmp_path / "backup")
        volumes = [*SERVICES["winnow"]["volumes"], "backup:/backup"]
        client = {**SERVICES["winnow"], "environment": {"WINNOW_TOKEN": token}, "volumes": volumes}
        for command in [
            "backup /backup --url http://winnow:8477",
            "restore /backup --data-dir /var/lib/winnow/restored",
        ]:
            one_off = engine.command({**client, "command": command.split()}, beside=pid)
            assert "rows 1000500" in run(*one_off)

        names = [path.name for path in (tmp_path / "secrets/current").iterdir()]
        reading = f"cd /secrets/current; for name in {' '.join(names)}; do"
        reading += " if cat $name >/dev/null 2>&1; then echo $name; fi; done"
        readable = {
            name: sorted(run(*inside(pid), *engine.as_user(service, ["sh", "-c", reading])).split())
            for name, service in SERVICES.items()
            if name in ("winnow", "prometheus", "grafana", "logins", "sample", "catalog", "bucket")
        }
    assert readable == {
        "winnow": ["cluster.yaml", "winnow.yaml"],
        "catalog": ["catalog-password"],
        "bucket": ["bucket.json"],
        "prometheus": ["prometheus-token"],
        "grafana": ["grafana-admin-password", "grafana-secret-key", "grafana-winnow-password"],
        "logins": ["logins"],
        "sample": ["sample-token"],
    }
