name: Toolchain
description: Installs micromamba, and keeps what Netling installs with it between runs.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/netling
        key: toolchain-${{ github.job }}-${{ hashFiles('tools/setup/*.ts') }}
