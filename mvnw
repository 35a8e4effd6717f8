#!/bin/sh
# Runs the Maven on PATH if that is 3.8 or newer, and otherwise a pinned one, downloaded once into the user's cache.
# MVNW_URL names another place to fetch the same archive from.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
url=${MVNW_URL:-https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/careen
maven=$cache/apache-maven-$version

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

download() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/maven.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  echo "mvnw: downloading $url" >&2
  if has curl; then
    curl -fsSL -o "$work/archive" "$url"
  else
    wget -q -O "$work/archive" "$url"
  fi || fail "the download failed; install Maven 3.8 or newer"

  if has sha512sum; then
    actual=$(sha512sum <"$work/archive")
  else
    actual=$(shasum -a 512 <"$work/archive")
  fi
  [ "${actual%% *}" = "$sha512" ] || fail "$url does not match its checksum"

  tar -xzf "$work/archive" -C "$work"
  # The move fails, harmlessly, if another run got there first.
  mv "$work/apache-maven-$version" "$cache" 2>/dev/null || [ -x "$maven/bin/mvn" ] || fail "cannot write to $cache"
}

if has mvn && mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
  exec mvn "$@"
fi
[ -x "$maven/bin/mvn" ] || (download)
exec "$maven/bin/mvn" "$@"
