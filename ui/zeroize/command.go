package zeroize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func command(env *flow.Env) *cobra.Command {
	cmd := stageCommand(env, pipeline.EveryStage, &cobra.Command{
		Use:   "zeroize [REPO]",
		Short: "Find secrets that C, C++ or Rust code leaves in memory",
		Long: "Runs every stage: preflight, analysis, PoCs, your accept or reject on each unverified PoC, preview, report.\n" +
			"Run again, it keeps your answers and the findings' numbers, and repeats only what a change has touched.\n" +
			"With --workdir it also finishes a directory of the zeroize-audit plugin.\n" +
			"C and C++ are analysed with clang, and Rust with your stable cargo and rustc.",
		Example: "  auditdesk zeroize .\n" +
			"  auditdesk zeroize . --workdir ../audit --batch --run-pocs --allow-open --fail-on high\n" +
			"  auditdesk zeroize --workdir /tmp/zeroize-audit-0123456789ab",
	})
	cmd.AddCommand(
		stageCommand(env, pipeline.PreflightStage, &cobra.Command{
			Use:     "preflight [REPO]",
			Short:   "Check that a repository can be audited, and start a work directory",
			Example: "  auditdesk zeroize preflight . --compile-db build/compile_commands.json --workdir ../audit",
		}),
		stageCommand(env, pipeline.AnalyzeStage, &cobra.Command{
			Use:   "analyze [REPO]",
			Short: "Analyse C, C++ and Rust, and write the interim findings",
			Long: "Analyse C, C++ and Rust, and write the interim findings.\n" +
				"It makes the checks of the preflight first, and analyses again whatever has changed.",
			Example: "  auditdesk zeroize analyze --workdir ../audit\n  auditdesk zeroize analyze . --fail-on high",
		}),
		stageCommand(env, pipeline.PoCsStage, &cobra.Command{
			Use:     "pocs [REPO]",
			Short:   "Generate, build, run and verify the PoCs of an analysed work directory",
			Example: "  auditdesk zeroize pocs --workdir ../audit --run-pocs",
		}),
		stageCommand(env, pipeline.AssembleStage, &cobra.Command{
			Use:   "assemble [REPO]",
			Short: "Gate and number the findings of a work directory, and write the report",
			Example: "  auditdesk zeroize assemble --workdir ../audit --mode interim\n" +
				"  auditdesk zeroize assemble --workdir ../audit --poc-results results.json",
		}),
	)
	return cmd
}

// commandLine is what was typed after a stage's command.
type commandLine struct {
	pipeline.Options
	mode, failOn string
	mcpAvailable bool
}

// stageCommand gives a command the flags that bear on its stage, and the means to run.
func stageCommand(env *flow.Env, task pipeline.Task, cmd *cobra.Command) *cobra.Command {
	line := &commandLine{Options: pipeline.Options{Task: task}, mode: "final"}
	line.addFlags(cmd)
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := line.options(cmd, args, env.Config)
		if err != nil {
			return err
		}
		w := newWorkflow(env, options)
		err = env.Run(cmd.Context(), w.flow())
		if w.Unfinished() {
			fmt.Fprintln(env.Stderr, escape.Hanging(w.whereLine()))
		}
		return err
	}
	return cmd
}

func (l *commandLine) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	in := func(tasks ...pipeline.Task) bool { return slices.Contains(tasks, l.Task) }
	if in(pipeline.PoCsStage, pipeline.AssembleStage) {
		flags.StringVar(&l.Workdir, "workdir", "", "the work directory `DIR` (required)")
		_ = cmd.MarkFlagRequired("workdir") // These fail only for a flag that does not exist.
	} else {
		flags.StringVar(&l.Workdir, "workdir", "", "work in `DIR` (default: the repository's own, in your state folder)")
	}
	_ = cmd.MarkFlagDirname("workdir")
	l.Flags = settingFlags(flags)
	if in(pipeline.EveryStage, pipeline.PreflightStage, pipeline.AnalyzeStage) {
		flags.BoolVar(&l.MakeCompileDB, "make-compile-db", false,
			"without a compile database, run CMake, Meson or make, confined, to get one")
	}
	if in(pipeline.EveryStage, pipeline.PoCsStage) {
		flags.BoolVar(&l.RunPoCs, "run-pocs", false, "run the PoCs, which call the audited code, without asking")
	}
	if in(pipeline.EveryStage, pipeline.AssembleStage) {
		flags.StringVar(&l.PoCResults, "poc-results", "", "take PoC results from `FILE` (default: those in the work directory)")
	}
	if in(pipeline.AssembleStage) {
		flags.StringVar(&l.mode, "mode", l.mode, "`MODE` interim stops before the PoC results and the report; final does all")
	}
	if in(pipeline.EveryStage, pipeline.AnalyzeStage, pipeline.AssembleStage) {
		flags.BoolVar(&l.mcpAvailable, "mcp-available", false, "say whether MCP was used, whatever mcp-evidence/status.json has")
		flags.StringVar(&l.failOn, "fail-on", "", "exit 4 if a finding is of this `SEVERITY` or worse: critical, high, medium, low")
		flags.BoolVar(&l.AllowGaps, "allow-gaps", false, "let --fail-on pass although some code was not analysed")
		flags.StringVar(&l.Baseline, "baseline", "", "take numbers and verdicts from `FINDINGS_JSON`; --fail-on counts only new findings")
	}
}

func (l *commandLine) options(cmd *cobra.Command, args []string, config configs.Config) (pipeline.Options, error) {
	o := l.Options
	if len(args) > 0 {
		o.Repo = args[0]
	}
	if cmd.Flags().Changed("mcp-available") {
		o.MCPAvailable = &l.mcpAvailable
	}
	o.Interim = lower(l.mode) == "interim"
	o.FailOn = zeroize.Severity(lower(l.failOn))
	o.Flags(&config.Zeroize)
	switch err := config.Validate(); {
	case err != nil:
		return o, usage("%v", err)
	case o.Repo == "true" || o.Repo == "false":
		return o, usage("%q was read as REPO; a switch takes its value after an equals sign, as in --enable-asm=%[1]s", o.Repo)
	case !o.Interim && lower(l.mode) != "final":
		return o, usage("--mode is %q, and may be interim or final", l.mode)
	case cmd.Flags().Changed("fail-on") && o.FailOn.Rank() < 0:
		return o, usage("--fail-on is %q, and may be critical, high, medium or low", l.failOn)
	}
	return o, nil
}

func lower(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func usage(format string, args ...any) error {
	return &flow.Exit{Status: flow.StatusUsage, Message: fmt.Sprintf(format, args...)}
}
