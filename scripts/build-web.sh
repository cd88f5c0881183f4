#!/usr/bin/env bash
# Builds the WebAssembly module, bindings/wasm/monoku.wasm, and the page with it inside, target/web/monoku.html.
# Needs Rust with the target wasm32-unknown-unknown, a C compiler, xz, and Node 20 or later.
#
#   --module   only the module, which needs neither Node nor xz
#   --page     only the page, from the module that is there
#   --lint     no build: runs clippy on the module
#
# PACK_ASSETS may name a build of scripts/pack_assets.rs, which is then not compiled here.
set -euo pipefail
cd "$(dirname "$0")/.."

# Runs cargo on the module, with these arguments.
cargo_for_module() {
    local packed=$PWD/target/web/packed
    ${PACK_ASSETS:-cargo run --locked --quiet --example pack_assets --} "$packed"
    # Less inlining and shorter indices save space. The source's paths would otherwise
    # name the builder's home in the messages of panics.
    local flags=(
        --cfg=web_module -Ctarget-feature=+simd128 -Clink-arg=-zstack-size=4194304
        -Clink-arg=--compress-relocations -Cllvm-args=-inline-threshold=100
        "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=" "--remap-path-prefix=$PWD/="
    )
    MONOKU_PACKED=$packed CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f'; echo "${flags[*]}") \
        cargo "$1" --locked --package monoku-wasm --target wasm32-unknown-unknown "${@:2}"
}

build_module() {
    cargo_for_module build --profile web
    cp "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/monoku_wasm.wasm" bindings/wasm/monoku.wasm
}

build_page() {
    npm ls >/dev/null 2>&1 || npm ci --no-audit --no-fund
    mkdir -p target/web/module
    node bindings/wasm/js/embed.js >target/web/module/module.html
    node web/build.mjs target/web/module target/web/monoku.html
    echo "target/web/monoku.html: $(gzip -c target/web/monoku.html | wc -c) bytes gzipped"
}

case ${1:-} in
"") build_module; build_page ;;
--module) build_module ;;
--page) build_page ;;
--lint) cargo_for_module clippy -- -D warnings ;;
*) echo "usage: $0 [--module | --page | --lint]" >&2; exit 2 ;;
esac
