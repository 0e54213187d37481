# Copy to .github/workflows/. specloom is not on PyPI: set the repository variable SPECLOOM_SOURCE to git+URL@REVISION.
name: Specs
on: pull_request
permissions:
  contents: read
jobs:
  specloom:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$SOURCE"
        env:
          SOURCE: ${{ vars.SPECLOOM_SOURCE }}
      - run: specloom check --format markdown >> "$GITHUB_STEP_SUMMARY"
      - run: specloom check --format github --since "origin/$GITHUB_BASE_REF" --fail-on HIGH
