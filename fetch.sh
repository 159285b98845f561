#!/bin/sh
# Runs rss-ingest. In a source checkout it builds first, when the binary is missing or stale.
# This copy is the owner's, and has no limits. `install` writes a confined one for an agent.
set -eu

script=$0
while [ -L "$script" ]; do
	target=$(readlink "$script")
	case $target in
	/*) script=$target ;;
	*) script=$(dirname "$script")/$target ;;
	esac
done
case $script in
/*) home=${script%/*} ;;
*/*) home=./${script%/*} ;;
*) home=. ;;
esac
binary=$home/bin/rss-ingest

stale() {
	[ -x "$binary" ] || return 0
	[ -f "$home/go.mod" ] || return 1
	# Folders count too: deleting a source file changes only its folder.
	[ -n "$(find "$home/cmd" "$home/skill" "$home/state" "$home/vault" "$home/internal" \
		"$home"/go.* "$home"/*.go "$home"/S*.md \
		-name testdata -prune -o -newer "$binary" ! -name '*_test.go' -print 2>/dev/null)" ]
}

build() (
	CDPATH='' cd "$home"
	mkdir -p bin
	# Each build has its own file and is renamed into place, so two may run at once.
	built=bin/building.$$
	trap 'rm -f "$built" "$built.start"' EXIT
	: >"$built.start"
	echo "building rss-ingest; the first time takes about a minute (give agents a copy made by install)" >&2
	CGO_ENABLED=0 GOOS='' GOARCH='' go build -buildvcs=false -o "$built" ./cmd/fetch >&2 </dev/null
	touch -r "$built.start" "$built" # an edit made during the build is then still newer
	mv -f "$built" bin/rss-ingest
)

if stale; then
	if [ -f "$home/go.mod" ] && command -v go >/dev/null 2>&1; then
		build
	elif [ ! -x "$binary" ]; then
		echo "error: $binary is missing and cannot be built here" >&2
		echo "hint: install Go 1.26 or later (https://go.dev/dl/) and use a source checkout, or unpack a release archive" >&2
		exit 1
	fi
fi

# Go would open /dev/null in place of a closed stdout, and the items would count as printed.
if ! { true 3>&1; } 2>/dev/null; then
	echo "error: standard output is closed" >&2
	exit 1
fi
# The commands we print for the agent must name this script the way it was called.
case $0 in
*/*) export RSS_INGEST_COMMAND="$0" ;;
*) export RSS_INGEST_COMMAND="./$0" ;;
esac
exec "$binary" "$@"
