package campaigns

import (
	"math"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// pairLine is a pair question under --jsonl.
type pairLine struct {
	A           string            `json:"a"`
	B           string            `json:"b"`
	Score       int               `json:"score"`
	Matches     []campaigns.Match `json:"matches"`
	Likeness    float64           `json:"likeness"`
	SharedTerms []string          `json:"shared_terms"`
	Doubt       string            `json:"doubt,omitempty"`
	Conflict    string            `json:"conflict,omitempty"`
	MergesLeft  float64           `json:"merges_left"`
	Findings    []findingLine     `json:"findings"`
	Family      []memberLine      `json:"family,omitempty"`
}

type memberLine struct {
	ID     string `json:"id"`
	Ticked bool   `json:"ticked"`
}

type findingLine struct {
	ID       string                `json:"id"`
	Title    string                `json:"title"`
	Severity model.Severity        `json:"severity"`
	Path     string                `json:"path,omitempty"`
	PoC      bool                  `json:"poc"`
	Group    []string              `json:"group"`
	Signals  map[string]signalLine `json:"signals"`
}

type signalLine struct {
	Values []string         `json:"values"`
	Origin campaigns.Origin `json:"origin"`
	Line   int              `json:"line,omitempty"`
}

func (p *pairs) line(q model.Question) any {
	a, b, ok := p.engine.Subjects(q)
	if !ok {
		return pairLine{}
	}
	evidence, consequence := p.engine.Evidence(a, b), p.engine.Consequence(a, b)
	return pairLine{
		A: a.Key(), B: b.Key(),
		Score:       evidence.Score,
		Matches:     evidence.Matches,
		Likeness:    math.Round(100*evidence.Likeness) / 100,
		SharedTerms: append([]string{}, evidence.Terms...),
		Doubt:       evidence.Doubt,
		Conflict:    conflicts(consequence.Overruled, consequence.SameCampaign),
		MergesLeft:  math.Round(10*p.engine.Left()) / 10,
		Findings:    []findingLine{p.findingLine(a), p.findingLine(b)},
		Family:      p.familyLines(q),
	}
}

func (p *pairs) familyLines(q model.Question) []memberLine {
	var lines []memberLine
	for _, m := range p.engine.Offered(q) {
		lines = append(lines, memberLine{m.Finding.Key(), m.Ticked})
	}
	return lines
}

func (p *pairs) findingLine(f *campaigns.Finding) findingLine {
	line := findingLine{
		ID: f.Key(), Title: f.Title, Severity: f.Severity, Path: f.Path, PoC: f.PoC != nil,
		Group: keys(p.engine.Group(f)), Signals: map[string]signalLine{},
	}
	found, _ := p.engine.Signals(f)
	for _, field := range found.Fields() {
		if field.Known() {
			line.Signals[field.Key] = signalLine{field.Values, field.Origin, field.Line}
		}
	}
	return line
}
