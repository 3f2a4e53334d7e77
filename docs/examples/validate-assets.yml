# Copy to .github/workflows/. Set the repository variable MESHKILN_REPOSITORY to the owner/name that holds meshkiln.
name: assets
on: pull_request

jobs:
  validate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git git-lfs
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.MESHKILN_REPOSITORY }}
          path: .meshkiln
      - run: .meshkiln/scripts/build
      - run: .meshkiln/build/release/meshkiln validate assets/ --profile budget.json --format github
