"""What compose.yaml and the Dockerfile say, and a way to do the first start without being root."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import yaml
from conftest import BINARY, PATIENCE_SECONDS, ROOT, environment_with

BUILD = Path(BINARY).parent
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
SECRETS = "/secrets"


def read_run_time_stage():
    """The instructions of the Dockerfile's last stage, as pairs of a name and the rest."""
    text = re.sub(r"(?m)^#.*", "", (ROOT / "docker/Dockerfile").read_text()).replace("\\\n", "")
    stage = text[text.rindex("\nFROM ") :]
    return [tuple(line.split(" ", 1)) for line in stage.splitlines() if line]


STAGE = read_run_time_stage()
IMAGE = dict(STAGE)


def command_of(service):
    entry_point = service.get("entrypoint") or json.loads(IMAGE["ENTRYPOINT"])
    return entry_point + (service.get("command") or json.loads(IMAGE["CMD"]))


def health_check():
    return json.loads(IMAGE["HEALTHCHECK"].split(" CMD ")[1])


def uid_of(service):
    return int(service.get("user", IMAGE["USER"]).split(":")[0])


def mounted_file(service, path):
    """The file of the checkout that a service sees at `path`."""
    for volume in service["volumes"]:
        source, target = volume.split(":")[:2]
        if source.startswith("./") and Path(path).is_relative_to(target):
            return ROOT / source / Path(path).relative_to(target)
    raise AssertionError(f"nothing is mounted at {path}")


def run(*command, **options):
    """Returns the output of a command that must succeed."""
    options = {"timeout": PATIENCE_SECONDS, "stdin": subprocess.DEVNULL, **options}
    result = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


class Stack:
    """The image's programs on a PATH, and a folder that stands for the volume of secrets."""

    def __init__(self, folder):
        self.volume = folder / "secrets"
        self.programs = folder / "programs"
        self._owners = folder / "owners"
        self.volume.mkdir()
        self.programs.mkdir()
        self._owners.touch()
        self.add_program("winnow", f'exec {shlex.quote(BINARY)} "$@"')
        (self.programs / "winnow_generate").symlink_to(BUILD / "bench/winnow_generate")

    def add_program(self, name, script):
        # A sanitizer refuses to start behind fakeroot's library.
        (self.programs / name).write_text(f"#!/bin/sh\nunset LD_PRELOAD\n{script}\n")
        (self.programs / name).chmod(0o755)

    def local(self, text):
        """The same text, with the paths of secrets as they are here."""
        return text.replace(SECRETS, str(self.volume))

    def secret(self, path):
        return Path(self.local(path)).read_text().strip()

    def run(self, *command, **variables):
        environment = environment_with(variables)
        environment["PATH"] = f"{self.programs}:{ROOT}/docker/scripts:{environment['PATH']}"
        return run(*command, env=environment)

    def run_as_root(self, *command):
        return self.run("fakeroot", "-i", self._owners, "-s", self._owners, "--", *command)

    def make_secrets(self):
        return self.run_as_root(*map(self.local, command_of(SERVICES["secrets"])))

    def start(self, start_server):
        """Winnow with its service's settings, but for the data folder and the ports."""
        _, _, *arguments = map(self.local, command_of(SERVICES["winnow"]))
        return start_server({"merge.enabled": "true"}, arguments, SERVICES["winnow"]["environment"])

    def logins(self):
        """What the service `logins` shows, by product, user and kind."""
        lines = self.run(*map(self.local, command_of(SERVICES["logins"]))).splitlines()
        return {tuple(line.split()[:3]): line.split()[3] for line in lines}
