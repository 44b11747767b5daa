package assess

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"auditdesk/model/wording"
)

// Status is how far a layer's safeguard is in place. The empty status is one that nobody has given.
type Status string

// The statuses, as files and answers spell them.
const (
	Present Status = "present"
	Partial Status = "partial"
	Missing Status = "missing"
	NA      Status = "n/a"
)

// ParseStatus reads a status in any letter case.
func ParseStatus(word string) (Status, bool) {
	switch status := Status(strings.ToLower(strings.TrimSpace(word))); status {
	case Present, Partial, Missing, NA:
		return status, true
	case "na":
		return NA, true
	}
	return "", false
}

// MarshalJSON writes null for a status that nobody has given.
func (s Status) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(s))
}

// Label is the status as a report prints it.
func (s Status) Label() string {
	return map[Status]string{Present: "Present", Partial: "Partial", Missing: "Missing", NA: "N/A", "": "Not assessed"}[s]
}

// Points is what the status adds to the score.
func (s Status) Points() float64 { return map[Status]float64{Present: 1, Partial: 0.5}[s] }

// LayerCount is the number of layers, and CoverageLayer the one that mutation testing caps.
const (
	LayerCount    = 9
	CoverageLayer = 6
)

// Topic is what a layer is about.
type Topic struct{ Name, Question, Band string }

// Topics holds the topic of each layer.
var Topics = [LayerCount]Topic{
	{"Agent Instructions & Navigability", "Can a newcomer get an accurate picture first?", "read"},
	{"Runtime Legibility / Liveness", "Is it visible which code is alive?", "read"},
	{"Code Design", "Do types catch mistakes?", "write"},
	{"Linters", "Are size and complexity limits enforced?", "write"},
	{"Architecture Tests", "Is the structure checked by a machine?", "write"},
	{"CI Pipeline", "Is a bad change stopped before merge?", "write"},
	{"Coverage Gates", "Would the tests notice wrong behaviour?", "write"},
	{"Code Review Bots", "Does each change get automated design review?", "write"},
	{"AI Project Mgmt (capstone)", "Do lessons change the rules?", "meta"},
}

// LayerName names a layer inside a sentence.
func LayerName(layer int) string {
	return fmt.Sprintf("layer %d (%s)", layer, strings.TrimSuffix(Topics[layer].Name, " (capstone)"))
}

// Source is a place in a tracked file. Line is 0 where the file as a whole is meant.
type Source struct {
	Path string
	Line int
}

// Suggestion is what the facts say of a layer. Its Status is empty where they are unavailable.
type Suggestion struct {
	Status   Status
	Evidence []string
	// Gap is the first unmet condition for Present, Lack the same as a clause, and Remedy the action that meets it.
	Gap, Lack string
	Remedy    Row
	// Strength is a clause that cites why the layer is Present.
	Strength string
	// Judge is what the files cannot show, and so is left to the person.
	Judge   string
	Sources []Source
}

// Layer is one row of the scorecard. Its Status is empty until it is confirmed.
type Layer struct {
	Number     int
	Status     Status
	Evidence   string
	Gap        string
	Suggestion Suggestion
	// Basis is the person's own word on the status: a note, or evidence that they wrote.
	Basis string
}

// Counted is the status that the score counts: the suggestion stands in until the layer is confirmed.
func (l Layer) Counted() Status {
	if l.Status == "" {
		return l.Suggestion.Status
	}
	return l.Status
}

// Band is a range of scores, with the autonomy that its safeguards can bear.
type Band struct {
	Name     string
	From     float64
	Autonomy string
}

// Bands lists the bands, best first. From is a fraction of the denominator.
var Bands = []Band{
	{"AI-Native", 0.875, "supervised background routines"},
	{"Solid", 0.625, "several agents in parallel"},
	{"Basic", 0.375, "one agent; parallel work is risky until layers 5 and 6 hold"},
	{"Not Ready", 0, "one agent, every change reviewed"},
}

// BandOf returns the band of a score.
func BandOf(points, denominator float64) Band {
	for _, band := range Bands {
		if points/denominator >= band.From {
			return band
		}
	}
	return Bands[len(Bands)-1]
}

// Score is the sum of the layers, and Points that sum after the cap.
type Score struct {
	Sum, Points, Denominator float64
	Band                     Band
	Label                    string
}

func (s Score) String() string {
	return fmt.Sprintf("%.1f / %s - %s", s.Points, wording.Whole(s.Denominator), s.Label)
}

// Scorecard is scorecard.json.
type Scorecard struct {
	Version   int              `json:"version" yaml:"version"`
	RunID     string           `json:"run_id,omitempty" yaml:"run_id"`
	Layers    []ScorecardLayer `json:"layers" yaml:"layers"`
	Addressed []Addressed      `json:"addressed" yaml:"addressed"`
	// Previous keeps the statuses of the run before, so that writing one run twice gives the same report.
	Previous []ScorecardLayer `json:"previous,omitempty" yaml:"previous"`
}

// ScorecardVersion is the newest scorecard.json that can be read.
const ScorecardVersion = 1

// ScorecardLayer is a stored layer.
type ScorecardLayer struct {
	Layer     *int   `json:"layer" yaml:"layer"`
	Suggested Status `json:"suggested" yaml:"suggested"`
	Status    Status `json:"status" yaml:"status"`
	Evidence  string `json:"evidence,omitempty" yaml:"evidence"`
	Gap       string `json:"gap,omitempty" yaml:"gap"`
}

// Stored finds a layer in a stored list. The result is empty if the list lacks it.
func Stored(layers []ScorecardLayer, number int) ScorecardLayer {
	for _, l := range layers {
		if l.Layer != nil && *l.Layer == number {
			return l
		}
	}
	return ScorecardLayer{}
}

// Lowest is the least score in the band, given that scores move in halves.
func (b Band) Lowest(denominator float64) float64 { return math.Ceil(b.From*denominator*2) / 2 }
