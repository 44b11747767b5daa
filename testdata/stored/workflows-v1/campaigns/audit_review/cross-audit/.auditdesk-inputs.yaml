# The paths and settings that these reports were made from. auditdesk writes this file.
version: 1
paths:
  - ..
pot: "100000.00"
severity_points:
  critical: 20
  high: 10
  medium: 3
  low: 1
  informational: 0.25
uniqueness_decay: 0.9
pair_weights:
  function: 40
  variable: 30
  bug_type: 20
  file: 10
merge_score: 90
review_score: 70
suggest_likeness: 0.09
merge_similar: false
bug_types:
  DoS:
    - denial of service
    - revert
    - brick
    - out of gas
    - unbounded
    - grief
    - stuck
    - locked
    - frozen
    - freeze
    - blocked
    - unable to
    - unusable
  access-control:
    - access control
    - unauthorized
    - unauthorised
    - authorization
    - authorisation
    - permission
    - anyone can call
    - missing modifier
    - privilege
  div-by-zero:
    - division by zero
    - divide by zero
    - divided by zero
    - zero division
    - zero denominator
    - zero divisor
  logic-error:
    - incorrect
    - wrong
    - miscalculation
    - instead of
    - off by one
    - inaccurate
    - erroneous
    - mismatch
    - improper
    - flaw
    - mistake
    - rounding
    - precision
    - not checked
    - no check
    - missing check
    - not validated
  overflow:
    - overflow
    - underflow
    - unsafe cast
    - downcast
    - wraparound
    - wrap around
  reentrancy:
    - re-entrancy
    - reentrant
  state-corruption:
    - not updated
    - never updated
    - without updating
    - outdated
    - stale
    - not reset
    - not cleared
    - not deleted
    - not removed
    - overwritten
    - overwrite
    - out of sync
    - corrupt
    - accounting
