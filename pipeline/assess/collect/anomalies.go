package collect

import (
	"fmt"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
)

func (m *measurement) anomaly(code, description string) {
	m.context.Anomalies = append(m.context.Anomalies, assess.Anomaly{Code: code, Description: description})
}

// noteAnomalies says where the figures are less than they seem.
func (m *measurement) noteAnomalies() {
	if len(m.Files.Sources) == 0 {
		m.anomaly("ZERO_FILES_SCORED", "no source file was found")
	}
	if reason := m.withheld(); reason != "" && m.tree.Commit.Available {
		m.anomaly("HISTORY_INCOMPLETE", "ages, growth and authorship are withheld, as "+reason)
	}
	if m.log != nil && m.log.ExactRenames {
		m.anomaly("EXACT_RENAMES", "the clone lacks some contents, so a file that was edited as it moved starts its history there")
	}
	var large, unbalanced []string
	for _, s := range m.Files.Sources {
		if s.TooLarge {
			large = append(large, s.Path)
		}
		if s.Unbalanced && !s.Test {
			unbalanced = append(unbalanced, s.Path)
		}
	}
	m.noteFiles("SIZE_LIMIT", fmt.Sprintf("only sizes are measured over %d MiB", files.MaxBytes>>20), large)
	m.noteFiles("SYNTAX_NOT_FOLLOWED", "only sizes are measured where the syntax could not be followed", unbalanced)
	m.noteFiles("UNREADABLE_FILES", "tracked files that cannot be read are left out", m.Files.Aside[files.Unreadable])
	m.noteFiles("UNREAD_DOCS", "the links of docs that are unreadable or too large are not counted", m.docs.Unread)
	m.noteDominantFile()
}

func (m *measurement) noteFiles(code, what string, names []string) {
	if len(names) > 0 {
		m.anomaly(code, what+": "+wording.Codes(names, 3))
	}
}

// noteDominantFile names a file that may be data or generated. Among a few files, one always dominates.
func (m *measurement) noteDominantFile() {
	const minFiles, dominant = 10, 0.3
	if len(m.Files.Sources) < minFiles {
		return
	}
	total, largest := 0, m.Files.Sources[0]
	for _, s := range m.Files.Sources {
		total += s.Lines
		if s.Lines > largest.Lines {
			largest = s
		}
	}
	if share := float64(largest.Lines) / float64(total); share >= dominant {
		m.anomaly("DOMINANT_FILE", fmt.Sprintf("%s holds %s of all lines", wording.Code(largest.Path), wording.Percent(share)))
	}
}
