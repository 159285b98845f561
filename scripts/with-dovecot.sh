#!/usr/bin/env bash
# Runs a command with "-dovecot ADDRESS" added, while Dovecot 2.3 serves empty mailboxes there, on loopback.
# Run it as root, since Dovecot gives its processes to the users that its package made.
#   scripts/with-dovecot.sh go test ./cmd/fetch -run Mail
set -euo pipefail

port=${DOVECOT_PORT:-11430}
dir=$(mktemp -d)
chmod 755 "$dir"
install -d -o nobody "$dir/mail"

# Any name logs in, with the password of cmd/fetch/mailbox_test.go in base64.
password=$(printf %s 's3same/op#n?@ 100%' | base64)
cat >"$dir/dovecot.conf" <<CONF
base_dir = $dir/run
state_dir = $dir/state
log_path = $dir/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
mail_location = maildir:$dir/mail/%u
mail_fsync = never
passdb {
  driver = static
  args = password={PLAIN.b64}$password
}
userdb {
  driver = static
  args = uid=nobody gid=nogroup
}
service imap-login {
  inet_listener imap {
    port = $port
  }
}
service anvil {
  # Otherwise a test of a wrong password would delay every other login.
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
CONF

/usr/sbin/dovecot -F -c "$dir/dovecot.conf" &
server=$!
trap 'kill "$server" || true; wait "$server" || true; rm -rf "$dir"' EXIT
for _ in {1..100}; do
	if [[ -s $dir/run/master.pid ]]; then
		break
	fi
	kill -0 "$server" # it has ended if the port is taken
	sleep 0.1
done
"$@" -dovecot "127.0.0.1:$port"
