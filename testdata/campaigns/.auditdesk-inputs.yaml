version: 1
paths:
  - ../demo/campaigns/audit_review
pot: "2500.50"
severity_points:
  critical: 40
merge_similar: true
