#!/usr/bin/env bash
# usage: package.sh BUILD OUTPUT
# Makes the source archive and the Debian packages of the latest commit, and puts them in OUTPUT.
# Each, and the project as a meson subproject, must then judge a plan outside the checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath "$1")
output=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root"/{testdata/neoview/trafodion_n.txt,testdata/rules/guide.wms,examples/gate.c} .

# expect WHAT STATUS WORDS COMMAND...
expect() {
    local said status=0
    said=$("${@:4}" <trafodion_n.txt) || status=$?
    [[ $status == "$2" && $said == *"$3"* ]] || {
        echo "$1: exit status $status, and: $said" >&2
        exit 1
    }
    echo "ok: $1" >&2
}

# try_installation WHAT PREFIX
try_installation() {
    expect "$1, the command" 1 '1 held' "$2/bin/plangate" check --rules guide.wms -
    expect "$1, the man page" 0 'EXIT STATUS' man -M "$2/share/man" plangate
    local libraries flags
    libraries=$(dirname "$(find "$2" -name libplangate.so)")
    read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --define-variable=prefix="$2" --cflags --libs plangate)
    cc gate.c -o gate "${flags[@]}"
    expect "$1, the library" 0 admit env LD_LIBRARY_PATH="$libraries" ./gate
}

version=$(meson introspect --projectinfo "$build" | python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])')
meson dist -C "$build" --no-tests --allow-dirty
cp "$build/meson-dist/plangate-$version.tar.xz" "$output"
tar -xf "$output/plangate-$version.tar.xz"
meson setup from-archive "plangate-$version" --prefix="$work/installed" -Dtests=disabled
meson install -C from-archive
try_installation 'source archive' "$work/installed"

(cd "plangate-$version" && dpkg-buildpackage --build=binary --no-sign)
# The names fail to match if debian/changelog lags behind meson.build.
for package in {plangate,libplangate1,libplangate-dev}_"$version"_*.deb; do
    dpkg-deb --extract "$package" unpacked
    cp "$package" "$output"
done
try_installation 'Debian packages' "$work/unpacked/usr"

mkdir -p host/subprojects
cp gate.c host
cat >host/meson.build <<'MESON'
project('host', 'c')
executable('gate', 'gate.c', dependencies: dependency('plangate'))
find_program('plangate')
MESON
cat >host/subprojects/plangate.wrap <<WRAP
[wrap-git]
url = file://$root
revision = $(git -C "$root" rev-parse HEAD)

[provide]
dependency_names = plangate
program_names = plangate
WRAP
meson setup from-git host --force-fallback-for=plangate
meson compile -C from-git
expect 'subproject, the library' 0 admit from-git/gate
expect 'subproject, the command' 1 '1 held' from-git/subprojects/plangate/src/plangate check --rules guide.wms -
