package workdir

import (
	"errors"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// Numbers reads what says which number belongs to which finding.
func (d Dir) Numbers() (n zeroize.Numbers, err error) {
	mapped, err := readJSON(d, zeroize.IDMappingFile, &n.Mapping)
	if err != nil {
		return n, err
	}
	kept, err := readVersioned(d, zeroize.LedgerFile, &n.Ledger)
	if problem, ok := errors.AsType[*model.Problem](err); ok && !errors.Is(err, model.ErrNewer) {
		problem.Remedy = "Mend or restore it: it says which fault each number stands for"
	}
	// The plugin's assembler numbers the findings by itself, and its PoCs then refer to those numbers.
	n.MappingDecides = mapped && (!kept || d.Edited(zeroize.IDMappingFile) || d.Edited(zeroize.FindingsFile))
	return n, err
}

// SaveLedger writes numbers.json.
func (d Dir) SaveLedger(ledger zeroize.Ledger) error {
	ledger.FormatVersion = zeroize.FormatVersion
	return saveJSON(d, zeroize.LedgerFile, ledger)
}

// LastFindings returns those of report/findings.json, or none if that cannot be read.
func (d Dir) LastFindings() []zeroize.Finding {
	var file struct {
		Findings []zeroize.Finding `json:"findings"`
	}
	if _, err := readJSON(d, zeroize.FindingsFile, &file); err != nil {
		return nil
	}
	return file.Findings
}
