# Copy to .github/workflows/, and set the repository variable ATODDS_GIT to atodds's git URL.
name: Instruction files
on: pull_request
permissions:
  contents: read
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/bin/atodds
            ~/.cache/atodds
            ~/.cache/huggingface
          key: atodds-${{ hashFiles('**/*.md', '**/*.mdc') }}
          restore-keys: atodds-
      - run: command -v atodds || cargo install --locked --git "$ATODDS_GIT" atodds
        env:
          ATODDS_GIT: ${{ vars.ATODDS_GIT }}
      - run: atodds scan --base "origin/$GITHUB_BASE_REF" --fail-on medium --require-models --format github
