package assess

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/workdir"
)

// Written is the three outputs as they would go to disk.
type Written struct {
	Report, Actions, Scorecard []byte
	// Figures stand in for the report's images in the preview.
	Figures []model.Figure
}

// Check reads the outputs back as another tool would, and refuses those that break a promise of the format.
func (r *Result) Check(w Written) error {
	report := string(w.Report)
	own, faults := r.checkFindings(report)
	faults = slices.Concat(faults, r.checkTable(own, w.Actions), checkFolds(own), r.checkScore(own, w.Scorecard), r.checkWords(own))
	if len(faults) == 0 {
		return nil
	}
	return &model.Problem{
		File:   assess.ReportFile,
		Cause:  "fails its checks: " + strings.Join(faults, "; "),
		Remedy: "Nothing was written. Look for that text in run-context.json and in your edits",
	}
}

// checkFindings also returns the report without the collector's block, which is not ours to judge.
func (r *Result) checkFindings(report string) (own string, faults []string) {
	if n := strings.Count(report, assess.FindingsHeading); n != 1 {
		return report, []string{fmt.Sprintf("the findings heading occurs %d times", n)}
	}
	heading, body, _ := strings.Cut(*r.Context.FindingsMarkdown, "\n")
	before, after, found := strings.Cut(report, heading+"\n\n")
	note, after, _ := strings.Cut(after, "\n")
	if after, intact := strings.CutPrefix(after, body); found && intact {
		return before + note + "\n" + after, nil
	}
	return report, []string{"the findings block is not intact"}
}

// essence keeps the letters and digits, which escaping does not change.
func essence(s string) string {
	for unescaped := html.UnescapeString(s); unescaped != s; unescaped = html.UnescapeString(s) {
		s = unescaped
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

var (
	tableRow     = regexp.MustCompile(`(?m)^\| (\d+ \| .*) \|$`)
	addressedRow = regexp.MustCompile(`(?m)^- .*$`)
)

func (r *Result) checkTable(report string, actions []byte) (faults []string) {
	_, section, _ := strings.Cut(report, "\n## Top 3 Actions\n")
	section, _, _ = strings.Cut(section, "\n## ")
	section, _, _ = strings.Cut(section, "\n<details>")
	rows := tableRow.FindAllStringSubmatch(section, -1)
	var file assess.Actions
	if err := json.Unmarshal(actions, &file); err != nil || len(file.Actions) != len(rows) {
		return []string{"the table and actions.json differ in their rows"}
	}
	mentions := addressedRow.FindAllString(section, -1)
	for i, a := range file.Actions {
		cells := strings.Split(rows[i][1], " | ")
		want := map[int]string{0: fmt.Sprint(a.Rank), 1: a.Action, 3: a.Effort, 4: a.FirstStep, 5: a.DoneWhen, 6: a.ScopeFence, 7: strings.Join(a.Files, "")}
		agree := len(cells) == 9 && a.DoneWhen != "" && a.ScopeFence != ""
		for column, text := range want {
			agree = agree && essence(cells[column]) == essence(text)
		}
		if !agree {
			faults = append(faults, fmt.Sprintf("row %d of the table and actions.json differ", i+1))
		}
		mentions = append(mentions, cells[min(1, len(cells)-1)])
	}
	for _, p := range r.Context.Prescribed {
		placed := slices.ContainsFunc(file.Actions, func(a assess.Action) bool { return slices.Contains(a.Files, p.Path) }) ||
			slices.ContainsFunc(r.Addressed, func(a assess.Addressed) bool { return a.Path == p.Path })
		if !placed || !slices.ContainsFunc(mentions, func(line string) bool { return strings.Contains(essence(line), essence(p.Path)) }) {
			faults = append(faults, "the prescribed path "+p.Path+" is neither in the table nor addressed")
		}
	}
	return faults
}

func checkFolds(report string) []string {
	depth, folded := 0, false
	for line := range strings.SplitSeq(report, "\n") {
		switch {
		case line == "<details>":
			depth, folded = depth+1, true
		case line == "</details>":
			depth--
		case folded && (strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "[![") || strings.HasPrefix(line, "**Score: ")):
			return []string{"a fold opens before the snapshots end"}
		}
		if depth < 0 || depth > 1 {
			break
		}
	}
	if depth != 0 {
		return []string{"the folds do not balance"}
	}
	return nil
}

func (r *Result) checkScore(report string, scorecard []byte) (faults []string) {
	var points, denominator float64
	_, line, _ := strings.Cut(report, "\n**Score: ")
	line, _, _ = strings.Cut(line, "**")
	if _, err := fmt.Sscanf(line, "%f / %f", &points, &denominator); err != nil || !strings.Contains(line, assess.BandOf(points, denominator).Name) {
		faults = append(faults, "the band does not match the score")
	}
	var card assess.Scorecard
	if err := json.Unmarshal(scorecard, &card); err != nil || card.RunID != r.Context.RunID {
		faults = append(faults, "the scorecard is not of this run")
	}
	return faults
}

var placeholder = regexp.MustCompile(`\bnull\b|\bNaN\b|[+-]Inf\b|(<|&lt;)(nil|no value)>|%!\w?\(|\{\{|\{[a-z_]+\}`)

// checkWords looks for values that were never filled in. A word that the data or the person supplied is no such value.
func (r *Result) checkWords(report string) (faults []string) {
	if path := workdir.MachinePath.FindString(report); path != "" {
		faults = append(faults, "it holds the absolute path "+strings.TrimSpace(path))
	}
	found := placeholder.FindAllString(report, -1)
	if len(found) == 0 {
		return faults
	}
	var tracked []string
	if r.inputs.Repo != nil {
		tracked = r.inputs.Repo.Files
	}
	given := stringsOf(r.Context, r.Context.Stats, r.answers.All(), r.inputs.supplied, r.inputs.Earlier.Lifecycles, r.Name, r.Outputs, r.inputs.Survey, tracked)
	for _, word := range slices.Compact(found) {
		if !strings.Contains(given, html.UnescapeString(word)) {
			faults = append(faults, "it holds the unfilled value "+word)
		}
	}
	return faults
}

// stringsOf joins every string inside the values.
func stringsOf(values ...any) string {
	data, _ := json.Marshal(values) // They are plain data, without NaN.
	var all strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(data))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if s, ok := token.(string); ok {
			all.WriteString(s + "\n")
		}
	}
	return all.String()
}
