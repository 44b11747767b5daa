# The words of other scales, beyond the five severities and their short forms.
# Lower case, in the singular, and with the words of a compound run together.
synonyms:
  major: High
  moderate: Medium
  minor: Low
  warning: Low
  qa: Low
  informative: Informational
  information: Informational
  noncritical: Informational
  nc: Informational
  note: Informational
  comment: Informational
  optimization: Informational
  optimisation: Informational
  bestpractice: Informational
  codequality: Informational
  suggestion: Informational
  recommendation: Informational
  observation: Informational
  enhancement: Informational
  improvement: Informational
  insight: Informational
  nit: Informational
  lowest: Informational

# These count only as the whole of a cell or field. In a heading they would be prose.
tracker:
  blocker: Critical
  highest: Critical
  exceptional: Critical
  normal: Medium
  trivial: Informational
  none: Informational

# These may stand beside a severity without making the phrase a sentence. A final s is dropped first.
fillers: [risk, severity, finding, issue, vulnerability, vulnerabilitie, level, priority, impact, importance, saving, report, bug,
  and, or, additional, security, rated, flaw, concern]

# These only say that there is no rating yet.
unrated: ["", undetermined, unknown, unrated, not rated, unassigned, undefined, unspecified, untriaged, tbd, tbc, n a, na, pending, "null"]
