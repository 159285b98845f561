#!/bin/sh
# Builds a ready skill for each platform, as dist/rss-ingest-VERSION-OS-ARCH.tar.gz, and dist/SHA256SUMS.
#
# usage: [VERSION=1.2.3] [DIST=folder] scripts/release.sh [OS/ARCH...]
# It needs go-licenses: go install github.com/google/go-licenses/v2@v2.0.1
set -eu

root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
version=${VERSION:-$(git -C "$root" describe --tags --always --dirty 2>/dev/null || echo dev)}
version=${version#v}

usage() {
	echo "error: $1" >&2
	exit 2
}

case $version in
'' | *[!A-Za-z0-9.+_-]*) usage "the version \"$version\" may hold only letters, digits and . + _ -" ;;
esac
for platform; do
	go tool dist list | grep -qxF -- "$platform" || usage "\"$platform\" is not a platform such as linux/amd64"
done

if ! command -v go-licenses >/dev/null 2>&1; then
	echo "error: this needs go-licenses, for the notices of the libraries that the program links" >&2
	echo "hint: go install github.com/google/go-licenses/v2@v2.0.1" >&2
	exit 1
fi

dist=${DIST:-$root/dist}
mkdir -p "$dist"
dist=$(CDPATH='' cd "$dist" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' INT TERM

# Unpacked by root, an archive would otherwise hand the files to the builder's user id.
pack() {
	if tar --version | grep -q GNU; then
		tar --owner=0 --group=0 --numeric-owner "$@"
	else
		COPYFILE_DISABLE=1 tar --uid 0 --gid 0 --numeric-owner "$@"
	fi
}

checksum() {
	if command -v sha256sum >/dev/null 2>&1; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# save_notices FOLDER writes the licence notices of all that is linked for $GOOS and $GOARCH.
# go-licenses fails on a library whose licence it does not know, or that forbids this use.
save_notices() (
	cd "$root"
	rm -rf "$1"
	GOROOT=$(go env GOROOT)
	export GOROOT
	go-licenses save ./cmd/fetch --ignore "$(go list -m)" --save_path "$1" 2>"$stage/log" || {
		cat "$stage/log" >&2
		exit 1
	}
	# It saves one licence for each library. Some have more, for code that they took in, such as musl.
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/fetch | sort -u |
		while read -r module folder; do
			mkdir -p "$1/$module"
			find "$folder" -maxdepth 1 -type f -name 'LICEN[CS]E*' -exec cp -f {} "$1/$module" ';'
		done
	mkdir "$1/scowl"
	cp internal/judge/facts/dictionary/LICENSE "$1/scowl"
	# It also leaves out Go's own runtime and library. Homebrew keeps that licence one folder up.
	mkdir "$1/go"
	cp "$GOROOT/LICENSE" "$1/go" 2>/dev/null || cp "$GOROOT/../LICENSE" "$1/go"
)

skill=$stage/rss-ingest
mkdir -p "$skill/bin"
cp "$root/SKILL.md" "$root/SCHEDULE.md" "$root/fetch.sh" "$skill"
for platform; do
	export CGO_ENABLED=0 GOOS="${platform%/*}" GOARCH="${platform#*/}"
	archive=$dist/rss-ingest-$version-$GOOS-$GOARCH.tar.gz
	save_notices "$skill/licenses"
	go build -C "$root" -trimpath -ldflags "-s -w -X main.version=$version" -o "$skill/bin/rss-ingest" ./cmd/fetch
	chmod -R u=rwX,go=rX "$skill"
	pack -czf "$archive" -C "$stage" rss-ingest
	echo "$archive"
done

cd "$dist"
checksum "rss-ingest-$version"-*.tar.gz >SHA256SUMS
