package zeroize

import (
	"cmp"
	"context"
	"slices"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/poc"
	"auditdesk/pipeline/zeroize/workdir"
)

// findings runs the analysis if it is due, and puts the numbers on disk before any PoC or answer refers to them.
func (r *Run) findings(ctx context.Context, report func(model.Progress)) error {
	if r.Mode.DryRun {
		return nil
	}
	if err := r.takeOver(); err != nil {
		return err
	}
	analysing := r.due
	if analysing {
		if err := r.analyse(ctx, report); err != nil {
			return err
		}
	}
	if err := r.Dir.SaveLedger(r.gated.Ledger); err != nil {
		return err
	}
	if err := r.tidyPoCs(); err != nil {
		return err
	}
	onDisk := r.Dir.Has(zeroize.FindingsFile) && r.Dir.Has(zeroize.IDMappingFile)
	if !analysing && (onDisk || r.Task == AssembleStage) {
		return nil
	}
	return r.writeInterim()
}

// takeOver keeps a copy of the interim files that another tool has left, which ours are about to replace.
func (r *Run) takeOver() error {
	c := r.gated
	if c == nil || c.Analysis != nil && !c.HasForeignFindings() && !r.Dir.HasForeignPoCs() {
		return nil
	}
	names := []string{zeroize.FindingsFile, zeroize.NotesFile, zeroize.RawFindingsFile}
	if r.Dir.Has(zeroize.LedgerFile) && !r.Dir.Edited(zeroize.FindingsFile) {
		// Nobody has assembled here since we did, so other text in these is the user's.
		names = nil
	}
	if err := r.Dir.Preserve(slices.DeleteFunc(names, func(name string) bool { return !r.Dir.Edited(name) })...); err != nil {
		return err
	}
	if c.Ours() || r.due || !r.hasRepo() {
		return nil
	}
	return r.Dir.SaveSeen(workdir.See(c.Collection))
}

// writeInterim leaves the findings on disk, for the plugin's PoC generator among others.
func (r *Run) writeInterim() error {
	files, err := r.Render.Reports(assemble.WithVerdicts(r.gated, r.answers))
	if err == nil {
		err = r.Dir.WriteOwn(files...)
	}
	if err != nil {
		return err
	}
	return r.Dir.Complete(len(r.gated.Assembled), workdir.PhaseInterim)
}

func (r *Run) analyse(ctx context.Context, report func(model.Progress)) error {
	// The preflight may have found the database only just now.
	var err error
	if r.now.Selection, err = r.selection(); err != nil {
		return err
	}
	last, err := r.makeWay()
	if err != nil {
		return err
	}
	for _, a := range r.running() {
		if err := a.Run(ctx, r.request(r.now.Selection), report); err != nil {
			return err
		}
	}
	// Only now are the headers known that a macro names.
	if r.now.basis, err = r.basis(ctx, r.now.Selection); err != nil {
		return err
	}
	if err := r.conclude(last); err != nil {
		return err
	}
	if err := r.load(); err != nil {
		return err
	}
	r.due, r.analysed = false, true
	return r.Dir.Complete(len(r.gated.Assembled), workdir.PhaseSource, workdir.PhaseCompiler)
}

// makeWay saves all that has to outlive the findings on disk, and returns the record of their analysis.
func (r *Run) makeWay() (last zeroize.Analysis, err error) {
	record, err := r.Dir.Analysis()
	if err != nil {
		return last, err
	}
	last = *cmp.Or(record, &last)
	if err := r.saveNumbers(); err != nil {
		return last, err
	}
	if r.gated != nil && !last.Unfinished {
		if err := r.setAsideForeign(&r.gated.Collection); err != nil {
			return last, err
		}
	}
	return last, r.Dir.BeginAnalysis(last, r.now.Chosen)
}

// saveNumbers puts in the ledger the numbers that so far only id-mapping.json may hold.
func (r *Run) saveNumbers() error {
	if r.gated == nil {
		numbers, err := r.Dir.Numbers()
		if err != nil {
			return err
		}
		return r.Dir.SaveLedger(assemble.Seed(numbers, r.Dir.LastFindings()))
	}
	if r.gated.Analysis != nil && r.gated.Analysis.Unfinished {
		// The findings may be a mixture of two analyses, and the numbers were saved before the second.
		return nil
	}
	if !r.Dir.Has(zeroize.LedgerFile) && r.Dir.Has(zeroize.FinalReportFile) {
		return r.Dir.SaveLedger(assemble.Reported(r.gated))
	}
	return r.Dir.SaveLedger(r.gated.Ledger)
}

// setAsideForeign keeps raw findings that we did not write, or that someone has edited, from being replaced.
func (r *Run) setAsideForeign(c *zeroize.Collection) error {
	edited := c.Analysis != nil && c.Analysis.Output != c.Output() && len(c.Files) >= c.Analysis.Files
	if c.Ours() && !edited {
		return nil
	}
	r.Notices = append(r.Notices, "Raw findings that auditdesk did not write are set aside in "+zeroize.PreviousDir+"/.")
	if !c.Ours() {
		if err := r.setAsideForeignPoCs(); err != nil {
			return err
		}
	}
	return r.Dir.SetAsideAnalysis()
}

func (r *Run) setAsideForeignPoCs() error {
	if !r.Dir.HasForeignPoCs() {
		return nil
	}
	r.Notices = append(r.Notices, "Another tool's PoC results were for other code, and are set aside in "+zeroize.PreviousDir+"/.")
	return r.Dir.SetAside(workdir.PoCFiles()...)
}

// conclude records the analysis that has just been written in place of the last.
func (r *Run) conclude(last zeroize.Analysis) error {
	basis := r.now.basis
	otherCode := last.Code != basis.Code
	if last.Code == "" {
		otherCode = basis.WrittenSince(r.Dir.PoCsTime())
	}
	if otherCode {
		if err := r.setAsideForeignPoCs(); err != nil {
			return err
		}
	}
	c, err := r.collect()
	if err != nil {
		return err
	}
	record := zeroize.Analysis{Digests: basis.Digests, Timestamp: last.Timestamp, Output: c.Output(), Files: len(c.Files)}
	if record.Digests != last.Digests {
		record.Timestamp = r.Mode.Now().UTC().Format(time.RFC3339)
	}
	if err := r.Dir.PruneCache(r.now.All()); err != nil {
		return err
	}
	return r.Dir.SaveAnalysis(record)
}

// tidyPoCs takes off the disk the PoCs that are about other code. No report would use them.
func (r *Run) tidyPoCs() error {
	// A machine that cannot bring the analysis up to date could not make the PoCs again either.
	if len(r.stale) > 0 || r.otherResults() != "" {
		return nil
	}
	dropped, err := poc.Tidy(r.pocRequest(), r.answers)
	if dropped > 0 {
		r.Notices = append(r.Notices, "Dropped, because the code has changed: "+wording.Count(dropped, "earlier PoC result")+".")
	}
	return err
}
