#!/bin/sh
# Builds a PoC for Rust with cargo, in a copy of the audited tree. The Makefile calls it from the PoCs' folder:
#
#   poc_build.sh NAME TREE CRATE_ROOT [FILE MODULE SITE]... -- CARGO_ARGUMENTS... -- RUSTC_ARGUMENTS...
#
# Each SITE of NAME.rs is expanded at the end of FILE or, unless MODULE is "", of that inline module in it.
set -eu
name=$1 tree=$2 crate_root=$3 here=$PWD
copy=$here/build/$name
shift 3

rm -rf "$copy"
mkdir -p "$copy"
# The PoCs' folder and the work directory may lie in the tree. New times keep cargo from reusing another tree's build.
tar -C "$tree" --exclude=./.git --exclude-caches-all --exclude-tag-all=poc_runtime.rs --exclude-tag-all=orchestrator-state.json -cf - . |
	tar -C "$copy" -xmf -
cd "$copy"

runtime=$here/build/runtime-$( (rustc -vV && cat "$here"/poc_runtime.rs "$here"/poc_heap.rs "$here"/poc_values.rs "$here"/poc_world.rs) | cksum | tr ' ' -)
[ -f "$runtime/libauditdesk_poc.rlib" ] ||
	rustc --edition=2021 --crate-type=rlib --crate-name=auditdesk_poc -Copt-level=2 --cap-lints=allow --out-dir "$runtime" "$here/poc_runtime.rs"

# A file is replaced and not written to, since it may be a link into the tree.
replace() {
	cat >"$here/build/$name.new"
	mv "$here/build/$name.new" "$1"
}

while [ "$1" != -- ]; do
	awk -v module="$2" -v site="crate::auditdesk_site!($3);" '
		module != "" && $0 ~ "(^|[ \t])mod " module " *[{]" { match($0, /^[ \t]*/); closing = substr($0, 1, RLENGTH) "}" }
		closing != "" && index($0, closing) == 1 { print site; closing = "" }
		{ print }
		END { if (module == "") print site }' "./$1" | replace "./$1"
	shift 3
done
shift
printf '#![no_main] %s\n#[path = r##"%s"##] mod auditdesk_sites;\n' "$(cat "./$crate_root")" "$here/$name.rs" | replace "./$crate_root"

CARGO_TARGET_DIR=$here/build/target cargo rustc "$@" --extern "auditdesk_poc=$runtime/libauditdesk_poc.rlib" "--emit=link=$here/$name"
