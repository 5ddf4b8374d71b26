name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --workspace --locked

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: scripts/check format shell js clippy mcp
      - run: sudo apt-get update && sudo apt-get install --yes lua-check tesseract-ocr
      - run: luacheck --quiet .

  selftest:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --path .
      - run: macos-agent preflight
      - run: macos-agent selftest --record selftest.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: selftest
          path: selftest.json
