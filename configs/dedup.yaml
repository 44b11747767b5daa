# The search for duplicates.

# The points that two findings get for each signal that they share.
pair_weights:
  function: 40
  variable: 30
  bug_type: 20
  file: 10

# A pair with this score or more merges by itself, unless a guard sends it to you. Above the sum of the weights, none does.
merge_score: 90

# A pair with this score or more has to be answered before the reports are written.
review_score: 70

# Pairs whose texts are at least this alike, from 0.01 to 1, are offered as suggestions.
suggest_likeness: 0.09

# Merge on alike text too, as --merge-similar does. Meant for contests, where most findings are duplicates.
merge_similar: false

# The bug types, each with the phrases that point to it. Letter case, hyphens and word endings do not matter.
# A type that you name here is added or replaced; an empty list leaves only its name to match.
bug_types:
  div-by-zero: [division by zero, divide by zero, divided by zero, zero division, zero denominator, zero divisor]
  overflow: [overflow, underflow, unsafe cast, downcast, wraparound, wrap around]
  access-control: [access control, unauthorized, unauthorised, authorization, authorisation, permission, anyone can call,
    missing modifier, privilege]
  DoS: [denial of service, revert, brick, out of gas, unbounded, grief, stuck, locked, frozen, freeze, blocked, unable to,
    unusable]
  state-corruption: [not updated, never updated, without updating, outdated, stale, not reset, not cleared, not deleted,
    not removed, overwritten, overwrite, out of sync, corrupt, accounting]
  reentrancy: [re-entrancy, reentrant]
  logic-error: [incorrect, wrong, miscalculation, instead of, off by one, inaccurate, erroneous, mismatch, improper, flaw,
    mistake, rounding, precision, not checked, no check, missing check, not validated]
