# Tests every change on Linux, Windows and macOS. A tag such as v0.1.0 also publishes the archives, the wheels
# and the board for the browser.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest images that are not deprecated, so that the programs run with an old C library too.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, check: .ci/run }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, check: cargo test }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, check: cargo test }
          - { os: macos-latest, target: aarch64-apple-darwin, check: cargo test }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update --no-self-update stable && rustup default stable
      - run: ${{ matrix.check }}
      - run: python scripts/release.py ${{ matrix.target }}
      - name: The release build has the documented bench signature
        run: |
          nodes=$(target/${{ matrix.target }}/release/monoku bench --json | python -c \
            'import json, sys; print([json.loads(line) for line in sys.stdin][-1]["nodes"], end="")')
          grep -F "\`$nodes\`" docs/performance.md
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
      # .ci/run has built and tested it.
      - if: matrix.check == '.ci/run'
        uses: actions/upload-artifact@v7
        with:
          name: web
          path: target/web/monoku.html

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: rustup update --no-self-update stable && rustup default stable
      - run: pip install 'maturin[zig]' zopflipy pytest pandas
      - run: python scripts/release.py --wheel ${{ matrix.target }}
      - run: pip install target/dist/*.whl && pytest
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: target/dist/*

  proof:
    if: startsWith(github.ref, 'refs/tags/v')
    strategy:
      matrix:
        game: [renju, standard, freestyle]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup update --no-self-update stable && rustup default stable
      - run: cargo install --locked --path .
      - run: monoku solve --game ${{ matrix.game }} --mode full --proof ${{ matrix.game }}.proof
      - run: monoku solve --verify ${{ matrix.game }}.proof
      - uses: actions/upload-artifact@v7
        with:
          name: proof-${{ matrix.game }}
          path: ${{ matrix.game }}.proof

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, wheel, proof]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
