name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}-${{ github.event_name }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      # The tests start bubblewrap, which needs namespaces and mounts of its own.
      options: --privileged --init
    env:
      XDG_CACHE_HOME: /cache
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends git ca-certificates zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            /cache/ccache
            /cache/graft/lint
            /cache/graft/syntax-highlighting
          key: build-${{ github.sha }}
          restore-keys: build-
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: ./dev test && ./dev faults

  fresh:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        suite: [bookworm, trixie]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: sudo apt-get update -qq && sudo apt-get install -qq debootstrap debian-archive-keyring
      # On this disposable runner only: the roots' programs have no AppArmor profile that allows namespaces.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo tests/fresh/run ${{ matrix.suite }}
