// Package github is a small client for the issue calls of GitHub's API. It sends one request at
// a time, paced and backed off as GitHub asks, and only ever to the one address that its token is for.
package github

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"

	"auditdesk/model"
)

// Target is a repository and the address of its API.
type Target struct {
	Host, Owner, Name string
	// API ends with a slash.
	API *url.URL
	// FromEnv is set where GITHUB_API_URL gave the address.
	FromEnv bool
}

// String gives HOST/OWNER/NAME, which Resolve reads back.
func (t Target) String() string { return t.Host + "/" + t.Owner + "/" + t.Name }

// enterprisePath is where Enterprise Server has its REST API.
const enterprisePath = "/api/v3/"

// hosted reports whether the API is one that GitHub runs itself.
func (t Target) hosted() bool {
	return !auth.IsEnterprise(t.API.Hostname()) && !loopback(t.API.Hostname())
}

func (t Target) graphQL() string {
	if t.API.Path == enterprisePath {
		return "/api/graphql"
	}
	return t.API.String() + "graphql"
}

var (
	namePart = regexp.MustCompile(`^[\w.-]*[\w-][\w.-]*$`)
	hostPart = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:\d+)?$`)
)

// Resolve reads OWNER/NAME, HOST/OWNER/NAME or a repository's URL. It sends nothing.
func Resolve(name string) (Target, error) {
	api, err := apiFromEnv()
	if err != nil {
		return Target{}, err
	}
	host, _ := auth.DefaultHost()
	if api != nil {
		host = api.Hostname()
	}
	repo, err := repository.ParseWithHost(strings.TrimSuffix(strings.TrimSpace(name), "/"), host)
	t := Target{Host: auth.NormalizeHostname(repo.Host), Owner: repo.Owner, Name: strings.TrimSuffix(repo.Name, ".git")}
	if err != nil || !namePart.MatchString(t.Owner) || !namePart.MatchString(t.Name) ||
		repo.Host != host && !hostPart.MatchString(t.Host) {
		// The text is not repeated: a pasted URL may hold a token.
		return Target{}, &model.Problem{Cause: "that is not the name of a repository", Remedy: "Write OWNER/NAME or HOST/OWNER/NAME"}
	}
	switch {
	// An address on this machine is a proxy or a tunnel, which may stand for any host.
	case api != nil && !loopback(host) && t.Host != auth.NormalizeHostname(host):
		return Target{}, &model.Problem{
			Cause:  fmt.Sprintf("the repository is on %s, but GITHUB_API_URL points to %s", t.Host, api.Host),
			Remedy: "Name it as OWNER/NAME, or unset GITHUB_API_URL",
		}
	case api != nil:
		t.API, t.FromEnv = api, true
	case auth.IsEnterprise(t.Host):
		t.API = &url.URL{Scheme: "https", Host: t.Host, Path: enterprisePath}
	default:
		t.API = &url.URL{Scheme: "https", Host: "api." + t.Host, Path: "/"}
	}
	return t, nil
}

// Suggest names the repository that gh would work on in this folder, if any.
func Suggest() string {
	repo, err := repository.Current()
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(repo.Host+"/"+repo.Owner+"/"+repo.Name, "github.com/")
}

func apiFromEnv() (*url.URL, error) {
	value := strings.TrimSpace(os.Getenv("GITHUB_API_URL"))
	if value == "" {
		return nil, nil
	}
	api, err := url.Parse(strings.TrimRight(value, "/") + "/")
	if err != nil || api.Hostname() == "" || api.User != nil || api.RawQuery != "" || api.Fragment != "" ||
		api.Scheme != "https" && (api.Scheme != "http" || !loopback(api.Hostname())) {
		return nil, &model.Problem{
			Cause:  "GITHUB_API_URL is not a plain https address, so no token is sent there",
			Remedy: "Set it to an address such as https://HOST/api/v3, or unset it",
		}
	}
	return api, nil
}

func loopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// token is a secret, and the environment variable that held it, if one did.
type token struct{ secret, variable string }

// token finds the token as gh does.
func (t Target) token() (token, error) {
	secret, source := auth.TokenForHost(t.Host)
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if secret == "" && t.takesPlainToken() {
			secret, source = os.Getenv(name), name
		}
	}
	found := token{secret: strings.TrimSpace(secret)}
	if strings.HasSuffix(source, "_TOKEN") {
		found.variable = source
	}
	if found.secret == "" {
		variable := "GH_ENTERPRISE_TOKEN"
		if t.takesPlainToken() {
			variable = "GH_TOKEN"
		}
		return found, &model.Problem{Cause: "no token was found for " + t.Host, Remedy: "Set " + variable + ", or " + t.login()}
	}
	return found, nil
}

// takesPlainToken says whether GH_TOKEN and GITHUB_TOKEN apply. They belong to github.com, so another
// host gets them only where Actions has named that host, or where the host is this machine.
func (t Target) takesPlainToken() bool {
	return !auth.IsEnterprise(t.Host) || t.FromEnv && (os.Getenv("GITHUB_ACTIONS") == "true" || loopback(t.Host))
}

func (t Target) login() string {
	if auth.IsEnterprise(t.Host) {
		return "run `gh auth login --hostname " + t.Host + "`"
	}
	return "run `gh auth login`"
}

// owns reports whether the token may be sent to an address that a reply named.
func (t Target) owns(u *url.URL) bool {
	return u.Scheme == t.API.Scheme && strings.EqualFold(u.Host, t.API.Host) && u.User == nil
}
