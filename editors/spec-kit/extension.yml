schema_version: "1.0"

extension:
  id: specloom
  name: specloom
  version: "1.0.0"
  description: Checks a feature's spec, plan and tasks against each other once the tasks are written
  author: specloom
  license: MIT

requires:
  speckit_version: ">=1.0.0"
  tools:
    - name: specloom
      required: true

provides:
  commands:
    - name: speckit.specloom.check
      file: commands/check.md
      description: Check the feature, review its meaning, and mend what is found

hooks:
  after_tasks:
    command: speckit.specloom.check
    optional: false
    description: Check the tasks against the spec and the plan
