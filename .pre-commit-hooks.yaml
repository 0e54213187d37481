- id: specloom
  name: specloom
  description: Keeps requirements, design and tasks consistent
  entry: specloom check --allow-empty
  args: [--fail-on, HIGH]
  language: python
  # A change to one file can break another, so the whole repository is checked.
  pass_filenames: false
  always_run: true
