package harness

import (
	"fmt"
	"strconv"
	"strings"

	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/machine"
)

// withLine turns the addresses after a failure, innermost first, into the first place in the audited code:
//
//	it crashed: Segmentation fault @401a2f @401b10
func (p *prover) withLine(program program, failure string) string {
	reason, addresses, found := strings.Cut(failure, " @")
	if !found {
		return failure
	}
	if p.lines[program] == nil {
		lines, err := machine.ReadLines(p.path(string(program)))
		if err != nil {
			return reason
		}
		p.lines[program] = lines
	}
	for word := range strings.SplitSeq(addresses, " @") {
		address, _ := strconv.ParseUint(word, 16, 64) // One that is garbled has no line.
		for _, at := range p.lines[program].At(address) {
			if at.Line > 0 && p.isAudited(at.File) {
				return fmt.Sprintf("%s, at %s:%d", reason, at.File, at.Line)
			}
		}
	}
	return reason
}

func (p *prover) isAudited(file string) bool {
	for _, tree := range p.options.Readable {
		if paths.Inside(tree, file) && !paths.Inside(p.scratch, file) {
			return true
		}
	}
	return file == p.target.Build.File
}
