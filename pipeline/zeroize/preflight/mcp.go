package preflight

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/pipeline/shared/shell"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// grace is how long a server gets to leave before it is made to.
const grace = 300 * time.Millisecond

// protocol is the last version that opens with initialize. Later ones open with a probe, which an older server may never answer.
const protocol = "2025-11-25"

// wantsMCP reports whether the user has asked for a server. Our analysers use none, so one that nobody named is not missed.
func wantsMCP(z configs.Zeroize) bool {
	return z.MCPMode == configs.MCPRequire || z.MCPMode == configs.MCPPrefer && z.MCPCommand != ""
}

func (r *run) mcp(ctx context.Context) error {
	return r.Check("MCP server", func() (string, error) {
		timeout := time.Duration(r.Config.Zeroize.MCPTimeoutMS) * time.Millisecond
		server, err := handshake(ctx, r.Config.Zeroize.MCPCommand, timeout, r.Untrusted()...)
		switch {
		case err == nil:
			r.Result.MCPAvailable = true
			return server + " answers", nil
		case r.Config.Zeroize.MCPMode == configs.MCPRequire:
			return "", &model.Problem{
				Cause:  "the MCP server is unreachable, and mcp_mode is require: " + err.Error(),
				Remedy: "Set --mcp-command and --mcp-timeout-ms, or go on without it with --mcp-mode prefer", Err: err,
			}
		}
		return "", analyze.Warning{Detail: "going on without one: " + err.Error(), Remedy: "Set --mcp-command, or --mcp-mode off"}
	})
}

// serverCommand keeps the audited tree from choosing what the server is.
func serverCommand(ctx context.Context, words []string, outside installed.Outside) (*exec.Cmd, error) {
	program, err := outside.Find(words[0])
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, words[1:]...)
	cmd.Env, cmd.WaitDelay = outside.Environ(), grace
	if !outside.Excludes(".") {
		return cmd, nil
	}
	// Launchers such as npx, uvx and python -m take code and settings from the current folder.
	cmd.Dir = installed.NeutralDir()
	for i, word := range cmd.Args {
		first, _, _ := strings.Cut(filepath.ToSlash(word), "/")
		if first == "." || first == ".." {
			cmd.Args[i] = absolute(word)
		}
	}
	return cmd, nil
}

// handshake starts a server, completes the protocol's opening exchange with it, stops it, and returns its name.
func handshake(ctx context.Context, command string, timeout time.Duration, untrusted ...string) (string, error) {
	words, err := shell.Split(command)
	if err != nil {
		return "", errors.New("mcp_command has an open quote")
	}
	if len(words) == 0 {
		return "", errors.New("no command is configured")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd, err := serverCommand(ctx, words, untrusted)
	if err != nil {
		return "", err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "auditdesk", Version: "1"}, nil)
	transport := &mcp.CommandTransport{Command: cmd, TerminateDuration: grace}
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "", fmt.Errorf("%s did not complete the handshake within %s", words[0], timeout)
	}
	if err != nil {
		return "", fmt.Errorf("%s did not complete the handshake: %w", words[0], err)
	}
	defer session.Close()
	if info := session.InitializeResult().ServerInfo; info != nil && info.Name != "" {
		return strings.TrimSpace(info.Name + " " + info.Version), nil
	}
	return words[0], nil
}
