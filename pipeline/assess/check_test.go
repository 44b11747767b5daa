package assess

import (
	"strings"
	"testing"

	"auditdesk/model/assess"
)

func TestEachCheckRefusesItsFault(t *testing.T) {
	row := assess.Row{Action: "act", FirstStep: "a", DoneWhen: "b", ScopeFence: "c", Files: []string{"a.py"}}
	for want, report := range map[string]assess.Report{
		"":                     {Rows: []assess.Row{row}},
		"row 2 repeats":        {Rows: []assess.Row{row, row}},
		"row 2 lacks":          {Rows: []assess.Row{row, {Action: "other"}}},
		"a.py is neither in t": {Addressed: []assess.Addressed{{Path: "b.py"}}},
	} {
		report.Context = &assess.Context{Prescribed: []assess.Prescribed{{Path: "a.py"}}}
		err := (&Result{Report: report}).check()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
