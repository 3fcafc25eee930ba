#!/usr/bin/env bash
# Succeeds if this container's server is ready. It needs no login, and the image no HTTP client.
set -euo pipefail

exec 3<>"/dev/tcp/127.0.0.1/${WINNOW_HTTP_PORT:-8477}"
printf 'GET /ready HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' >&3
read -r -t 4 _ status _ <&3
[[ $status == 200 ]]
