#!/usr/bin/env bash
# Builds the WebAssembly module, bindings/wasm/monoku.wasm, and the page with it inside, target/web/monoku.html.
# Needs Rust with the target wasm32-unknown-unknown, a C compiler, and Node 20 or later.
#
#   --module   only the module, which needs no Node
#   --page     only the page, from the module that is there
set -euo pipefail
cd "$(dirname "$0")/.."

build_module() {
    local target=${CARGO_TARGET_DIR:-target}
    local packed=$PWD/target/web/packed
    cargo run --locked --quiet --example pack_assets -- "$packed"
    # The source's paths would otherwise name the builder's home in the messages of panics.
    local flags=(
        --cfg=web_module -Ctarget-feature=+simd128 -Clink-arg=-zstack-size=4194304
        "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=" "--remap-path-prefix=$PWD/="
    )
    MONOKU_PACKED=$packed CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f'; echo "${flags[*]}") \
        cargo build --locked --package monoku-wasm --target wasm32-unknown-unknown --profile web
    cp "$target/wasm32-unknown-unknown/web/monoku_wasm.wasm" bindings/wasm/monoku.wasm
}

build_page() {
    [ -d node_modules/esbuild ] || npm ci --no-audit --no-fund
    mkdir -p target/web/module
    node bindings/wasm/js/embed.js >target/web/module/module.html
    node web/build.mjs target/web/module target/web/monoku.html
    echo "target/web/monoku.html: $(gzip -c target/web/monoku.html | wc -c) bytes gzipped"
}

case ${1:-} in
"") build_module; build_page ;;
--module) build_module ;;
--page) build_page ;;
*) echo "usage: $0 [--module | --page]" >&2; exit 2 ;;
esac
