name: meshkiln
description: Validates 3D models, and reviews those that a pull request changes.

inputs:
  path:
    description: The folder of models, from the repository's root.
    default: .
  profile:
    description: Budgets and rules, as a built-in name or a file.
    default: ""
  baseline:
    description: A file of accepted findings.
    default: ""
  base:
    description: The commit to review against. With none, there is no review.
    default: ${{ github.event.pull_request.base.sha }}
  version:
    description: The release of meshkiln.
    default: 2.0.0
  release-url:
    description: The folder that holds the release's archive and SHA256SUMS. By default, in this action's repository.
    default: ""
  sha256:
    description: The archive's checksum. Without it, the release's own SHA256SUMS is trusted.
    default: ""

outputs:
  sarif:
    description: The findings, for github/codeql-action/upload-sarif.
    value: ${{ runner.temp }}/meshkiln/validate.sarif
  review:
    description: A folder with review.html, review.md and their pictures, for actions/upload-artifact.
    value: ${{ runner.temp }}/meshkiln/review

runs:
  using: composite
  steps:
    - name: Fetch meshkiln
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        RELEASE_URL: ${{ inputs.release-url }}
        REPOSITORY: ${{ github.action_repository }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        url=${RELEASE_URL:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$VERSION}
        "$GITHUB_ACTION_PATH/scripts/fetch-release" "$VERSION" "$url" "$RUNNER_TEMP/meshkiln/prefix" "$SHA256"
        echo "$RUNNER_TEMP/meshkiln/prefix/bin" >>"$GITHUB_PATH"

    - name: Review the changed models
      if: inputs.base != ''
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        MODELS: ${{ inputs.path }}
        PROFILE: ${{ inputs.profile }}
      run: |
        work=$RUNNER_TEMP/meshkiln
        git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin -- "$BASE"
        git worktree add --quiet --force --detach "$work/base" "$BASE"
        trap 'git worktree remove --force "$work/base"' EXIT
        mkdir -p "$work/base/$MODELS"
        for report in review.md review.html; do
          # A status of 1 only says that something has changed.
          meshkiln diff ${PROFILE:+--profile "$PROFILE"} --search-path "$work/base" --search-path . \
            -o "$work/review/$report" -- "$work/base/$MODELS" "$MODELS" || (($? == 1))
        done
        # A summary can show only pictures that are on the web, so their tables stay in the artifact.
        sed -E '/^\| (before|after) \|/,/^$/d' "$work/review/review.md" >>"$GITHUB_STEP_SUMMARY"

    - name: Validate
      shell: bash
      env:
        MODELS: ${{ inputs.path }}
        PROFILE: ${{ inputs.profile }}
        BASELINE: ${{ inputs.baseline }}
      run: |
        meshkiln validate ${PROFILE:+--profile "$PROFILE"} ${BASELINE:+--baseline "$BASELINE"} --format github \
          --report "sarif=$RUNNER_TEMP/meshkiln/validate.sarif" -- "$MODELS"
