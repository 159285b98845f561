# shellcheck shell=sh
# Sourced by the try-*.sh scripts. It sets:
#   root     the checkout, with its binary built
#   cache    a folder for downloads: $RSS_INGEST_TOOLS, or one in the user's cache
#   tools    this check's part of it, holding a copy of its programs
#   scratch  a folder that is removed on exit
root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
cache=${RSS_INGEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/rss-ingest}
mkdir -p "$cache"
cache=$(CDPATH='' cd "$cache" && pwd)
tools=$cache/$(basename "$0" .sh)
# Not in /tmp: Codex's sandbox can always write there, which would hide a missing flag.
scratch=$(mktemp -d /var/tmp/rss-ingest.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM
PATH=$cache/node/bin:$PATH:/usr/sbin:/sbin

need() {
	for program; do
		command -v "$program" >/dev/null 2>&1 || {
			echo "error: this check needs $program" >&2
			exit 1
		}
	done
}

# need_node_24 gets it from conda-forge if it is missing.
need_node_24() {
	if ! node --version 2>/dev/null | grep -q '^v24\.'; then
		need micromamba
		micromamba create --yes --quiet --prefix "$cache/node" --override-channels --channel conda-forge nodejs=24
		hash -r
	fi
}

# get_package NAME@VERSION installs it in $tools, and runs none of its install scripts.
get_package() {
	npm install --prefix "$tools" --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error "$1"
}

# run_check FILE runs one of the programs in interop/, in the scratch folder and with a bare
# environment, so that no key, proxy, setting or workspace of the user's can reach a host.
# Its network has only loopback, so a host can reach neither a real model nor its telemetry
# service. Whatever it leaves running ends with it.
run_check() (
	need unshare ip
	cd "$scratch" || exit
	mkdir tmp
	node_dir=$(dirname "$(command -v node)")
	path=$tools/node_modules/.bin:$tools/dsh/node_modules/.bin:$node_dir:/usr/bin:/bin:/usr/sbin:/sbin
	env -i PATH="$path" HOME="$scratch" TMPDIR="$scratch/tmp" LAUNCHER="$root/fetch.sh" \
		unshare --map-root-user --net --pid --mount-proc --kill-child \
		sh -c 'ip link set lo up && node "$@"' sh "$tools/$1"
)

"$root/fetch.sh" --version
# Node looks for packages beside a program, and they do not belong in the checkout.
mkdir -p "$tools"
cp "$root"/scripts/interop/*.mjs "$tools"
