name: Test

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
        # Only AArch64 reorders enough for the tests of the memory model to show a missing fence.
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    # .ci/run installs Debian's packages. The test hosts are network namespaces, which need root's privileges.
    container:
      image: debian:12
      options: --privileged --init --shm-size=8g
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git iproute2 maven procps
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Without test hosts, scripts/test would skip every test across hosts.
      - run: scripts/test-hosts 1 true
      - run: .ci/run
