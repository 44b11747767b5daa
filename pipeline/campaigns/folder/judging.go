package folder

import (
	"io/fs"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/input"
)

// readJudging gives each finding what a contest's judges made of it, where the import found that.
func (f *folder) readJudging(entries []*entry) {
	if _, err := fs.Stat(f.fsys, importer.JudgingFile); err != nil {
		return
	}
	data, ok := f.bytes(campaigns.Fault, importer.JudgingFile)
	if !ok {
		return
	}
	var judging importer.Judging
	err := input.JSON(importer.JudgingFile, data, &judging)
	if judging.Version > importer.JudgingVersion {
		err = model.Newer(importer.JudgingFile, judging.Version)
	}
	if err != nil {
		f.failed(campaigns.Fault, importer.JudgingFile, err)
		return
	}
	for _, e := range entries {
		if judged, ok := judging.Findings[e.id]; ok && e.finding != nil {
			judged.Severity, _ = model.ParseSeverity(string(judged.Severity))
			e.finding.Contest, e.finding.Judged = judging.Contest, judged
		}
	}
}
