// Command auditdesk turns audit findings into reports that can be defended.
package main

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"golang.org/x/term"

	"auditdesk/ui/app/cli"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/screens"
	_ "auditdesk/ui/app/startup" // For a quicker start.
	"auditdesk/ui/assess"
	"auditdesk/ui/campaigns"
	"auditdesk/ui/importer"
	"auditdesk/ui/publish"
	"auditdesk/ui/zeroize"
)

//go:embed all:testdata/demo
var embedded embed.FS

// workflows is the one place where a workflow is wired in. The order is that of the home screen.
func workflows() []flow.Entry {
	return []flow.Entry{
		campaigns.Entry(),
		importer.Entry(campaigns.In),
		publish.Entry(),
		zeroize.Entry(),
		assess.Entry(),
	}
}

func main() {
	samples, _ := fs.Sub(embedded, "testdata/demo") // A valid constant path cannot fail.
	app := &cli.App{Entries: workflows(), Samples: samples, Version: version(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		app.Terminal = &screens.Terminal{}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Work that does not heed the signal is abandoned, after the screens have given the terminal back.
	unwatch := context.AfterFunc(ctx, func() { time.AfterFunc(15*time.Second, func() { os.Exit(1) }) })
	status := app.Main(ctx, os.Args[1:])
	unwatch()
	stop()
	os.Exit(status)
}

// version is the one that the go command derives from the tag or commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
