// Package tuning holds every figure of the search for duplicates that was chosen by measuring judged contests.
// After a change, measure again as docs/figures.md describes.
package tuning

import "auditdesk/pipeline/campaigns/dedup/tokens"

// ByZone gives a weight to each part of a finding.
type ByZone = [tokens.Zones]float64

// The votes that a mention gives to a name, a file or a bug type, by where it stands.
var (
	// ProseVotes are for a mention in prose.
	ProseVotes = ByZone{tokens.Title: 5, tokens.Summary: 2, tokens.Affected: 2, tokens.Body: 1, tokens.Impact: 0.4, tokens.Fix: 1.5}
	// CodeVotes are for the function that a quoted block defines.
	CodeVotes = ByZone{tokens.Summary: 4.5, tokens.Affected: 4.5, tokens.Body: 3, tokens.Impact: 0.75, tokens.Fix: 6}
	// BugTypeVotes are for a phrase that points to a bug type.
	BugTypeVotes = ByZone{
		tokens.Title: 6, tokens.Summary: 2, tokens.Affected: DecisiveVote, tokens.Body: 1, tokens.Impact: 0.5, tokens.Fix: 0.5,
	}
)

// How votes become inferred signals.
const (
	// DecisiveVote outweighs any number of other mentions, so that Affected Code comes before the text.
	DecisiveVote = 1e6
	// MarkedLineDivisor turns CodeVotes into the vote for a variable on a line that the auditor marked.
	MarkedLineDivisor = 3
	// QuotedVariableVote is for a variable on any other line of code.
	QuotedVariableVote = 0.1
	// ContractFileFactor favours the file that is named as the function's contract is.
	ContractFileFactor = 10
	// RunnerUpDivisor admits further values that have this part of the winner's votes.
	RunnerUpDivisor = 3
	MaxVariables    = 3
	MaxBugTypes     = 2
)

// The weights of the cosines that make up the likeness of two texts. They add up to 1.
// What is said counts for more than where, since one function often has several bugs.
const (
	WordingWeight     = 0.40
	HeadlineWeight    = 0.17
	PhrasesWeight     = 0.15
	RemedyWeight      = 0.12
	NamesWeight       = 0.07
	LinkedLinesWeight = 0.06
	QuotedCodeWeight  = 0.03
)

// TermCounts count a word for less where reports of one bug differ most.
var TermCounts = [tokens.Zones]float32{
	tokens.Title: 2, tokens.Summary: 1, tokens.Affected: 1, tokens.Body: 1, tokens.Fix: 1, tokens.Impact: 0.4,
}

// How much a term counts, where a word of prose counts 1.
const (
	IdentifierPartCount = 0.3
	QuotedCodeCount     = 0.25
	MarkedCodeCount     = 1.5
	// UnsharedTermFactor lightens the terms that one text alone has, which are mostly its writer's manner.
	UnsharedTermFactor = 0.7
)

// These bound the search for one text's neighbours, so that the work grows with the number of texts and not with its square.
const (
	// SignatureTerms is how many of a text's heaviest terms are used to find candidates.
	SignatureTerms = 64
	// PostingsReach is how many texts are read to either side in the list of those that have a term.
	PostingsReach = 40
	// Candidates is how many texts have their likeness to it worked out in full.
	Candidates = 40
	// FullBoundsAt is the number of texts from which the three bounds hold as they are. Up to half as many, they are doubled.
	FullBoundsAt = 4000
	// MinSignatureLikeness makes a text a candidate, and MinNeighbourLikeness keeps it as a neighbour.
	MinSignatureLikeness = 0.01
	MinNeighbourLikeness = 0.02
)

// What the texts must show before inferred signals merge two findings unasked.
const (
	// MinMergeLikeness is the likeness that any such pair needs.
	MinMergeLikeness = 0.25
	// ClearLikeness needs no other finding to support it.
	ClearLikeness = 0.45
	// Below ClearLikeness, duplicates must abound, and the two be in a cluster of MinClusterSize and among each other's NearestFew.
	MinRedundancy  = 1.0 / 3
	MinClusterSize = 3
	NearestFew     = 8
	// RivalShare is how much of a pair's likeness or linkage makes another pair its rival.
	RivalShare = 0.6
)

// The linkage of two groups, which is the average likeness of their findings.
const (
	// SizeExponent raises it for larger groups, whose average is surer, up to MaxSizePairs pairs of findings.
	SizeExponent = 0.1
	MaxSizePairs = 64
	// SharedCampaignFactor lowers it for groups that share a campaign, since an auditor seldom reports one bug twice.
	SharedCampaignFactor = 0.3
	// RefusalExponent lowers it a little for each time that a group was held apart from another, so that the others get a turn.
	RefusalExponent = 0.2
	// ClusterLinkage is where texts alone make a cluster.
	ClusterLinkage = 0.30
	// TickLinkage is where a family starts with a group ticked.
	TickLinkage = 0.20
	// MaxUnticked bounds the groups that a family shows beyond the ticked ones.
	MaxUnticked = 3
)

// The chance that a question is a merge.
const (
	// EvenLinkage is where half of all questions are merges. Redundancy lowers it by EvenSlope, down to MinEvenLinkage.
	EvenLinkage    = 0.30
	EvenSlope      = 0.45
	MinEvenLinkage = 0.12
	// Steepness is how fast the chance grows with the linkage.
	Steepness = 4
)
