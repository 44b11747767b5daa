package preflight

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/analyze"
)

// plugin checks the tools of the zeroize-audit plugin, for users who go on with its analysers.
func (r *run) plugin() (string, error) {
	tools := filepath.Join(r.Config.Zeroize.PluginDir, "tools")
	nested := filepath.Join(r.Config.Zeroize.PluginDir, "skills", "zeroize-audit", "tools")
	if !exists(tools) && exists(nested) {
		tools = nested
	}
	for _, a := range r.found {
		if err := r.require(tools, a); err != nil {
			return "", err
		}
	}
	var missing []string
	for _, a := range r.found {
		if !exists(filepath.Join(tools, a.Plugin.Assembler)) {
			r.Config.Zeroize.EnableASM = false
			missing = append(missing, a.Plugin.Assembler+" is missing, so enable_asm is off")
		}
		for _, name := range a.Plugin.Scripts {
			if !exists(filepath.Join(tools, "scripts", name)) {
				missing = append(missing, "scripts/"+name+" is missing, so its step will be skipped")
			}
		}
	}
	if len(missing) > 0 {
		return "", analyze.Warning{Detail: strings.Join(missing, "; "), Remedy: "Install the plugin again"}
	}
	return "all are there", nil
}

func (r *run) require(tools string, a analyze.Analyzer) error {
	for _, name := range a.Plugin.Required {
		path := filepath.Join(tools, name)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			return &model.Problem{File: path, Cause: "does not exist", Remedy: "Point --plugin-dir at the folder that holds tools/"}
		}
		if runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
			return &model.Problem{File: path, Cause: "is not executable", Remedy: "Make it so with chmod +x"}
		}
	}
	if _, err := r.Untrusted().Find("uv"); err != nil && len(a.Plugin.Scripts) > 0 {
		cause := "is not on PATH, and the plugin's " + a.Name + " analysers run through it"
		return &model.Problem{File: "uv", Cause: cause, Remedy: "Install uv"}
	}
	return nil
}
