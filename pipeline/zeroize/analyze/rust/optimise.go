package rust

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze/rust/rules"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

type optimiser struct {
	*run
	record *cargo.Record
}

// optimise compiles the crate as a library for C. That exports none of its Rust functions, so rustc makes code only for
// those that the edits name. A no_std crate needs std then, for its panics.
func (o optimiser) optimise(ctx context.Context, level string, edits rustsrc.Edits) (code rules.Optimised, err error) {
	dir, err := os.MkdirTemp(o.project.Dir, "optimised-")
	if err != nil {
		return code, err
	}
	defer os.RemoveAll(dir)
	root := o.record.Sources[0]
	if source := o.project.Crate(o.record).Source(root); source != nil {
		edits.Add(root, len(source.Text), "extern crate std as auditdesk_std;")
	}
	readsAssembly := strings.HasPrefix(o.project.Host, "x86_64-") && strings.Contains(o.project.Host, "-linux-")
	result, err := o.project.Replay(ctx, o.record, cargo.Replay{
		Box:        sandbox.Command{Dir: dir, Timeout: time.Duration(o.Config.Analysis.UnitTimeout) * time.Second, Memory: cargo.Memory},
		Sources:    o.project.Edited(o.record, edits),
		Unconfined: o.project.Unconfined,
		Flags: []string{
			"--crate-type=cdylib", "--emit=llvm-ir,asm", "-Zcrate-attr=feature(linkage)", cargo.LevelFlag(level), "-Cdebuginfo=2",
			// Without the second, a function whose wipe has vanished can become an alias of another.
			"-Ccodegen-units=1", "-Zmerge-functions=disabled", "-Cremark=stack-frame-layout",
		},
	})
	if err != nil {
		return code, err
	}
	if !result.Exited(0) {
		return code, errors.New(cmp.Or(cargo.FirstError(result.Output), "rustc "+result.Ending()))
	}
	ir, err := input.ReadIn(dir, filepath.Base(o.record.Crate)+".ll")
	code.IR, code.Remarks = string(ir), result.Output
	if err == nil && readsAssembly {
		var assembly []byte
		assembly, err = input.ReadIn(dir, filepath.Base(o.record.Crate)+".s")
		code.Assembly = string(assembly)
	}
	return code, err
}
