# The words that the scanner knows. Lists are words parted by spaces.

# A name that starts with one of these, as getPrice does, is taken for a function.
verbs: >
  get set add remove update execute handle process calculate calc compute validate verify check create cancel
  convert apply accrue settle initialize init preview safe before after on parse

# These start the names of variables as often as those of functions, as in withdrawFee, and count only alone.
actions: deposit withdraw mint burn redeem claim transfer swap borrow repay liquidate unstake

# The name of a new function follows one of these.
definers: function modifier fn fun func def

# The words of programming languages themselves.
keywords: >
  function modifier fn fun func def contract library interface struct enum impl trait class event error
  if else elif for while do switch match case break continue return returns try catch throw revert require assert emit
  new delete import pragma using is as in let var const mut pub static self this super msg abi keccak256 sizeof
  public private internal external view pure payable virtual override constant immutable memory storage calldata
  unchecked assembly mapping type address bool string bytes bytes4 bytes32 byte char void int uint
  uint8 uint16 uint24 uint32 uint40 uint48 uint64 uint96 uint112 uint128 uint160 uint224 uint256 int24 int64 int128 int256
  u8 u16 u32 u64 u128 u256 i32 i64 i128 usize size_t true false nil null NULL None Some Ok Err console log

# So usual in findings that showing them as shared would tell a reader nothing.
commonplace: >
  also would could may might must however instead since due thus therefore within without via even
  use used uses using lead leads cause causes result results issue function functions contract contracts code line lines sol
  user users protocol call calls called calling make makes one two see following example case way time new first like need
  https http github com blob main ether wei e.g

source_extensions: sol vy yul huff rs go c h cc cpp hpp py ts tsx js jsx move cairo java kt cs rb php swift circom nr fc func tact sw

# A code block with one of these is a test, and is left out.
test_marks: ["function test", vm., assertEq, console.log, console2., "expect(", "#[test]", def test_, func Test, "[PASS]",
  function setUp, /test/]

# An auditor points at a line of code with one of these.
line_marks: ["@>", "@audit", "<--"]

# How the usual headings start, by the zone that they open.
headings:
  summary: [summary, root cause, overview]
  body: [description, vulnerability detail, detail, finding description, code snippet]
  affected: [affected code, lines of code, location]
  fix: [recommend, mitigation, remediation, suggested fix, fix]
  impact: [impact, attack, exploit, poc, proof, internal pre, external pre]
  # The review of a campaign adds the last three to every finding, in much the same words.
  ignored: [tool, quality assessment, severity assessment, verification]

# A line that starts so names the finders, and says nothing of the bug.
credits: [submitted by, reported by, found by, also found by, discovered by]

# The labels and headings that rate or file a finding. A card does not open with these.
metadata_labels: [severity, likelihood, probability, difficulty, risk, risk rating, rating, priority, score, cvss, cwe, type, category,
  classification, target, targets, context, scope, path, status, resolution, source, id, finding id, found by, submitted by, reported by,
  author, date, handle, confidence, relevant github links, github links, links to affected code]

# The header lines that state a signal, each with the key of that signal.
signal_labels:
  function: function
  functions: function
  affected function: function
  contract: contract
  root cause variable: variable
  root variable: variable
  variable: variable
  bug type: bug_type
  file: file
  files: file
  affected file: file
  lines: lines
  line: lines

# The header lines that the review of a campaign adds to every finding.
review_labels: [source, severity, status, page, finding score, report, commit, auditor, confidence, validity confidence, severity confidence]
