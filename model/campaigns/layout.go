package campaigns

// The names of files that several packages know.
const (
	// StateFile marks a folder as a campaign. The output folder has one of its own.
	StateFile = "STATE.md"
	// IssuesFile is the result as JSON.
	IssuesFile = "issues.json"
	// ManifestFile holds the paths and settings that the reports were made from. It is hidden because it is
	// no report: it changes with where the output folder lies.
	ManifestFile = ".auditdesk-inputs.yaml"
)
