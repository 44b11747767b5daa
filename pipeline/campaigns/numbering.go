package campaigns

import (
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/uids"
)

// numbering is how a result got its UIDs.
type numbering struct {
	pinned bool
	ledger uids.Ledger
}

// number gives the issues their pinned UIDs. Where something calls for pins and the log has none yet, those of
// the written reports are kept: they are the ones that were published, or that a status was given for.
func (r *Run) number(result *campaigns.Result) numbering {
	n := numbering{pinned: true, ledger: uids.Read(r.answers)}
	if n.ledger.Empty() {
		n.pinned = r.wantsPins(result)
		if n.pinned && r.before != nil {
			n.ledger = uids.Written(*r.before)
		}
	}
	n.ledger.Renumber(result)
	return n
}

func (r *Run) wantsPins(result *campaigns.Result) bool {
	pins := func(d model.Decision) bool { return d.Kind == campaigns.KindStatus || d.Kind == uids.Kind }
	if r.PinIDs || slices.ContainsFunc(r.answers.All(), pins) {
		return true
	}
	if r.Published == nil {
		return false
	}
	// Files refuses to write over a publication log that cannot be read.
	publication, _ := r.Published(r.out, result.Issues, r.answers)
	return publication.Sent()
}

// Pinned reports whether the UIDs are fixed.
func (i *Issues) Pinned() bool {
	i.Result() // It works out the numbering.
	return i.numbering.pinned
}

// Pin returns the decision that fixes the UIDs as they are shown, or none if they all are.
func (i *Issues) Pin() []model.Decision {
	issues := i.Result().Issues
	if i.numbering.pinned && uids.Read(i.run.answers).Empty() {
		return nil // The written reports give the numbers, and the next writing records them.
	}
	return i.numbering.ledger.Pin(issues)
}

// Records returns the lines that keep the pinned UIDs of the reports that have just been written.
func (r *Run) Records() []model.Decision {
	if !r.Issues.Pinned() {
		return nil
	}
	return r.Written.Pins
}
