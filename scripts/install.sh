#!/usr/bin/env bash
# install.sh PACKAGE...: installs Debian packages, as root, and starts none of their services.
set -euo pipefail

# Debian starts a service as it installs it, unless this program forbids that. One that is already
# there is the administrator's, and decides.
readonly POLICY=/usr/sbin/policy-rc.d
if [[ ! -e $POLICY ]]; then
  trap 'rm -f "$POLICY"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$POLICY"
  chmod +x "$POLICY"
fi

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -qq --yes --no-install-recommends "$@"

# Nor should it start with the next boot.
if [[ " $* " == *" prometheus "* && -d /run/systemd/system ]]; then
  systemctl disable prometheus
fi
