package c

import (
	"context"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

// Analyzer audits the projects that have a compile database.
var Analyzer = analyze.Analyzer{
	Name:      "C or C++",
	Languages: []zeroize.Language{zeroize.C, zeroize.CPP},
	Build: analyze.BuildFile{
		Name:    compiledb.Name,
		Setting: func(z *configs.Zeroize) *string { return &z.CompileDB },
		Find:    compiledb.Find,
		Flag:    "--compile-db",
		Remedy:  compiledb.Remedy,
	},
	Check: func(ctx context.Context, p *analyze.Preflight) error { return checker{p}.check(ctx) },
	Hints: func(ctx context.Context, p *analyze.Preflight) error { return checker{p}.names(ctx) },
	Run: func(ctx context.Context, request analyze.Request, report func(model.Progress)) error {
		_, err := Run(ctx, request, report)
		return err
	},
	Survey: Survey,
	Plugin: analyze.PluginTools{Required: []string{"extract_compile_flags.py", "emit_ir.sh"}, Assembler: "emit_asm.sh"},
}
