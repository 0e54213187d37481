"""The kit that every format reads with: IDs, tasks, paths, decisions, scope and the constitution."""
