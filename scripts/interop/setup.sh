# shellcheck shell=sh
# Sourced by the try-*.sh scripts. It sets:
#   root     the checkout, with its binary built
#   scratch  a folder that is removed on exit
#   tools    a cache for this check's downloads, holding a copy of its programs
root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
tools=${RSS_INGEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/rss-ingest}/$(basename "$0" .sh)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

need() {
	for program; do
		command -v "$program" >/dev/null 2>&1 || {
			echo "error: this check needs $program" >&2
			exit 1
		}
	done
}

# run_check COMMAND... runs in the scratch folder with a bare environment, so that
# no key, proxy or workspace of the user's can reach the programs under test.
run_check() (
	cd "$scratch" && env -i PATH="$PATH" HOME="$scratch" LAUNCHER="$root/fetch.sh" "$@"
)

"$root/fetch.sh" --version
# Node looks for packages beside a program, and they do not belong in the checkout.
mkdir -p "$tools"
tools=$(CDPATH='' cd "$tools" && pwd)
cp "$root"/scripts/interop/*.mjs "$tools"
