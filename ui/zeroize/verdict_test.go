package zeroize

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/ui/app/uitest"
)

const twoFunctions = `void use(void *);
void login(void) {
    char key[32], password[32];
    use(key);
    use(password);
}
void start(void) {
    char seed[32];
    use(seed);
}
`

func rulings(t *testing.T, work string) (lines []string) {
	t.Helper()
	for _, f := range findingsIn(t, work) {
		line := f.ID + " " + f.Object.Name
		if f.Verdict != nil {
			line += fmt.Sprint(" ", f.Verdict.Answer, ": ", f.Verdict.Reason)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAVerdictFollowsItsFindingUntilThatChanges(t *testing.T) {
	t.Parallel()
	repo, work := tiny(t, "a.c", twoFunctions), t.TempDir()
	command := "zeroize " + repo + " --poc-categories secret_copy --opt-levels O0 --fail-on low --workdir " + work
	app := uitest.Start(t, 80, 24, strings.Fields(command), Entry())
	app.Press("enter", "b", "g", "x", "enter")
	app.See("Rule ZA-0001 and ZA-0002 false-positive", "say why")
	app.Type("test vectors")
	app.Press("enter", "down", "down", "i")
	app.Type("public in this protocol")
	app.Press("enter", "esc")
	app.See("Dismissed: 3.")
	app.Quit()

	uitest.Write(t, repo+"/a.c", "\n\n"+twoFunctions)
	batch(t, 0, command)
	all := []string{
		"ZA-0001 key false-positive: test vectors", "ZA-0002 password false-positive: test vectors",
		"ZA-0003 seed accepted-risk: public in this protocol",
	}
	same(t, all, rulings(t, work))
	uitest.Contains(t, uitest.Read(t, work+"/"+zeroize.FinalReportFile),
		"**Dismissed as accepted-risk by ", "| ZA-0001 | false-positive | test vectors |", "- ZA-0001, ZA-0002: `login` in `a.c`")
	uitest.Contains(t, uitest.Read(t, work+"/"+zeroize.SARIFFile), `"justification": "accepted-risk: public in this protocol"`)

	uitest.Write(t, repo+"/a.c", strings.Replace(twoFunctions, "seed[32]", "seed[64]", 1))
	uitest.Contains(t, batch(t, 4, command).Stdout, "the verdict no longer holds: ZA-0003.")
	uitest.Contains(t, batch(t, 0, command+" --jsonl", `{"answer": "accepted-risk"}`).Stdout, `"kind":"verdict"`, "ZA-0003 changed since")
	same(t, all, rulings(t, work))
}

func TestABaselineCarriesNumbersAndVerdictsIntoAFreshDirectory(t *testing.T) {
	t.Parallel()
	repo, first := tiny(t, "a.c", twoFunctions), t.TempDir()
	command := "zeroize " + repo + " --opt-levels O0 --fail-on low --workdir "
	uitest.Write(t, first+"/decisions.jsonl",
		`{"version": 1, "kind": "verdict", "subjects": [{"id": "ZA-0001"}], "answer": "false-positive", "note": "a test vector"}`+"\n")
	batch(t, 4, command+first)
	login, _, _ := strings.Cut(twoFunctions, "void start")
	uitest.Write(t, repo+"/a.c", login)
	batch(t, 4, command+first)
	baseline := " --baseline " + first + "/" + zeroize.FindingsFile
	batch(t, 0, command+t.TempDir()+baseline)

	fresh := t.TempDir()
	uitest.Write(t, repo+"/a.c", "void use(void *);\nvoid sign(void) { char secret[32]; use(secret); }\n"+login)
	result := batch(t, 4, command+fresh+baseline)
	uitest.Contains(t, result.Stdout+result.Stderr, "1 new, 0 fixed, 2 unchanged", "1 new or worsened finding is")
	same(t, []string{"ZA-0001 key false-positive: a test vector", "ZA-0002 password", "ZA-0004 secret"}, rulings(t, fresh))
	// The new finding stays new, however often the command is repeated.
	batch(t, 4, command+fresh+baseline)

	// A dismissal does not cover a finding that has changed.
	uitest.Write(t, repo+"/a.c", strings.Replace(login, "key[32]", "key[48]", 1))
	batch(t, 4, command+t.TempDir()+baseline)
	uitest.Contains(t, batch(t, 1, command+fresh+" --baseline "+first+"/"+zeroize.PreflightFile).Stderr, "holds no list of findings")
}
