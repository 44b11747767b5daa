// Package signals finds what a finding is about, and scores how far two findings agree on that.
//
// A signal is stated, in a header line or a correction, or else inferred by a vote among the names that the finding
// mentions. "Overflow of `feeBps` in `Vault.collect()`" gives the function collect, the contract Vault, the variable
// feeBps and the bug type overflow.
package signals

import (
	_ "embed"
	"slices"

	"auditdesk/configs"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

//go:embed words.yaml
var wordsYAML string

// lists are the tables of words.yaml, which explains each.
var lists = configs.MustTable[struct {
	Containers, Adjectives tokens.Set
	NotNames               tokens.Set `yaml:"not_names"`
	StockFiles             tokens.Set `yaml:"stock_files"`
}](wordsYAML)

// Extract takes each signal from a header line, else from Affected Code, else from the rest of the finding.
func Extract(doc *tokens.Document, types *Vocabulary) campaigns.Signals {
	var stated campaigns.Signals
	for _, header := range doc.Headers {
		if field(&stated, header.Key).Origin == "" {
			state(&stated, header.Key, header.Value, campaigns.Signal{Origin: campaigns.Header, Line: header.Line}, types)
		}
	}
	found := infer(doc, types, stated)
	for _, f := range stated.Fields() {
		if f.Origin != "" {
			*field(&found, f.Key) = *f.Signal
		}
	}
	return found
}

// Correct lays a reviewer's values, by Field.Key, over the signals. An empty value makes a signal unknown.
func Correct(found campaigns.Signals, values map[string]string, types *Vocabulary) campaigns.Signals {
	for _, f := range found.Fields() {
		if value, ok := values[f.Key]; ok {
			state(&found, f.Key, value, campaigns.Signal{Origin: campaigns.Corrected}, types)
		}
	}
	return found
}

func field(s *campaigns.Signals, key string) *campaigns.Signal {
	fields := s.Fields()
	return fields[slices.IndexFunc(fields, func(f campaigns.Field) bool { return f.Key == key })].Signal
}
