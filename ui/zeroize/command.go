package zeroize

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"auditdesk/model/zeroize"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func command(env *flow.Env) *cobra.Command {
	cmd := stageCommand(env, everyStage, &cobra.Command{
		Use:   "zeroize [REPO]",
		Short: "Find secrets that C, C++ or Rust code leaves in memory",
		Long: "Runs every stage: preflight, analysis, PoCs, your accept or reject on each unverified PoC, preview, report.\n" +
			"With --workdir it goes on from the last stage that left output, in a directory of ours or of the zeroize-audit plugin.\n" +
			"C and C++ are analysed with clang; " + rustComesFromPlugin + ".",
		Example: "  auditdesk zeroize .\n" +
			"  auditdesk zeroize . --workdir ../audit --batch --run-pocs --allow-open --fail-on high\n" +
			"  auditdesk zeroize --workdir /tmp/zeroize-audit-0123456789ab",
	})
	cmd.AddCommand(
		stageCommand(env, preflightStage, &cobra.Command{
			Use:     "preflight [REPO]",
			Short:   "Check that a repository can be audited, and start a work directory",
			Example: "  auditdesk zeroize preflight . --compile-db build/compile_commands.json --workdir ../audit",
		}),
		stageCommand(env, analyzeStage, &cobra.Command{
			Use:     "analyze [REPO]",
			Short:   "Analyse C and C++ with clang, and write the interim findings",
			Long:    "Analyse C and C++ with clang, and write the interim findings.\nIt runs the preflight if that is due, and repeats an earlier analysis.",
			Example: "  auditdesk zeroize analyze --workdir ../audit\n  auditdesk zeroize analyze . --fail-on high",
		}),
		stageCommand(env, pocsStage, &cobra.Command{
			Use:     "pocs [REPO]",
			Short:   "Generate, build, run and verify the PoCs of an analysed work directory",
			Example: "  auditdesk zeroize pocs --workdir ../audit --run-pocs",
		}),
		stageCommand(env, assembleStage, &cobra.Command{
			Use:     "assemble [REPO]",
			Short:   "Gate and number the findings of a work directory, and write the report",
			Example: "  auditdesk zeroize assemble --workdir ../audit --mode interim\n  auditdesk zeroize assemble --workdir ../audit --poc-results results.json",
		}),
	)
	return cmd
}

// stageCommand gives a command the flags that bear on its stage, and the means to run.
func stageCommand(env *flow.Env, job job, cmd *cobra.Command) *cobra.Command {
	o := options{job: job}
	mode, failOn, mcpAvailable := "final", "", false
	flags := cmd.Flags()
	if job == pocsStage || job == assembleStage {
		flags.StringVar(&o.workdir, "workdir", "", "the work directory `DIR` (required)")
		_ = cmd.MarkFlagRequired("workdir") // These fail only for a flag that does not exist.
	} else {
		flags.StringVar(&o.workdir, "workdir", "", "work in `DIR` (default: zeroize-audit-RUN_ID in the temporary folder)")
	}
	_ = cmd.MarkFlagDirname("workdir")
	o.settings = settingFlags(flags)
	if job == everyStage || job == pocsStage {
		flags.BoolVar(&o.runPoCs, "run-pocs", false, "run the PoCs, which call the audited code, without asking")
	}
	if job == everyStage || job == assembleStage {
		flags.StringVar(&o.pocResults, "poc-results", "", "take PoC results from `FILE` (default: those in the work directory)")
	}
	if job == assembleStage {
		flags.StringVar(&mode, "mode", mode, "`MODE` interim stops before the PoC results and the report; final does all")
	}
	if job != preflightStage && job != pocsStage {
		flags.BoolVar(&mcpAvailable, "mcp-available", false, "say whether MCP was used, whatever mcp-evidence/status.json has")
		flags.StringVar(&failOn, "fail-on", "", "exit 4 if a finding is of this `SEVERITY` or worse: critical, high, medium, low")
	}
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			o.repo = args[0]
		}
		if flags.Changed("mcp-available") {
			o.mcpAvailable = &mcpAvailable
		}
		o.interim, o.failOn = job == analyzeStage || lower(mode) == "interim", zeroize.Severity(lower(failOn))
		config := env.Config
		o.settings(&config.Zeroize)
		switch err := config.Validate(); {
		case err != nil:
			return usage("%v", err)
		case o.repo == "true" || o.repo == "false":
			return usage("%q was read as REPO; a switch takes its value after an equals sign, as in --enable-asm=%[1]s", o.repo)
		case lower(mode) != "interim" && lower(mode) != "final":
			return usage("--mode is %q, and may be interim or final", mode)
		case flags.Changed("fail-on") && o.failOn.Rank() < 0:
			return usage("--fail-on is %q, and may be critical, high, medium or low", failOn)
		}
		r := newRun(env, o)
		err := env.Run(cmd.Context(), r.workflow())
		if r.unfinished() {
			fmt.Fprintln(env.Stderr, escape.Hanging(r.whereLine()))
		}
		return err
	}
	return cmd
}

func lower(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func usage(format string, args ...any) error {
	return &flow.Exit{Status: flow.StatusUsage, Message: fmt.Sprintf(format, args...)}
}
