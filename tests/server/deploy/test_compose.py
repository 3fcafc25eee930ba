"""compose.yaml, the first start and the image's scripts, as far as they run without Docker."""

import json
import re
import shutil
import subprocess

import psycopg
import pytest
import yaml
from conftest import HOST, ROOT, environment_with
from docker.utils.build import exclude_paths
from stack import SERVICES, STAGE, Stack, command_of, health_check, run, uid_of

DEBIAN_COMPOSE = "/usr/bin/docker-compose"


@pytest.fixture
def stack(tmp_path):
    return Stack(tmp_path)


@pytest.fixture(scope="module", params=["Debian", "conda-forge"])
def compose(request):
    if request.param == "Debian":
        return DEBIAN_COMPOSE
    if not shutil.which("micromamba"):
        pytest.skip("the current Compose comes from micromamba, which is not installed")
    prefix = ROOT / "build/compose"
    if not (prefix / "bin/docker-compose").exists():
        run(*"micromamba create --yes -c conda-forge docker-compose --prefix".split(), prefix)
    return prefix / "bin/docker-compose"


def test_compose_takes_the_file_from_the_root_without_a_warning(compose):
    profiles = {profile for service in SERVICES.values() for profile in service.get("profiles", [])}
    command = [compose, *(word for each in profiles for word in ["--profile", each]), "config"]
    options = {"cwd": ROOT, "env": environment_with(), "capture_output": True, "text": True}
    result = subprocess.run(command, **options)
    assert (result.returncode, result.stderr) == (0, "")
    services = yaml.safe_load(result.stdout)["services"]
    assert services.keys() == SERVICES.keys()

    ports = [port for service in services.values() for port in service.get("ports", [])]
    hosts = [port["host_ip"] if isinstance(port, dict) else port.split(":")[0] for port in ports]
    assert hosts == ["127.0.0.1"] * 8


def test_the_sample_the_logins_and_the_cluster_run_only_on_request():
    started = {name for name, service in SERVICES.items() if "profiles" not in service}
    assert started == {"secrets", "winnow", "prometheus", "grafana"}


def test_images_are_pinned_and_only_the_secrets_need_root():
    images = [service["image"] for service in SERVICES.values() if "image" in service]
    images += re.findall(r"(?m)^FROM (\S+)", (ROOT / "docker/Dockerfile").read_text())
    assert [image for image in images if not re.search(r":v?\d+\.\d+", image)] == []
    as_root = {name for name, service in SERVICES.items() if uid_of(service) == 0}
    assert as_root == {"secrets", "logins"}


def test_a_drain_ends_before_docker_kills():
    winnow = SERVICES["winnow"]
    drain, grace = winnow["environment"]["WINNOW_DRAIN_TIMEOUT"], winnow["stop_grace_period"]
    assert int(drain.removesuffix("s")) + 10 <= int(grace.removesuffix("s"))


def test_the_context_has_what_the_build_reads_and_no_data(tmp_path):
    needed = ["run", "CMakePresets.json", "README.md", "docs/metrics.md", "scripts/package.sh"]
    needed += ["packaging/debian/rules", "docker/prometheus/alerts.yaml", "bench/generate.cpp"]
    copies = [rest.split()[0] for name, rest in STAGE if name == "COPY" and "--from" not in rest]
    needed += [str(path.relative_to(ROOT)) for copy in copies for path in (ROOT / copy).iterdir()]
    unwanted = [".git/HEAD", "build/release/winnow", "winnow-data/catalog", "bench/node_modules/a"]
    for name in needed + unwanted:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    lines = (ROOT / ".dockerignore").read_text().splitlines()
    context = exclude_paths(str(tmp_path), [line for line in lines if line[:1] not in "#"])
    assert {name for name in context if (tmp_path / name).is_file()} == set(needed)


def contents(stack):
    return {path.name: path.read_text() for path in (stack.volume / "current").iterdir()}


def test_secrets_are_made_once_and_never_printed(stack, tmp_path):
    output = stack.make_secrets()
    first = contents(stack)
    output += stack.make_secrets()
    assert contents(stack) == first
    assert output.count("docker compose run --rm logins") == 2
    assert not re.search(r"[0-9a-f]{16}", output)

    (tmp_path / "other").mkdir()
    other = Stack(tmp_path / "other")
    other.make_secrets()
    secrets = [re.findall(r"[0-9a-f]{32,}", str(contents(each))) for each in [stack, other]]
    # Seven passwords, and four tokens with their verifiers.
    assert len(set(secrets[0])) == 15
    assert not set(secrets[0]) & set(secrets[1])


def test_a_first_start_that_fails_leaves_nothing_to_be_mistaken_for_secrets(stack):
    stack.add_program("sync", "exit 1")
    with pytest.raises(AssertionError):
        stack.make_secrets()
    assert [path.name for path in stack.volume.iterdir()] == ["draft"]

    (stack.programs / "sync").unlink()
    assert "Generated" in stack.make_secrets()
    assert [path.name for path in stack.volume.iterdir()] == ["current"]


def test_each_service_can_read_just_the_secrets_that_it_names(stack):
    stack.make_secrets()
    listing = stack.run_as_root("find", stack.volume, "-type", "f", "-printf", r"%f %U %m\n")
    found = {name: (int(uid), mode) for name, uid, mode in map(str.split, listing.splitlines())}

    named = {}
    for service in SERVICES.values():
        mounts = [volume.split(":")[0] for volume in service["volumes"] if volume.startswith("./")]
        files = [path for mount in mounts for path in (ROOT / mount).iterdir()]
        assert files or not mounts
        text = str(service) + "".join(path.read_text() for path in files)
        for name in re.findall(r"/secrets/current/([\w.-]+)", text):
            assert "secrets:/secrets:ro" in service["volumes"]
            assert named.setdefault(name, (uid_of(service), "400"))[0] == uid_of(service)
    assert found == named


def test_each_login_works_and_has_no_more_rights_than_it_needs(stack, start_server):
    stack.make_secrets()
    server = stack.start(start_server)
    logins = stack.logins()
    tokens = {
        "admin": logins["Winnow", "admin", "token"],
        "shipper": logins["Winnow", "shipper", "token"],
        "prometheus": stack.secret("/secrets/current/prometheus-token"),
        "sample": stack.secret("/secrets/current/sample-token"),
        "nobody": "",
    }

    def allowed(path, body):
        def status(token):
            return server.request("POST", path, body, {"Authorization": "Bearer " + token}).status

        return {name for name, token in tokens.items() if status(token) == 200}

    assert allowed("/ingest/logs", '{"id": 1}') == {"admin", "shipper"}
    assert allowed("/query", "SELECT * FROM logs") == {"admin", "prometheus"}
    assert allowed("/query", "DELETE FROM logs") == {"admin"}

    def execute(user, password, statement):
        address = {"host": HOST, "port": server.pg_port, "dbname": "winnow"}
        with psycopg.connect(user=user, password=password, **address) as connection:
            connection.execute(statement)

    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        execute(
            "grafana", stack.secret("/secrets/current/grafana-winnow-password"), "TRUNCATE logs"
        )
    execute("admin", logins["Winnow", "admin", "password"], "DROP TABLE logs")

    grafana_password = SERVICES["grafana"]["environment"]["GF_SECURITY_ADMIN_PASSWORD__FILE"]
    assert logins["Grafana", "admin", "password"] == stack.secret(grafana_password)
    assert not re.search(r"[0-9a-f]{32}", server.log)


def test_the_parts_of_the_cluster_agree_on_their_secrets(stack, start_server):
    stack.make_secrets()
    settings = yaml.safe_load(stack.secret("/secrets/current/cluster.yaml"))
    [key] = json.loads(stack.secret("/secrets/current/bucket.json"))["identities"][0]["credentials"]
    s3 = settings["s3"]
    assert key == {"accessKey": s3["access_key_id"], "secretKey": s3["secret_access_key"]}
    catalog = SERVICES["catalog"]["environment"]
    login = f"{catalog['POSTGRES_USER']}:{stack.secret(catalog['POSTGRES_PASSWORD_FILE'])}"
    assert settings["catalog"]["url"] == f"postgresql://{login}@catalog/winnow"

    _, _, *arguments = map(stack.local, command_of(SERVICES["winnow-1"]))
    alone = start_server({"s3.bucket": "none", "catalog.url": "none"}, arguments)
    password = stack.secret("/secrets/current/spark-password")
    with alone.connect(user="spark", password=password) as connection:
        connection.execute("CREATE TABLE failed_traces (n int)")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            connection.execute("CREATE TABLE other (n int)")


def test_the_health_check_follows_the_server(stack, start_server):
    stack.make_secrets()
    server = stack.start(start_server)
    stack.run(*health_check(), WINNOW_HTTP_PORT=str(server.http_port))
    server.stop()
    with pytest.raises(AssertionError, match="refused"):
        stack.run(*health_check(), WINNOW_HTTP_PORT=str(server.http_port))
