name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged # The checks run in systems of their own.
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/package
      - run: test "v$(build/release/meshkiln --version | cut -d' ' -f2)" = "$GITHUB_REF_NAME"
      - run: scripts/check-packages # Which also makes the wheel for Debian 13's Python.
      - run: |
          mkdir packages
          cp build/release/meshkiln-*.tar.gz build/release/meshkiln-*.whl build/release/meshkiln_*.deb packages
          cd packages
          sha256sum meshkiln* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
