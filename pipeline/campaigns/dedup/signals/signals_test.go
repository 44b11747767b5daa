package signals_test

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

var (
	defaults = configs.Default().Dedup
	types    = signals.NewVocabulary(defaults.BugTypes)
)

// extract takes a finding's first line for its title.
func extract(text string) campaigns.Signals {
	title, _, _ := strings.Cut(text, "\n")
	return signals.Extract(tokens.NewScanner().Scan(&campaigns.Finding{Title: title, Text: "# " + text}), types)
}

func spell(found campaigns.Signals) string {
	var known []string
	for _, f := range found.Fields() {
		if f.Known() {
			known = append(known, fmt.Sprintf("%s=%s (%s %d)", f.Key, f.String(), f.Origin, f.Line))
		}
	}
	return strings.Join(known, "; ")
}

func TestExtract(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"header lines outrank all else": {
			"Overflow in `burn()`\n**Function:** `Token.mint(address to, uint256 n)`\n**Root Cause Variable:** a - b\n" +
				"**Bug Type:** Denial of Service\n" +
				"**File:** ./src/Token.sol:10-12\n## Affected Code\n- `src/Other.sol:1` - `burn()`",
			"function=mint (header 2); contract=Token (header 2); variable=a - b (header 3); bug_type=DoS (header 4); " +
				"file=src/Token.sol (header 5); lines=10-12 (header 5)",
		},
		"header lines as people type them": {
			"T\n- **function**:  mint , burn()\n**ROOT-CAUSE  VARIABLE:** `balances[a, b]`\n**Bug type:** oracle\n" +
				"**File:** [src\\Token.sol](https://example.com/x) (lines 3-4)",
			"function=mint, burn (header 2); variable=balances[a, b] (header 3); bug_type=oracle (header 4); file=src/Token.sol (header 5)",
		},
		"a stated blank is not guessed at": {
			"Overflow in `mint()`\n**Function:** N/A\n**Bug Type:** unknown", "",
		},
		"blanks with a reason or in brackets": {
			"T\n**Function:** (none)\n**Root Cause Variable:** N/A (no check, at all)\n**Bug Type:** _Not specified_\n**File:** ???", "",
		},
		"remarks after a value": {
			"T\n**Function:** `deposit()` - the entry point\n**Contract:** src/Vault.sol\n" +
				"**Root Cause Variable:** `shares` (uint128), otherFee\n**Bug Type:** Re-entrancy",
			"function=deposit (header 2); contract=Vault (header 3); variable=shares, otherFee (header 4); bug_type=reentrancy (header 5)",
		},
		"a function in its contract": {
			"T\n**Function:** `deposit()` in `Vault.sol`", "function=deposit (header 2); contract=Vault (header 2)",
		},
		"a header line in a code block is code": {
			"T\n```\n**Function:** mint\n```", "",
		},
		"Affected Code outranks the text": {
			"Revert in `burn()`\nSee `burn()` in Other.sol and `totalSupply`.\n## Affected Code\n" +
				"- `src/Pair.sol:120-141` - swap overflows `reserveIn`\n- `src/B.sol:1`",
			"function=swap (Affected Code 4); variable=reserveIn (Affected Code 4); bug_type=overflow (Affected Code 4); " +
				"file=src/Pair.sol (Affected Code 4); lines=120-141 (Affected Code 4)",
		},
		"Solidity with a link and a code block": {
			"Liquidation underflows\n\nThe `healthFactor` is too low.\nhttps://example.com/o/r/blob/ab12/src/Pool.sol#L88C3-L97C9\n" +
				"```solidity\nfunction liquidate(address who) external {\n  require(IERC20(token).ok());\n}\n```",
			"function=liquidate (code 6); variable=healthFactor (text 3); bug_type=overflow (title 0); " +
				"file=src/Pool.sol (link 4); lines=88-97 (link 4)",
		},
		"code without a fence": {
			"Fees are lost\n\nfunction skim(uint n) public {\n@> feeDebt -= n;\n}", "function=skim (code 3); variable=feeDebt (code 4)",
		},
		"test code is left out": {
			"Fees are lost\n```\nfunction testSkim() public {\n vm.prank(aliceUser);\n}\n```", "",
		},
		"file and function in a title": {
			"Vault.sol#deposit is missing access control",
			"function=deposit (title 0); contract=Vault (title 0); bug_type=access-control (title 0); file=Vault.sol (title 0)",
		},
		"units and test tools are no names": {
			"Fees are lost\nSend 1 `ether` as `alice`, and run `forge test`.\n```\n@> feeDebt -= 1 ether;\n```",
			"variable=feeDebt (code 4)",
		},
		"a test's file and function are not the finding's": {
			"Fees are lost\nIn Fee.sol. Put `test_skim()` in Fee.t.sol, test/Setup.sol or fee.spec.ts; see Fee.t.sol.",
			"file=Fee.sol (text 2)",
		},
		"a patch to the tests is left out": {"Fees are lost\n```diff\n+++ b/test/Setup.sol\n+ function _config() {\n```", ""},
		"Rust": {
			"`Pool::swap_exact` divides by zero when `total_shares` is 0\nIn programs/amm/src/pool.rs:40.",
			"function=swap_exact (title 0); contract=Pool (title 0); variable=total_shares (title 0); bug_type=div-by-zero (title 0); " +
				"file=programs/amm/src/pool.rs (text 2); lines=40 (text 2)",
		},
		"Go": {
			"Keeper.SendCoins() reads a stale `lockedCoins`\nx/bank/send.go#L12",
			"function=SendCoins (title 0); contract=Keeper (title 0); variable=lockedCoins (title 0); " +
				"bug_type=state-corruption (title 0); " +
				"file=x/bank/send.go (text 2); lines=12 (text 2)",
		},
		"Python": {
			"No limit\n```python\ndef add_liquidity(amounts):\n```\n`MAX_COINS` is ignored.",
			"function=add_liquidity (code 3); variable=MAX_COINS (text 5)",
		},
		"C": {
			"Underflow in the function `read_frame` of net/frame.c\n`hdr->body_len` is trusted.",
			"function=read_frame (title 0); variable=hdr, body_len (text 2); bug_type=overflow (title 0); file=net/frame.c (title 0)",
		},
		"Chinese prose": {
			"函数`withdraw()`中的totalDebt没有更新", "function=withdraw (title 0); variable=totalDebt (title 0)",
		},
	} {
		if got := spell(extract(c.text)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAffectedCodeNamesItsFunctionWithoutParentheses(t *testing.T) {
	for words, want := range map[string]string{
		"`harvest` uses `rewardRate` unchecked":                          "harvest",
		"in `harvest`, `rate` is unchecked\n- `src/Lib.sol:3` - `mul()`": "harvest",
		"the harvest function multiplies `rate`":                         "harvest",
		"the vulnerable function":                                        "",
		"`rate` is stored in `rates`":                                    "",
		"`rate` overflows":                                               "",
	} {
		if got := extract("T\n## Affected Code\n- `src/Farm.sol:10-20` - " + words).Function.String(); got != want {
			t.Errorf("%q: function %q, want %q", words, got, want)
		}
	}
}

func TestWhichFunctionsAreOne(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"get_price|", "getPrice()|", true},
		{"withdraw|", "_withdraw|", false},
		{"Vault.deposit|", "Vault::deposit|", true},
		{"Vault.deposit|", "Bridge.deposit|", false},
		{"Vault.deposit|All.sol", "Bridge.deposit|All.sol", false},
		{"Vault.deposit|", "deposit|src/Vault.sol", true},
		{"Vault.deposit|", "deposit|src/Bridge.sol", false},
		{"new|a/lib.rs", "new|b/lib.rs", false},
		{"new|a/lib.rs", "new|crates/a/lib.rs", true},
		{"mint|Token.sol", "mint|MyToken.sol", false},
		{"the mint path|", "the burn path|", false},
	} {
		profile := func(text string) *signals.Profile {
			function, file, _ := strings.Cut(text, "|")
			p := signals.NewProfile(extract("T\n**Function:** " + function + "\n**File:** " + file))
			return &p
		}
		a, b := profile(c.a), profile(c.b)
		if got := signals.Compare(a, b, defaults.PairWeights)[0].Same; got != c.same ||
			signals.Compare(b, a, defaults.PairWeights)[0].Same != got {
			t.Errorf("%s and %s: same is %v", c.a, c.b, got)
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(
		"T `a.b()`\n**Function:** A.b(c, d), e\n**File:** x/y.sol#L1-L2\n```\nfunction f() {\n```\nhttps://h/blob/m/a.rs#L1C2-L3 漢字 _ __x",
	)
	f.Add("## Affected Code\n- `a.go:99999999999-1` - ::x\n~~~\n**")
	f.Fuzz(func(t *testing.T, text string) {
		found := extract(text)
		for _, field := range found.Fields() {
			if field.Line > strings.Count(text, "\n")+1 || field.Known() && (field.Origin == "" || field.Values[0] == "") {
				t.Errorf("%s: %+v", field.Key, *field.Signal)
			}
		}
		p, q := signals.NewProfile(
			found,
		), signals.NewProfile(
			signals.Correct(found, map[string]string{"function": text, "file": text}, types),
		)
		if signals.Score(&p, &q, defaults.PairWeights) != signals.Score(&q, &p, defaults.PairWeights) {
			t.Error("the score depends on the order")
		}
	})
}
