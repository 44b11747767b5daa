package importer

// Layout tells how a document was divided into findings, so that the user can put that right.
// A sheet or a scanner's log has none.
type Layout struct {
	// Headings are those that start no finding, in the order of the document.
	Headings []Heading
	// Mismatches say where the findings disagree with the report's table of findings or its outline.
	Mismatches []string
	// Gaps say which ids are missing from a series, and which descriptions have no title. A report may have dropped
	// a finding, or describe one twice, so its totals outrank these.
	Gaps []string
	// Checks name what the findings could be compared with, besides the totals: "its outline".
	Checks []string
	// Reread divides the document again, with a finding starting on each of these lines too.
	Reread func(lines []int) *Report
}

// Heading is a line that the user can make the start of a finding.
type Heading struct {
	Text string
	// Line and Page are as in a Finding.
	Line, Page int
	// Excerpt is the markdown from the heading on.
	Excerpt string
	// Suspect is set where the heading looks like those of the findings.
	Suspect bool
}
