package campaigns

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

func (v *view) ParsedFindings() string {
	lines := []string{"CAMPAIGN|FINDING_ID|TITLE|SEVERITY|AFFECTED_FILE|AFFECTED_FUNCTION|QUALITY_SCORE|ISSUE_MD_PATH|POC_PATH"}
	for _, c := range v.Campaigns {
		for _, f := range c.Findings {
			place, score := v.Grouping.Places[f.Key()], ""
			if f.Scored {
				score = plain(f.Score)
			}
			row := []string{c.Name, f.ID, f.Title, string(f.Severity), place.File, place.Function, score, c.IssuePath(f), c.PoCPath(f)}
			lines = append(lines, fields(row...))
		}
	}
	return escape.Fence("text", strings.Join(lines, "\n"))
}

// MappingRow starts with the UID, so no text can make it the end of the here-document.
func (v *view) MappingRow(issue *campaigns.Issue) string {
	row := []string{issue.UID, "", "single"}
	if published, ok := v.Publication.Issues[issue.UID]; ok {
		row[1] = number(published.Number)
	}
	if len(issue.Campaigns) > 1 {
		row[2] = "multi"
	}
	for _, f := range issue.Findings {
		c := v.campaigns[f.Campaign]
		row = append(row, c.IssuePath(f), c.PoCPath(f))
	}
	return fields(row...)
}

func reason(pair campaigns.Pair) string {
	switch {
	case pair.Note == "":
		return pair.Rationale
	case pair.Rationale == "":
		return pair.Note
	}
	return pair.Note + " (" + pair.Rationale + ")"
}

func dedupResults(answered []campaigns.Pair) []model.File {
	var files []model.File
	used := map[string]bool{}
	for _, pair := range answered {
		name := "dedup/DEDUP_RESULT_" + fileWord(pair.A.Key()) + "_" + fileWord(pair.B.Key())
		// Some file systems ignore letter case.
		if used[strings.ToLower(name)] {
			name += "_" + model.Hash(pair.A.Key(), pair.B.Key())
		}
		used[strings.ToLower(name)] = true
		line := fields(pair.A.Key(), pair.B.Key(), strings.ToUpper(pair.Answer), reason(pair))
		files = append(files, model.File{Path: name, Data: []byte(line + "\n")})
	}
	return files
}

// fileWord makes a short word that every file system and shell takes as it is.
func fileWord(key string) string {
	const longest = 100
	word := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '@' {
			return r
		}
		return '-'
	}, key)
	return strings.ToValidUTF8(word[max(0, len(word)-longest):], "")
}

func gridCSV(r *campaigns.Result) []byte {
	header, column := []string{"#", "Title", "Severity", "Primary"}, map[string]int{}
	for _, c := range r.Campaigns {
		column[c.Name] = len(header)
		header = append(header, escape.CSVCell(c.Name))
	}
	rows := [][]string{header}
	for _, issue := range r.Issues {
		row := make([]string, len(header))
		copy(row, []string{issue.UID, escape.CSVCell(issue.Title), string(issue.Severity), escape.CSVCell(issue.Primary.Key())})
		for _, f := range issue.Findings {
			at := column[f.Campaign]
			if row[at] != "" {
				row[at] += ", "
			}
			row[at] += escape.CSVCell(f.ID)
		}
		rows = append(rows, row)
	}
	return encodeCSV(rows)
}

func overlapCSV(r *campaigns.Result) []byte {
	rows := [][]string{{"Campaign"}}
	for i, c := range r.Campaigns {
		row := []string{escape.CSVCell(c.Name)}
		rows[0] = append(rows[0], row[0])
		for _, shared := range r.Overlap[i] {
			row = append(row, number(shared))
		}
		rows = append(rows, row)
	}
	return encodeCSV(rows)
}

func encodeCSV(rows [][]string) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // A buffer takes every write.
	return out.Bytes()
}
