# The headers of each kind of column, the best first: in lower case, without punctuation and remarks in brackets.
# A header also matches with its words run together.
id: [id, issue key, finding id, issue id, vulnerability id, identifier, "#", "no", nr, number, ref, reference, key, reference number,
  report id, submission id, code]
title: [title, finding title, issue title, finding name, issue name, vulnerability name, vulnerability title, report title,
  submission title, name, finding, issue, vulnerability, summary, subject, headline, caption, rule name, rule, check]
severity: [severity, severity level, severity rating, sev, risk, risk level, risk rating, risk factor, criticality, rating, level,
  original severity, initial severity, claimed severity, submitted severity, reported severity, auditor severity, original risk,
  priority, cvss, cvss score, cvssv score]
# A later word on the severity is any of these before or after "severity", "risk", "rating" or "priority".
revising: [final, assessed, revised, adjusted, judged, judge, judges, updated, new, current, confirmed, agreed, triaged, override,
  overridden, corrected, downgraded, reviewed, after review, after triage, after judging]
impact: [impact, impact rating, impact level, consequence]
likelihood: [likelihood, likelihood rating, likelihood level, probability, exploitability, difficulty]
description: [description, finding description, issue description, details, detail, body, text, desc, vulnerability information,
  message, synopsis]
file: [file, files, file path, filename, file name, path, location, locations, affected file, affected files, affected code, contract]
line: [line, lines, line number, line numbers, line no]
function: [function, affected function, function name, method]
auditor: [auditor, auditor name, handle, warden, watson, researcher, hunter, hacker, finder, submitter, submitted by, audit firm, firm]
# In a tracker these are the team's own people or tools, and no auditors.
reporter: [found by, reported by, reporter, username, author]
# Each of these marks an export of Jira or DefectDojo.
tracker: [issue key, issue type, issuetype, assignee, false p, numerical severity, engagement]
# Each of these marks an export of a bounty platform, where a priority of 1 is the worst.
bounty: [substate, vrt, vrt id, vrt lineage, bounty, bug url, researcher, target name, reward]

# Every column of the kinds below is read, not only the best.
status: [status, state, substate, verdict, resolution, validity, finding status, issue status, review status, triage status, triage,
  judgement, judgment, judge verdict, final verdict, decision, outcome, result, disposition, close reason, closure reason]
# Yes in one of these rejects the row, as No does in one of "valid".
rejecting: [false positive, false p, is false positive, out of scope, invalid, rejected, disputed, duplicate, is duplicate, dup]
valid: [valid, is valid, in scope, true positive]
original: [duplicate of, dup of, duplicate finding, duplicate finding id, original report id, outward issue link duplicate]
group: [group, duplicate group, dup group, issue group, family, cluster]
