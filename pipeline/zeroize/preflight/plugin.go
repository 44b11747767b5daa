package preflight

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"auditdesk/model"
)

// plugin checks the tools of the zeroize-audit plugin, for users who go on with its analysers.
func (r *run) plugin(context.Context) error {
	return r.check("Plugin tools", func() (string, error) {
		tools := filepath.Join(r.settings.PluginDir, "tools")
		if nested := filepath.Join(r.settings.PluginDir, "skills", "zeroize-audit", "tools"); !exists(tools) && exists(nested) {
			tools = nested
		}
		var required, assemblers, scripts []string
		if r.settings.CompileDB != "" {
			required, assemblers = []string{"extract_compile_flags.py", "emit_ir.sh"}, []string{"emit_asm.sh"}
		}
		if r.settings.CargoManifest != "" {
			required, assemblers = append(required, "emit_rust_mir.sh", "emit_rust_ir.sh"), append(assemblers, "emit_rust_asm.sh")
			scripts = []string{"semantic_audit.py", "find_dangerous_apis.py", "check_mir_patterns.py", "check_llvm_patterns.py", "check_rust_asm.py"}
		}
		if err := r.require(tools, required); err != nil {
			return "", err
		}
		var missing []string
		for _, name := range assemblers {
			if !exists(filepath.Join(tools, name)) {
				r.settings.EnableASM = false
				missing = append(missing, name+" is missing, so enable_asm is off")
			}
		}
		for _, name := range scripts {
			if !exists(filepath.Join(tools, "scripts", name)) {
				missing = append(missing, "scripts/"+name+" is missing, so its step will be skipped")
			}
		}
		if len(missing) > 0 {
			return "", warning{strings.Join(missing, "; "), "Install the plugin again"}
		}
		return "all are there", nil
	})
}

func (r *run) require(tools string, names []string) error {
	for _, name := range names {
		path := filepath.Join(tools, name)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			return &model.Problem{File: path, Cause: "does not exist", Remedy: "Point --plugin-dir at the zeroize-audit folder that holds tools/"}
		}
		if runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
			return &model.Problem{File: path, Cause: "is not executable", Remedy: "Make it so with chmod +x"}
		}
	}
	if _, err := exec.LookPath("uv"); err != nil && r.settings.CargoManifest != "" {
		return &model.Problem{File: "uv", Cause: "is not on PATH, and the plugin's Rust analysers run through it", Remedy: "Install uv"}
	}
	return nil
}
