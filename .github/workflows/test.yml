name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # The system that the browsers are tested on. As root, the tests install them.
    container: node:22-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchain
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
