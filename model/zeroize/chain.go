package zeroize

// ChainStep is one step of the way by which a secret reaches an object. A chain starts at the secret's source.
type ChainStep struct {
	// File is absolute, or relative to the repository. It is never empty.
	File string `json:"file"`
	Line int    `json:"line"`
	// Place is what holds the secret after this step, such as "ctx->key", and Function where it does.
	Place    string `json:"place"`
	Function string `json:"function,omitempty"`
	// Reason says how the secret gets there, such as "absorb() mixes master into it".
	Reason string `json:"reason"`
	// Assumed is set where the step goes through a call whose body is not known.
	Assumed bool `json:"assumed,omitempty"`
}

// Location is the step's line.
func (s ChainStep) Location() Location { return Location{File: s.File, Line: s.Line} }

// Why is the reason, marked where it is assumed.
func (s ChainStep) Why() string {
	if s.Assumed {
		return s.Reason + " (assumed)"
	}
	return s.Reason
}
