# The words of other scales, beyond the five severities and their short forms.
# Lower case, in the singular, and with the words of a compound run together.
synonyms:
  major: High
  severe: High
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
  advisory: Informational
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
  and, or, additional, security, rated, flaw, concern, other]

# These only say that there is no rating yet.
unrated: ["", undetermined, unknown, unrated, not rated, unassigned, undefined, unspecified, untriaged, tbd, tbc, n a, na, pending, "null"]

# A status is read by its words, in lower case and without punctuation. These are regular expressions.
disputed: ["invalid(ated)?", not valid, "false ?positives?", false alarm, fp, disputed, rejected, withdrawn, retracted, refuted,
  "out ?of ?scope", not in scope, oos, "non ?issue", no issue, spam, unsatisfactory, nullified, not applicable, not reproducible,
  'not an? (\w+ )?(issue|bug|vulnerability|finding|problem)', (cannot|can t|could not) reproduce, (works|working) as (intended|designed)]
duplicate: [dup, dupe, "duplicate[ds]?"]
# Only these may stand before and after such a verdict in its clause. Beside any other word it is part of a sentence.
before: [closed, resolved, marked, judged, deemed, ruled, considered, confirmed, verified, valid, accepted, acknowledged, status, as, a,
  an, the, this, it, is, but, and, finding, issue, report, own, self]
after: [of, by, per, because, as, since, see, with, to, after, in, on, for, due, and, or, "findings?", "issues?", "reports?",
  "submissions?"]
# These are known to reject nothing, so nobody is asked what they mean.
upheld: [valid, confirmed, fixed, partially, acknowledged, mitigated, remediated, addressed, accepted, open, unresolved, resolved]
