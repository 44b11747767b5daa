package assess

import (
	"encoding/json"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
)

// Row is one action of the Top 3.
type Row struct {
	// ID names what the row is about, such as "path/src/app.py" or "layer/3".
	ID string
	// Action is the row's identity, which other tools match exactly, so it is generated without markup.
	// Target is the path that it ends in, if any.
	Action, Target string
	// Headline is the generated action as a reader would put it, with code spans.
	Headline string
	// Phrase is a layer's headline, with {file} for the path of its Source.
	Phrase string
	// Formerly is another text under which an earlier run may have listed the same work.
	Formerly string
	// Layer is nil for a finding of an unknown kind.
	Layer                                   *int
	Effort, FirstStep, DoneWhen, ScopeFence string
	Files                                   []string
	// Path is set on a row that comes from an attention path, with its Finding, or from a Hotspot.
	Path, Finding       string
	Prescribed, Hotspot bool
	// Reserve marks a row that the files are too little evidence for. It is listed as an opportunity, and fills no table.
	Reserve bool
	// Edited is set where the person has reworded the action.
	Edited bool
	// Why ties the row to its finding or gap, and ends in the Harm that it prevents.
	Why, Harm string
	// Source is the place to look at first, if there is one.
	Source Source
	// Attached is the layer whose gap the person added to the row, if any.
	Attached *int
	Mode     string
	Lifecycle
}

// Asked is the action without the path at its end, and whether it had one.
func (r Row) Asked() (string, bool) {
	if r.Target == "" {
		return r.Action, false
	}
	return strings.CutSuffix(r.Action, ": "+r.Target)
}

// Worded is the action for a reader, with its path as a code span.
func (r Row) Worded() string {
	if r.Action == Unmarked(r.Headline) {
		return r.Headline
	}
	if asked, cut := r.Asked(); cut {
		return asked + ": " + wording.Code(r.Target)
	}
	return r.Action
}

// Plain is the action in the plainest words that there are: the person's own, or else the headline.
func (r Row) Plain() string {
	if r.Edited || r.Headline == "" {
		return r.Worded()
	}
	return r.Headline
}

// Unmarked is text without the marks of its code spans.
func Unmarked(text string) string { return strings.ReplaceAll(text, "`", "") }

// The efforts.
const (
	Small  = "small"
	Medium = "medium"
	Large  = "large"
)

// Lifecycle is the part of an action that whoever does the work fills in, and that outlives a run.
type Lifecycle struct {
	Status       string  `json:"status"`
	ClaimedBy    *string `json:"claimed_by"`
	CompletedSHA *string `json:"completed_sha"`
}

// The statuses of an action.
const (
	Pending  = "pending"
	Claimed  = "claimed"
	Done     = "done"
	Reopened = "reopened"
)

// ActionStatuses lists them all.
var ActionStatuses = []string{Pending, Claimed, Done, Reopened}

// ActionsSchema is the schema of the actions.json that is written, and the newest that can be read.
const ActionsSchema = 2

// Actions is actions.json.
type Actions struct {
	Schema  int      `json:"schema"`
	RunID   *string  `json:"run_id"`
	Actions []Action `json:"actions"`
	// SetAside keeps the actions that someone took up and that have left the table, until they return.
	SetAside []Action `json:"set_aside,omitempty"`
	// Checksum is the Sum as we wrote the file.
	Checksum string `json:"checksum,omitempty"`
}

// Sum fingerprints the table's text, which only a run may change. Lifecycles are others' to fill in.
func (a Actions) Sum() string {
	var parts []string
	for _, action := range a.Actions {
		action.Lifecycle = Lifecycle{}
		entry, _ := json.Marshal(action) // Strings and whole numbers always encode.
		parts = append(parts, string(entry))
	}
	return model.Hash(parts...)
}

// Action is one entry of actions.json.
type Action struct {
	Rank       int    `json:"rank"`
	Action     string `json:"action"`
	DoneWhen   string `json:"done_when"`
	ScopeFence string `json:"scope_fence"`
	Lifecycle
	Mode      string   `json:"mode"`
	Layer     *int     `json:"layer,omitempty"`
	Effort    string   `json:"effort,omitempty"`
	Files     []string `json:"files,omitempty"`
	FirstStep string   `json:"first_step,omitempty"`
	Finding   string   `json:"finding,omitempty"`
}

// Addressed is an attention path that needs no row.
type Addressed struct {
	Path   string `json:"path" yaml:"path"`
	State  string `json:"state" yaml:"state"`
	Reason string `json:"reason" yaml:"reason"`
}

// The states of an addressed path.
const (
	StateAddressed = "addressed"
	StateFalse     = "false"
	StateGone      = "gone"
)

// Label words the state for a sentence.
func (a Addressed) Label() string {
	return map[string]string{StateAddressed: "addressed", StateFalse: "dismissed as false", StateGone: "gone"}[a.State]
}
