package configs

import (
	"fmt"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Campaigns holds the settings of the scoring of auditors.
type Campaigns struct {
	// Pot is text, so that it may be written as --pot takes it and loses no cent.
	Pot             string         `yaml:"pot"`
	SeverityPoints  SeverityPoints `yaml:"severity_points"`
	UniquenessDecay float64        `yaml:"uniqueness_decay"`
}

// SeverityPoints are the base points of an issue.
type SeverityPoints struct {
	Critical      float64 `yaml:"critical"`
	High          float64 `yaml:"high"`
	Medium        float64 `yaml:"medium"`
	Low           float64 `yaml:"low"`
	Informational float64 `yaml:"informational"`
}

// Rules returns valid settings as scoring takes them.
func (c Campaigns) Rules() campaigns.Rules {
	pot, _ := campaigns.ParseCents(c.Pot) // faults reports what does not parse.
	p := c.SeverityPoints
	return campaigns.Rules{
		Pot:   pot,
		Decay: c.UniquenessDecay,
		Base: map[model.Severity]float64{
			model.Critical: p.Critical, model.High: p.High, model.Medium: p.Medium,
			model.Low: p.Low, model.Informational: p.Informational,
		},
	}
}

const maxSeverityPoints = 1e6

// PotFault says what is wrong with the pot, if anything.
func (c Campaigns) PotFault() string {
	pot, err := campaigns.ParseCents(c.Pot)
	if err != nil {
		return "pot: " + err.Error()
	}
	if pot <= 0 || pot > campaigns.MaxPot {
		return fmt.Sprintf("pot is %s, but must be positive and at most %s", c.Pot, campaigns.MaxPot)
	}
	return ""
}

func (c Campaigns) faults() []string {
	var faults []string
	if fault := c.PotFault(); fault != "" {
		faults = append(faults, fault)
	}
	base := c.Rules().Base
	for _, severity := range model.Severities() {
		if points := base[severity]; !(points >= 0 && points <= maxSeverityPoints) {
			faults = append(faults, fmt.Sprintf("severity_points gives %s %v, but points run from 0 to 1000000", severity, points))
		}
	}
	if !(c.UniquenessDecay > 0 && c.UniquenessDecay <= 1) {
		faults = append(faults, fmt.Sprintf("uniqueness_decay is %v, but must be above 0 and at most 1", c.UniquenessDecay))
	}
	return faults
}
