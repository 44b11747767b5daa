// Package assess renders the readiness report, actions.json and scorecard.json.
package assess

import (
	"bytes"
	"cmp"
	_ "embed" // For the template.
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

//go:embed report.md.tmpl
var layout string

var report = template.Must(template.New("report").Funcs(template.FuncMap{
	"inline": inline, "cell": escape.Cell, "code": escape.Code, "sentence": wording.Sentence,
	"rank": func(index int) int { return index + 1 },
	"row": func(cells []string) string {
		return "| " + strings.Join(wording.Each(cells, escape.Cell), " | ") + " |"
	},
	// The collector's disclosures are printed unchanged, save for what would break out of their line.
	"declined": strings.NewReplacer("<", "&lt;", "|", `\|`, "](", `]\(`).Replace,
}).Parse(layout))

// inline also escapes the pipe, so that no line of prose can be taken for a table.
func inline(s string) string {
	parts := strings.Split(escape.Inline(s), "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape.Pipes(parts[i])
	}
	return strings.Join(parts, "`")
}

// view words a report for the template. Its text is plain unless a method says that it is markdown.
type view struct {
	*assess.Report
	version string
}

// Report renders assess-report.md.
func Report(r *assess.Report, version string) ([]byte, error) {
	var out bytes.Buffer
	err := report.Execute(&out, view{r, version})
	return out.Bytes(), err
}

func (v view) Byline() string {
	line := "Written by auditdesk " + v.version
	if v.Context.Own() {
		if v.Context.Commit.Available {
			return line + ", which measured the repository as of its commit of " + v.Context.RunDate + "."
		}
		return line + ", which measured the files without their history."
	}
	if date := v.Context.RunDate; date != "" {
		line = "Measured on " + date + ". " + line
	}
	if collector := v.Context.PluginVersion; collector != "" && collector != "unknown" {
		return line + " from the data of collector version " + collector + "."
	}
	return line + " from the data of a collector of unknown version."
}

func numbered(noun string, numbers []int) string {
	return wording.Agree(len(numbers), noun, noun+"s") + " " + wording.Join(wording.Each(numbers, strconv.Itoa))
}

func (v view) OpenLayers() string {
	open := v.Unconfirmed()
	if len(open) == 0 {
		return ""
	}
	return "This score is provisional: nobody has confirmed " + numbered("layer", open) +
		". An unconfirmed layer counts as suggested, or as 0 without a suggestion."
}

// Origins says which rows come from attention paths, which from hotspots and which from layer gaps.
func (v view) Origins() string {
	var paths, hotspots, gaps []int
	for i, row := range v.Rows {
		switch {
		case row.Hotspot:
			hotspots = append(hotspots, i+1)
		case row.Path != "":
			paths = append(paths, i+1)
		default:
			gaps = append(gaps, i+1)
		}
	}
	list := " from the attention list (the paths with the most findings)"
	if v.Context.Own() {
		list = " from the attention list (paths with findings, the riskiest first)"
	}
	var clauses []string
	add := func(rows []int, origin string) {
		if len(rows) > 0 && len(clauses) == 0 {
			origin = wording.Agree(len(rows), " comes", " come") + origin
		}
		if len(rows) > 0 {
			clauses = append(clauses, numbered("row", rows)+origin)
		}
	}
	add(paths, list)
	add(hotspots, " from the top ten hotspots")
	switch {
	case len(v.Rows) == 0:
		return "No attention path or confirmed layer gap is left to act on."
	case len(gaps) == 0:
		clauses = append(clauses, "none from a layer gap")
	case len(clauses) == 0:
		add(gaps, " from gaps in the layers")
		clauses = append(clauses, "none from the attention list")
	default:
		add(gaps, " from "+wording.Agree(len(gaps), "a layer gap", "layer gaps"))
	}
	last := len(clauses) - 1
	return wording.Sentence(strings.Join(clauses[:last], ", ") + ", and " + clauses[last])
}

func (v view) Table() [][]string {
	var rows [][]string
	for i, row := range v.Rows {
		layer := "-"
		if row.Layer != nil {
			layer = strconv.Itoa(*row.Layer)
		}
		files := cmp.Or(strings.Join(wording.Each(row.Files, wording.Code), ", "), "-")
		rank := strconv.Itoa(i + 1)
		rows = append(rows, []string{rank, row.Worded(), layer, row.Effort, row.FirstStep, row.DoneWhen, row.ScopeFence, files, "-"})
	}
	return rows
}

// Progress names the rows that someone has already taken up.
func (v view) Progress() string {
	var parts []string
	for i, row := range v.Rows {
		if row.Status != assess.Pending {
			parts = append(parts, fmt.Sprintf("row %d as %s", i+1, row.Status))
		}
	}
	if n := len(v.SetAside); n > 0 {
		parts = append(parts, "the status of "+wording.Count(n, "earlier action")+" under `set_aside`")
	}
	if len(parts) == 0 {
		return ""
	}
	return "`actions.json` records " + wording.Join(parts) + "."
}

// Why gives each row its reason, once for neighbours that have the same.
func (v view) Why() string {
	reason := func(i int) string { return strings.ReplaceAll(v.Rows[i].Why, wording.Code(v.Rows[i].Path), "") }
	var sentences []string
	for i := 0; i < len(v.Rows); {
		first, why := i, v.Rows[i].Why
		var same []string
		for ; i > 0 && i < len(v.Rows) && reason(i) == reason(i-1); i++ {
			same = append(same, wording.Code(v.Rows[i].Path))
		}
		if len(same) > 0 {
			why = "the same holds for " + wording.Join(same)
		} else {
			i++
		}
		var ranks []int
		for n := first; n < i; n++ {
			ranks = append(ranks, n+1)
			if layer := v.Rows[n].Attached; layer != nil {
				why += fmt.Sprintf("; row %d also closes the gap in %s", n+1, assess.LayerName(*layer))
			}
		}
		sentences = append(sentences, numbered("row", ranks)+": "+why)
	}
	return wording.Paragraph(sentences...)
}

func (v view) HasHeatmap() bool { return slices.Contains(v.Outputs, assess.HeatmapFile) }
func (v view) HasDocMap() bool  { return slices.Contains(v.Outputs, assess.DocGraphFile) }

func (v view) Scorecard() [][]string {
	var rows [][]string
	for _, l := range v.Layers {
		topic, status := assess.Topics[l.Number], l.Counted().Label()
		if l.Status == "" {
			status += " (unconfirmed)"
		}
		rows = append(rows, []string{fmt.Sprintf("%d: %s", l.Number, topic.Name), topic.Question, topic.Band, status, l.Evidence, l.Gap})
	}
	return rows
}

// Arithmetic is markdown.
func (v view) Arithmetic() string {
	count := map[assess.Status]int{}
	for _, l := range v.Layers {
		count[l.Counted()]++
	}
	s := v.Score
	sum := fmt.Sprintf("%d Present × 1 + %d Partial × 0.5 + %d Missing × 0 = %.1f",
		count[assess.Present], count[assess.Partial], count[assess.Missing], s.Sum)
	if s.Points < s.Sum {
		sum += fmt.Sprintf(", capped at %.1f", s.Points)
	}
	leftOut := ""
	if n := count[assess.NA]; n > 0 {
		leftOut = fmt.Sprintf("%s %s not apply", wording.Count(n, "layer"), wording.Agree(n, "does", "do"))
	}
	share := wording.Percent(s.Points/s.Denominator) + " of " + wording.Whole(s.Denominator)
	return wording.Paragraph(sum, "That is "+share+", in the "+s.Band.Name+" band", leftOut)
}

func (v view) Bands() [][]string {
	var rows [][]string
	top := v.Score.Denominator
	for _, band := range assess.Bands {
		low := band.Lowest(v.Score.Denominator)
		span := wording.Decimal(low) + " to " + wording.Decimal(top)
		if low >= top {
			span = wording.Decimal(low)
		}
		name := band.Name
		if band == v.Score.Band {
			name += " ← this run"
		}
		rows = append(rows, []string{span, name, band.Autonomy})
		top = low - 0.5
	}
	return rows
}

// FindingsBlock is markdown: the collector's block, with our one paragraph under its heading.
func (v view) FindingsBlock() string {
	heading, body, _ := strings.Cut(*v.Context.FindingsMarkdown, "\n")
	block := heading + "\n\n" + inline(v.FindingsNote) + "\n" + body
	if !strings.HasSuffix(block, "\n") {
		block += "\n"
	}
	return block
}

// contents says what each file of ours holds. Another tool's log, index and badge are left out, as they show a score of its own.
var contents = map[string]string{
	assess.ReportFile:    "this report.",
	assess.ActionsFile:   "the Top 3, with each action's status and execution mode.",
	assess.ScorecardFile: "each layer's suggested and confirmed status, evidence and gap, and the addressed paths.",
	assess.DecisionsFile: "every answer and edit, with who made it and when.",
	assess.ContextFile:   "the measurements, with every finding and all of its paths.",
	assess.StatsFile:     "complexity per function, and the largest and most complex files.",
	assess.HeatmapFile:   "the complexity heatmap.",
	assess.DocGraphFile:  "the map of links between docs.",
	assess.PriorFile:     "the complexity figures of the run before.",
	assess.SettingsFile:  "the collector's settings.",
}

func (v view) Files() []bullet {
	var files []bullet
	for _, name := range v.Outputs {
		if holds, known := contents[name]; known {
			files = append(files, bullet{Label: name, Text: holds})
		}
	}
	return files
}

// ActionsPath is markdown.
func (v view) ActionsPath() string { return escape.Code(path.Join(v.Folder, assess.ActionsFile)) }
