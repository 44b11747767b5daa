package campaigns

import (
	"path/filepath"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/store"
)

// Sources lists the files whose text the reports repeat.
func (r *Run) Sources() []string {
	var sources []string
	for _, e := range r.Roster.Entries {
		if !e.Included || e.Dir == "" {
			continue
		}
		sources = append(sources, filepath.Join(e.Dir, campaigns.StateFile), filepath.Join(e.Dir, store.LogName))
		for _, f := range e.Uncounted {
			sources = append(sources, filepath.Join(e.Dir, "findings", f.ID, "RESULT"))
		}
		for _, f := range e.Findings {
			dir := filepath.Dir(f.Path)
			sources = append(sources, f.Path, filepath.Join(dir, "RESULT"))
			if f.PoC != nil {
				sources = append(sources, filepath.Join(dir, f.PoC.Name))
			}
		}
	}
	return sources
}
