# Copy to .github/workflows/, and put the repository that holds meshkiln in place of OWNER/meshkiln.
name: assets
on: pull_request

permissions:
  contents: read

jobs:
  models:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: OWNER/meshkiln@v2.0.0
        id: meshkiln
        with:
          path: assets
          profile: budget.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: review
          path: ${{ steps.meshkiln.outputs.review }}
