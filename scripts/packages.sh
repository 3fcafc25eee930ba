# The Debian 12 packages that each command needs, and their installation. Sourced by ./run.
# shellcheck shell=bash disable=SC2034  # The lists are read there.

BUILD_PACKAGES=(
  antlr4 ccache cmake g++ mold ninja-build pkgconf tzdata
  libabsl-dev libantlr4-runtime-dev libboost1.81-dev libcli11-dev libcurl4-openssl-dev
  libfast-float-dev libfmt-dev libgoogle-perftools-dev libidn-dev libpq-dev libprotozero-dev
  libpugixml-dev libre2-dev libroaring-dev libsimdjson-dev libspdlog-dev libsqlite3-dev libssl-dev
  libxxhash-dev libyaml-cpp-dev libzstd-dev prometheus-cpp-dev uuid-dev zlib1g-dev
)
CLIENT_PACKAGES=(curl postgresql-client)
# prometheus is here for promtool, and postgresql-15 is the oracle of the differential test.
DEVELOPER_PACKAGES=(
  libgmock-dev libgtest-dev liblz4-dev openssl
  postgresql-15 prometheus python3-botocore python3-psycopg python3-psycopg2 python3-pytest zstd
)
# The clients that the tests drive, beside those above and node's.
DRIVER_PACKAGES=(
  default-jdk-headless libpostgresql-jdbc-java python3-asyncpg python3-pandas python3-sqlalchemy
)
BROWSER_PACKAGES=(chromium chromium-driver fonts-dejavu-core python3-selenium)
# The two system loggers conflict, and either would replace the machine's own. So the tests run them
# from the build folder, and only their libraries are installed.
SHIPPER_PACKAGES=(rsyslog rsyslog-elasticsearch syslog-ng-core syslog-ng-mod-http)
SHIPPER_LIBRARY_PACKAGES=(
  libcap2 libcurl4 libestr0 libfastjson4 libglib2.0-0 libivykis0 libjson-c5 libnet1 libpcre3
  libsystemd0 libwrap0
)
PACKAGING_PACKAGES=(debhelper dpkg-dev)
# Compose only reads its file here. It recommends a Docker engine, and that is not installed.
DEPLOYMENT_PACKAGES=(docker-compose fakeroot python3-docker python3-yaml systemd)
FRESH_ROOT_PACKAGES=(debian-archive-keyring debootstrap lintian systemd-container)
LINT_PACKAGES=(black clang-format-19 clang-tidy-19 flake8 git mandoc mypy shellcheck yamllint)
# These two are of conda-forge, since Debian has neither.
CLUSTER_PROGRAMS=(seaweedfs "pyspark>=4.1,<5")
NODE_PACKAGES=()
if ! command -v node >/dev/null; then
  NODE_PACKAGES=(nodejs npm)
fi

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "run: this is not Debian, so these are taken to be installed: $*" >&2
    return
  fi

  local installed package missing=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
  for package in "$@"; do
    if [[ $'\n'$installed$'\n' != *$'\n'"installed $package"$'\n'* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi

  echo "Installing ${missing[*]}"
  as_root "$ROOT/scripts/install.sh" "${missing[@]}"
}

# unpack_packages FOLDER PACKAGE...: unpacks them there, unless it has just those already.
unpack_packages() {
  local list=$1/.packages
  if ! command -v dpkg-query >/dev/null; then
    echo "run: this is not Debian, so these are taken to be unpacked in $1: ${*:2}" >&2
  elif [[ ! -f $list || $(<"$list") != "${*:2}" ]]; then
    "$ROOT/scripts/unpack.sh" "$@"
    echo "${*:2}" >"$list"
  fi
}

# install_programs FOLDER PACKAGE...: installs the cluster's there, unless it has them.
install_programs() {
  if [[ -x $1/bin/weed && -x $1/bin/spark-submit ]]; then
    return
  fi
  if ! command -v micromamba >/dev/null || ! micromamba create --yes --prefix "$1" -c conda-forge "${@:2}"; then
    cat >&2 <<END
run: the cluster's tests need SeaweedFS and PySpark, and micromamba could not bring them from
conda-forge. Either install micromamba, or make a folder that has both and name it:
  python3 -m venv DIR && DIR/bin/pip install '${*: -1}'
  cp weed DIR/bin/        # from a release of SeaweedFS
  WINNOW_TEST_CLUSTER_PARTS=DIR ./run test cluster
END
    exit 1
  fi
}
