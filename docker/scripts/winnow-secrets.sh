#!/usr/bin/env bash
# winnow-secrets.sh VOLUME: generates the passwords and tokens in VOLUME/current, unless that exists.
# They appear all at once or not at all. Each file can be read by the one user that needs it, so this
# runs as root. No secret is printed, or is ever an argument of a process.
set -euo pipefail
umask 077

readonly VOLUME=$1 DRAFT=$1/draft
# The users of the services in compose.yaml.
readonly OPERATOR=0 SPARK=185 GRAFANA=472 WINNOW=547 SAMPLE=548 CATALOG=999 BUCKET=1000 PROMETHEUS=65534

random_password() {
  od --address-radix=n --format=x1 --read-bytes=16 /dev/urandom | tr -d ' \n'
}

# give USER NAME: stores standard input in a file that only the user can read.
give() {
  cat >"$DRAFT/$2"
  chmod 0400 "$DRAFT/$2"
  chown "$1" "$DRAFT/$2"
}

generate() {
  local name pair users
  local -A password password_verifier token token_verifier
  for name in admin grafana grafana_admin grafana_key spark catalog bucket; do
    password[$name]=$(random_password)
  done
  for name in admin grafana spark; do
    password_verifier[$name]=$(winnow passwd <<<"${password[$name]}")
  done
  for name in admin shipper prometheus sample; do
    pair=$(winnow token)
    token[$name]=${pair%$'\n'*}
    token_verifier[$name]=${pair#*$'\n'}
  done

  users=$(
    cat <<END
users:
  - name: admin
    role: admin
    password: "${password_verifier[admin]}"
    token: "${token_verifier[admin]}"
  - {name: shipper, role: ingest, token: "${token_verifier[shipper]}"}
  - {name: prometheus, role: read, token: "${token_verifier[prometheus]}"}
  - {name: grafana, role: read, password: "${password_verifier[grafana]}"}
  - {name: sample, role: admin, token: "${token_verifier[sample]}", tables: [sample_logs]}
END
  )
  give $WINNOW winnow.yaml <<<"$users"
  give $WINNOW cluster.yaml <<END
$users
  - name: spark
    role: admin
    password: "${password_verifier[spark]}"
    tables: [sample_logs, failed_traces]
s3:
  bucket: winnow
  endpoint: http://bucket:8333
  access_key_id: winnow
  secret_access_key: "${password[bucket]}"
catalog:
  url: "postgresql://winnow:${password[catalog]}@catalog/winnow"
END
  give $BUCKET bucket.json <<END
{"identities": [{"name": "winnow", "actions": ["Admin"],
                 "credentials": [{"accessKey": "winnow", "secretKey": "${password[bucket]}"}]}]}
END
  give $CATALOG catalog-password <<<"${password[catalog]}"
  give $SPARK spark-password <<<"${password[spark]}"
  give $PROMETHEUS prometheus-token <<<"${token[prometheus]}"
  give $GRAFANA grafana-winnow-password <<<"${password[grafana]}"
  give $GRAFANA grafana-admin-password <<<"${password[grafana_admin]}"
  give $GRAFANA grafana-secret-key <<<"${password[grafana_key]}"
  give $SAMPLE sample-token <<<"${token[sample]}"
  give $OPERATOR logins <<END
Grafana  admin    password  ${password[grafana_admin]}
Winnow   admin    password  ${password[admin]}
Winnow   admin    token     ${token[admin]}
Winnow   shipper  token     ${token[shipper]}
END
}

exec 3<"$VOLUME"
flock 3

if [[ -d $VOLUME/current ]]; then
  echo "Keeping the passwords and tokens of the first start."
else
  rm -rf "$DRAFT"
  mkdir --mode=0711 "$DRAFT"
  generate
  sync --file-system "$DRAFT"
  mv "$DRAFT" "$VOLUME/current"
  sync "$VOLUME"
  echo "Generated passwords and tokens."
fi
echo "To see them: docker compose run --rm logins"
