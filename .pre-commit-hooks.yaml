- id: atodds-scan
  name: Conflicts in instruction files
  description: Fails on a new conflict in AGENTS.md, CLAUDE.md, rules or skills. Needs atodds on the PATH.
  entry: atodds scan
  args: [--base, HEAD, --fail-on, medium]
  language: system
  files: '(\.mdc?|\.(cursor|windsurf|cline)rules(/.*)?|directives\.(jsonl|csv)|atodds-accepted\.toml)$'
  pass_filenames: false
