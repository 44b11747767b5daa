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
	RunnerUpDivisor = 4
	MaxVariables    = 5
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
	MinMergeLikeness = 0.3
	// ClearLikeness needs no other finding to support it.
	ClearLikeness = 0.5
	// Below ClearLikeness, duplicates must abound, and the two be in a cluster of MinClusterSize.
	MinRedundancy  = 1.0 / 3
	MinClusterSize = 3
	// RivalShare is how much of a pair's likeness or linkage makes another pair its rival.
	RivalShare = 0.6
)

// The linkage of two groups, which is the average likeness of their findings.
const (
	// SizeExponent raises it for larger groups, whose average is surer, up to MaxSizePairs pairs of findings.
	SizeExponent = 0.1
	MaxSizePairs = 64
	// RefusalExponent lowers it for a suggestion about a group that was often held apart from others.
	RefusalExponent = 0.2
	// ClusterLinkage is where texts alone make a cluster.
	ClusterLinkage = 0.30
	// Under merge_similar, full exclusivity raises it by ExclusivityBonus, for groups of MinBonusSize findings together.
	ExclusivityBonus = 0.5
	MinBonusSize     = 6
	// MinLinkage is where it is worth estimating a chance at all.
	MinLinkage = 0.04
)

// How many bytes two copies of a finding must have to merge: below the title, and with it.
const (
	MinCopyText  = 16
	MinCopyTotal = 40
)

// The weights of the log-odds that two groups are one issue.
const (
	Intercept = 4.7
	// LinkageWeight multiplies the logarithm of the linkage plus LinkageOffset, for UsualFindings.
	LinkageWeight = 4.0
	LinkageOffset = 0.01
	// LinkageWeightPerSize is added to it for each factor of e in the number of findings, from FewFindings to ManyFindings.
	LinkageWeightPerSize = -0.53
	UsualFindings        = 50
	FewFindings          = 15
	ManyFindings         = 200

	ExclusivityWeight = 1.4
	RedundancyWeight  = 2.2
	// RefusalWeight multiplies the logarithm of one plus the refusals, and SizeWeight that of the larger group's size.
	RefusalWeight = -0.75
	SizeWeight    = 0.3
	// An auditor seldom reports one bug twice, but in a large group someone often has.
	SharedCampaignWeight     = -4.9
	SharedCampaignSizeWeight = 1.2
)

// What follows from the chance that two groups are one issue.
const (
	// RequiredChance makes their question a required one. A missed duplicate costs more than a key press, so it is under a half.
	RequiredChance = 0.375
	// TickChance starts a group ticked in a family, and ShowChance lists it unticked.
	TickChance = 0.75
	ShowChance = 0.05
	// A family lists at most MaxUnticked unticked groups, of up to MaxUntickedSize findings each.
	MaxUnticked     = 3
	MaxUntickedSize = 3
	// StatedChance is the least for a pair whose stated signals reach the review score, or whose texts are the same.
	StatedChance = TickChance
	// Groups that share a campaign are suggested from MinRepeatChance. Outside contests they have at most MaxRepeatChance.
	MinRepeatChance = 0.005
	MaxRepeatChance = 0.1
	// ContestGroupSize, or else MinRedundancy, tells a contest.
	ContestGroupSize = 5
	// CertainOdds is where questions count as equally certain, however much higher their odds.
	CertainOdds = 8
)
