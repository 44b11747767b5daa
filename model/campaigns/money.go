package campaigns

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model/wording"
)

// Cents is an exact amount of money.
type Cents int64

// MaxPot keeps every amount within what a float64 holds exactly.
const MaxPot Cents = 1e14

// String gives dollars and cents, such as $1,234.50.
func (c Cents) String() string {
	if c < 0 {
		return "−" + (-c).String()
	}
	return fmt.Sprintf("$%s.%02d", wording.Whole(int64(c/100)), c%100)
}

// Signed is String with a plus sign before a gain.
func (c Cents) Signed() string {
	if c > 0 {
		return "+" + c.String()
	}
	return c.String()
}

// Such as 250000, "$ 250,000" or -999.5.
var amount = regexp.MustCompile(`^(-?)\$? ?(\d{1,13}|[1-9]\d{0,2}(?:[,_ ]\d{3}){1,4})(?:\.(\d{1,2}))?$`)

// ParseCents reads an amount such as 250000, $250,000 or 999.50. It refuses 1.000, which can mean two things.
func ParseCents(s string) (Cents, error) {
	m := amount.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return 0, fmt.Errorf("%q is not an amount such as 250000, 250,000 or 999.50", s)
	}
	digits := strings.NewReplacer(",", "", "_", "", " ", "").Replace(m[2]) + (m[3] + "00")[:2]
	cents, err := strconv.ParseInt(m[1]+digits, 10, 64)
	return Cents(cents), err
}

// Plain gives the amount without a sign of currency or grouping, such as 1234.50.
func (c Cents) Plain() string {
	return strings.NewReplacer("$", "", ",", "", "−", "-").Replace(c.String())
}
