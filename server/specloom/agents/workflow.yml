# specloom is not on PyPI: set the repository variable SPECLOOM_SOURCE to git+URL@REVISION.
name: Specs
on: pull_request
permissions:
  contents: read
jobs:
  specloom:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The merge base and the history.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install "${SOURCE:?Set the repository variable SPECLOOM_SOURCE}"
        env:
          SOURCE: ${{ vars.SPECLOOM_SOURCE }}
      - name: Sum up the change
        run: specloom trace --since "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Annotate the new findings
        run: specloom check --new-since "origin/$GITHUB_BASE_REF" --format github --fail-on HIGH
