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
      - run: scripts/lint
      - run: scripts/test --sanitize
