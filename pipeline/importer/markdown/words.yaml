# The words by which headings are known. A title is matched in lower case, with single spaces
# between its words and without digits or punctuation.
#
# A title is in a list if it is one of `names`, after any number of `before` and followed by at most
# one of `after`; or if it begins with one of `begins`; or if it has one of `holds` in it.
# Every entry is a regular expression.

# The headings inside a finding: "Recommended Mitigation Steps".
part:
  before: [detailed, technical, vulnerability, finding, issue, bug, recommended, suggested, proposed, possible, coded,
    relevant, affected, attack, exploit, exploitation, internal, external, additional, client, team, developer, sponsor,
    project, customer, auditor, s, code, github, the, potential, retest, involved, problem]
  names: [description, 'details?', summary, synopsis, feasibility, 'impacts?', likelihood, difficulty, severity, risk, status,
    type, category, context, background, root cause, 'proof of (?:concepts?|code)', 'po[cs]s?', 'scenarios?', path, vector,
    steps to reproduce, 'reproduction(?: steps)?', 'pre ?conditions', prerequisites, 'recommendations?', 'remediations?',
    'mitigations?(?: steps?)?', 'fix(?:es)?', 'solutions?', resolution, response, 'comments?', commentary, update, discussion,
    'locations?(?: of affected code)?', lines of code, 'snippets?', code, 'files?', 'links?', 'references?', 'tools? used',
    found by, assessed type, 'examples?', 'notes?', target, evidence, 'results?', output, alleviation, patch,
    explanation, 'artifacts?']
  after: ['(?:and )?(?:explanation|details?|description|impact|recommendations?)']

# The parts that few other chapters have.
core_part:
  holds: [description, vulnerability detail, technical detail, recommend, remediation, mitigation, proof of]

# The part that a finding has once, at its start.
opening_part:
  before: [detailed, vulnerability, finding, issue, bug]
  names: [description]

# The chapters around the findings: "Executive Summary".
chapter:
  before: [executive, audit, review, project, protocol, system, 'findings?', 'issues?', 'results?', contest, security,
    assessment, legal, final, closing, general, files]
  names: [summary, overview, introduction, intro, 'conclusions?', remarks, scope, 'disclaimers?', 'disclosures?', methodology,
    contents, recommendations, references, 'acknowledge?ments', changelog, glossary]
  begins: [table of contents, 'appendi(?:x|ces)', annex]

# What begins the names of such chapters, and of some findings: "About page leaks data".
chapter_opening:
  begins: [about, summary of, list of]

# Chapters that repeat findings given in full elsewhere: "Mitigation Review".
recap:
  holds: ['\b(?:summary|overview|contents|index|list of|appendix|retest)\b',
    '\b(?:mitigation|fix|remediation)e?s? (?:review|status|log|verification)\b']

# Chapters that explain the severities: "Risk Classification".
scale:
  names: ['(?:\w+ ){0,2}(?:severity|risk|impact|vulnerability|findings?|issues?) (?:assessment )?(?:levels?|classifications?|terms|criteria|definitions?|categories|matrix|ratings?|explanation|scale)',
    '(?:\w+ ){0,2}(?:methodology|classification of \w+)']
  after: ['\w+']

# A chapter that holds findings of any severity: "Detailed Findings".
findings:
  before: [detailed, detected, specific, security, audit, all, identified, open, resolved, technical, key]
  names: ['findings?', 'issues?', vulnerabilities, weaknesses, bugs]
  after: ['(?:in )?details?', report, found, identified, suggestions, 'and \w+(?: \w+)?']

# A section beside the severities, whose findings have none: "Client Reported".
unrated:
  names: ['(?:client reported|undetermined|unrated|unknown)(?: (?:severity|risk|findings|issues))*']

# A section of findings that the report rejects: "Withdrawn Findings".
rejected:
  before: [appendix, '[a-z]', and, or, invalid, invalidated, rejected, withdrawn, disputed, 'false positives?', out of scope]
  names: [invalid, invalidated, rejected, withdrawn, retracted, disputed, 'false positives?', out of scope, non issues, 'duplicates?']
  after: [findings, issues, submissions, reports]

# Headings of severity words that name no severity.
no_section:
  names: [additional info, '(?:low|high) level']

# Severity words that also head ordinary sections, in the singular.
everyday:
  names: [note, comment, warning, recommendation, observation, suggestion, improvement, enhancement, information, design,
    mitigated, insight, bestpractice, codequality, optimization, optimisation, advisory]

# What a finding's standing is called: "Status: Invalid".
status:
  before: [final, finding, issue, triage, review, judge, s, current]
  names: [status, state, verdict, validity, resolution, outcome, disposition, 'judge?ment', decision]
