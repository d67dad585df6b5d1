# Builds everything on all three systems, and runs the tests that need no shell, terminal or agent.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: scripts/build
      - run: target/release/reins --version
      - run: npm --prefix ui test
      - run: >-
          cargo test --locked --no-fail-fast
          -p reins-types -p reins-gate -p reins-session -p reins-store -p reins-agents -p reins-github
