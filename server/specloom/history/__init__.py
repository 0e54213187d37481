"""What has changed since a commit, and what stays equal from one version to the next."""
