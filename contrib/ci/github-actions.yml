# A job for GitHub Actions that finds a regression and publishes its report.
# Copy it to .github/workflows/. The runner needs git-bisectx on its PATH.

name: bisect

on:
  workflow_dispatch:
    inputs:
      good:
        description: A commit or tag without the bug
        required: true
      recipe:
        description: The recipe's path in the repository
        default: ci/bisect.recipe

permissions:
  contents: read

jobs:
  bisect:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # a search needs the history

      # Inputs go through the environment, so that they stay text.
      - name: Search
        env:
          GOOD: ${{ inputs.good }}
          RECIPE: ${{ inputs.recipe }}
        run: git bisectx run --good="$GOOD" "$RECIPE"

      # The status matters most when there is no culprit, and so no report.
      - name: Publish the report
        if: always()
        run: for page in .bisect/report.md .bisect/status.md; do test ! -f $page || cat $page; done >>"$GITHUB_STEP_SUMMARY"

      # The status's links to its picture and its logs work within this archive.
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: bisect
          include-hidden-files: true
          path: .bisect/
