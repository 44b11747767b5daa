# The scoring of auditors: points = base × uniqueness × quality.

# The money that the auditors share, in dollars. --pot overrides it.
pot: 100000

# The base points of an issue, by its severity.
severity_points:
  critical: 20
  high: 10
  medium: 3
  low: 1
  informational: 0.25

# Each of an issue's n finders gets uniqueness_decay^(n−1) / n of its points.
# Informational issues are not divided.
uniqueness_decay: 0.9
