# The settings of the service. `systemctl reload winnow` applies those that can change as it runs.
# /usr/share/doc/winnow/config/winnow.example.yaml has them all, at their defaults.

# The service may write only under /var/lib/winnow. For another place, add it to the unit's
# ReadWritePaths with `systemctl edit winnow`.
data_dir: /var/lib/winnow/data

# Without users, every account on this machine may read and write, and no other machine may connect.
# `winnow passwd` and `winnow token` make the verifiers.
listen: 127.0.0.1
users: []
#  - {name: admin, role: admin, password: "SCRAM-SHA-256$4096:..."}
#  - {name: shipper, role: ingest, token: "sha256:..."}

# The user winnow must be able to read both files.
# tls: {cert_file: /etc/winnow/server.crt, key_file: /etc/winnow/server.key}
