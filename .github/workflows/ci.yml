name: ci

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The formatter's version decides the formatting, so the distribution is fixed. Namespaces need the privilege.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  systems:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:12", "debian:13", "ubuntu:24.04", "ubuntu:26.04"]
    container:
      image: ${{ matrix.image }}
      options: --privileged --init
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/demo --net netns
      - run: scripts/test --all
        if: startsWith(matrix.image, 'debian')
      # Ubuntu's browsers are snaps, which do not start in a container.
      - run: scripts/test --filter '!(browser/*)'
        if: startsWith(matrix.image, 'ubuntu')
      - run: scripts/need deb && cpack --config build/CPackConfig.cmake && apt-get -qq install ./asynet_*.deb
      - run: asynet run spanning-tree -t random:8,0.4 --net netns --svg tree.svg
