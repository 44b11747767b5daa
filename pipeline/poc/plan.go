// Package poc makes, runs and verifies the programs that look for a secret in their own memory after a call.
package poc

import (
	"time"

	"auditdesk/configs"
	"auditdesk/model/zero"
)

// Request says what to prove. Repo and Workdir are absolute.
type Request struct {
	Repo, Workdir string
	// Units are all those of the compile database: a PoC may have to link with units that were not analysed.
	Units []zero.Unit
	// Findings are the interim ones. There are none before the analysis has run.
	Findings []zero.Finding
	Config   configs.Config
	Now      func() time.Time
}
