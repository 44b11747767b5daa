package workdir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
)

// maxPrescribed is the number of rows in the table that must hold every prescribed action.
const maxPrescribed = 3

// maxAttention bounds the rows that the plan compares with one another. The collector writes ten.
const maxAttention = 500

const measureInstead = "pass --measure to have auditdesk measure the repository and replace it"

// Context reads and checks the measurements on disk.
func (f Folder) Context() (*assess.Context, error) {
	data, err := f.read(assess.ContextFile)
	if err != nil {
		return nil, err
	}
	stats, err := f.Optional(assess.StatsFile)
	if err != nil {
		return nil, err
	}
	c, err := f.Decode(data, stats)
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		problem.Remedy = cmp.Or(problem.Remedy, "Mend it") + ", or " + measureInstead
	}
	return c, err
}

// Decode checks and cleans a context and its stats, which may be nil.
func (f Folder) Decode(context, stats []byte) (*assess.Context, error) {
	c, err := decodeContext(f.Path(assess.ContextFile), context)
	if err != nil {
		return nil, err
	}
	if stats != nil {
		if err := input.JSON(f.Path(assess.StatsFile), stats, &c.Stats); err != nil {
			return nil, err
		}
	}
	f.cleaner().context(c)
	return c, nil
}

func decodeContext(shown string, data []byte) (*assess.Context, error) {
	// The version is read first, because another major version may have other shapes.
	var head struct {
		Version string `json:"artifact_schema_version"`
	}
	if err := input.JSON(shown, data, &head); err != nil {
		return nil, err
	}
	if major, _, _ := strings.Cut(head.Version, "."); major != "1" {
		return nil, &model.Problem{
			File:   shown,
			Cause:  fmt.Sprintf("has artifact_schema_version %q, and only 1.x can be read", head.Version),
			Remedy: "Use a newer auditdesk",
		}
	}
	c := &assess.Context{}
	if err := input.JSON(shown, data, c); err != nil {
		return nil, err
	}
	if cause := fault(c); cause != "" {
		return nil, &model.Problem{File: shown, Cause: cause, Remedy: "Run the collector again"}
	}
	slices.SortStableFunc(c.Prescribed, func(a, b assess.Prescribed) int { return cmp.Compare(a.Rank, b.Rank) })
	return c, nil
}

// fault says why no report can be made of a context.
func fault(c *assess.Context) string {
	var lacking []string
	for key, absent := range map[string]bool{
		"derived_findings": c.Findings == nil, "attention": c.Attention == nil, "prescribed_actions": c.Prescribed == nil,
		"keyhole_summary": c.Keyhole == nil, "findings_markdown": c.FindingsMarkdown == nil,
	} {
		if absent {
			lacking = append(lacking, key)
		}
	}
	slices.Sort(lacking)
	switch {
	case len(lacking) > 0:
		return "lacks " + wording.Join(lacking)
	case c.Keyhole.Text == "":
		return "lacks keyhole_summary.summary_text"
	case !strings.HasPrefix(*c.FindingsMarkdown, assess.FindingsHeading) || strings.Count(*c.FindingsMarkdown, assess.FindingsHeading) > 1:
		return fmt.Sprintf("has a findings_markdown that does not hold the heading %q once, at its start", assess.FindingsHeading)
	case len(c.Prescribed) > maxPrescribed:
		return fmt.Sprintf("has %d prescribed_actions, and the Top 3 holds %d", len(c.Prescribed), maxPrescribed)
	case len(c.Attention) > maxAttention:
		return fmt.Sprintf("has more than the limit of %d attention rows", maxAttention)
	}
	seen := map[string]bool{}
	for i, p := range c.Prescribed {
		if p.Path == "" || p.Action == "" || seen[p.Path] {
			return fmt.Sprintf("has no action, or no path of its own, in entry %d of prescribed_actions", i+1)
		}
		seen[p.Path] = true
	}
	return ""
}
