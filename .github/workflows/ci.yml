name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        targets:
          - lint vet verify-generated
          - test RACE=1
          - test K8S_VERSION=1.30
          - image dist
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make ${{ matrix.targets }}

  # This job has never been run: the tests were written on a machine with cgroup v1 and no way to GitHub.
  real:
    name: make test-real
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      NETBIRD_VERSION: 0.77.1
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Take the programs out of NetBird's official images
        run: |
          docker cp "$(docker create "ghcr.io/netbirdio/netbird:$NETBIRD_VERSION")":/usr/local/bin/netbird "$RUNNER_TEMP/"
          docker cp "$(docker create "ghcr.io/netbirdio/netbird-server:$NETBIRD_VERSION")":/go/bin/netbird-server "$RUNNER_TEMP/"
          docker cp "$(docker create "ghcr.io/netbirdio/reverse-proxy:$NETBIRD_VERSION")":/go/bin/netbird-proxy "$RUNNER_TEMP/"
      # containerd and runc come with the runner's Docker.
      - run: sudo apt-get update && sudo apt-get install --yes containernetworking-plugins iptables busybox-static redis-server
      - run: >-
          sudo env "PATH=$PATH" GOFLAGS=-buildvcs=false make test-real RUNS=1
          "NETBIRD_CLIENT_BINARY=$RUNNER_TEMP/netbird" "NETBIRD_SERVER_BINARY=$RUNNER_TEMP/netbird-server"
          "NETBIRD_PROXY_BINARY=$RUNNER_TEMP/netbird-proxy"
