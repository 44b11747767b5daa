package zeroize

import (
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/analyze/rust"
)

// analyzers is the one place where an analyser is wired in. Their checks are made in this order.
var analyzers = []analyze.Analyzer{
	c.Analyzer,
	rust.Analyzer,
}
