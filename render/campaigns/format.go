package campaigns

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// maxColumns is the most campaigns that get a column each.
const maxColumns = 12

func long(r *campaigns.Result) bool { return len(r.Campaigns) > maxColumns }

const absent = "--"

func bold(s string) string { return "**" + s + "**" }

func number(n int) string { return strconv.Itoa(n) }

// percent rounds a half up, as a reader would; fmt alone rounds it to even.
func percent(p float64) string { return fmt.Sprintf("%.1f%%", math.Round(10*p)/10) }

func part(n, of int) string {
	return fmt.Sprintf("%.0f%%", math.Round(100*float64(n)/float64(max(of, 1))))
}

// decimal rounds to at most most places, and drops zeros down to least.
func decimal(r *big.Rat, least, most int) string {
	s := r.FloatString(most)
	if r.Sign() != 0 && strings.Trim(s, "0.") == "" {
		f, _ := r.Float64()
		return fmt.Sprintf("%.1e", f) // Not zero, so it must not look it.
	}
	for range most - least {
		s = strings.TrimSuffix(s, "0")
	}
	return strings.TrimSuffix(s, ".")
}

var tenth = big.NewRat(1, 10)

// Points gives two decimal places, or four where two would say too little.
func Points(r *big.Rat) string {
	if r.Cmp(tenth) < 0 {
		return decimal(r, 2, 4)
	}
	return r.FloatString(2)
}

func factor(r *big.Rat) string { return decimal(r, 0, 5) }

func quality(c campaigns.Credit) string {
	if !c.Scored {
		return "1.00*"
	}
	return decimal(c.Quality, 2, 4)
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Short is a severity in at most four letters.
func Short(s model.Severity) string {
	switch s {
	case model.Critical:
		return "Crit"
	case model.Medium:
		return "Med"
	case model.Informational:
		return "Info"
	}
	return string(s)
}

func commit(c *campaigns.Campaign) string {
	if c.Commit == "" {
		return "unknown"
	}
	return escape.Cell(c.Commit)
}

// some lists the first few names as prose, and counts the rest.
func some(names []string, most int) string {
	return wording.Some(wording.Each(names, escape.Inline), most)
}

func auditorName(a campaigns.Auditor) string {
	if !a.Paid {
		return escape.Cell(a.Name) + " (unpaid)"
	}
	return escape.Cell(a.Name)
}

var fieldMarks = strings.NewReplacer("|", "¦", "\n", " ", "\t", " ")

// fields makes a line that other programs split at |.
func fields(values ...string) string {
	safe := func(value string) string { return fieldMarks.Replace(escape.Visible(value)) }
	return strings.Join(wording.Each(values, safe), "|")
}
