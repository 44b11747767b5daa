package dedup

import (
	"math"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// groupStats is what the chance and the stake of a question need to know of one of its groups.
type groupStats struct {
	size int32
	// refusals counts the answers other than merge that the group has had.
	refusals int32
	// squares sums the squared likeness of the group's findings to all their neighbours.
	squares int64
	// worst is the Rank of its highest severity.
	worst int
}

func (s groupStats) plus(t groupStats) groupStats {
	return groupStats{
		size:     s.size + t.size,
		refusals: s.refusals + t.refusals,
		squares:  s.squares + t.squares,
		worst:    min(s.worst, t.worst),
	}
}

// match is two groups and the edge between them.
type match struct {
	a, b           groupStats
	edge           edge
	sharedCampaign bool
}

func (m *match) linkage() float64 { return linkage(m.edge.sum, m.a.size, m.b.size) }

func (m *match) larger() int32 { return max(m.a.size, m.b.size) }

// refusals is how often the groups were held apart from others, for each of their findings.
func (m *match) refusals() float64 {
	return float64(m.a.refusals)/float64(m.a.size) + float64(m.b.refusals)/float64(m.b.size)
}

// chance estimates how often two such groups are one issue.
func (e *Engine) chance(m *match) float64 {
	chance := e.chanceByText(m)
	// A private audit has many findings from one template, and hardly ever the same bug twice.
	contest := e.redundancy >= tuning.MinRedundancy || m.larger() >= tuning.ContestGroupSize
	if m.sharedCampaign && !contest {
		chance = min(chance, tuning.MaxRepeatChance)
	}
	best := m.edge.best
	if e.copyOf[best.a] == e.copyOf[best.b] {
		return max(chance, tuning.StatedChance)
	}
	reviewed := int(m.edge.score) >= e.config.ReviewScore && !m.sharedCampaign
	if reviewed && signals.StatedScore(&e.profiles[best.a], &e.profiles[best.b], e.config.PairWeights) >= e.config.ReviewScore {
		return max(chance, tuning.StatedChance)
	}
	return chance
}

// chanceByText is a logistic regression, fitted to the answers of contest judges.
func (e *Engine) chanceByText(m *match) float64 {
	logSize := math.Log(float64(m.larger()))
	logOdds := tuning.Intercept +
		e.linkageWeight*math.Log(m.linkage()+tuning.LinkageOffset) +
		tuning.ExclusivityWeight*exclusivity(m.edge.squares, m.a.squares, m.b.squares) +
		tuning.RedundancyWeight*e.redundancy +
		tuning.SizeWeight*logSize +
		tuning.RefusalWeight*math.Log1p(m.refusals())
	if m.sharedCampaign {
		logOdds += tuning.SharedCampaignWeight + tuning.SharedCampaignSizeWeight*logSize
	}
	return 1 / (1 + math.Exp(-logOdds))
}

// linkageWeightFor allows for the number of findings: among few, unrelated texts look more alike, since rare words cannot be told.
func linkageWeightFor(findings int) float64 {
	clamped := float64(min(max(findings, tuning.FewFindings), tuning.ManyFindings))
	return tuning.LinkageWeight + tuning.LinkageWeightPerSize*math.Log(clamped/tuning.UsualFindings)
}

// certainty sorts chances into bands, each with twice the odds of the one below. Within one, the stakes decide the order.
func certainty(chance float64) int8 {
	odds := min(chance/(1-chance), tuning.CertainOdds)
	return int8(max(math.Floor(math.Log2(odds)), math.MinInt8))
}

// pointsMoved is about how many points a merge takes from one group's finders or gives to the other's, before quality and rulings.
func (e *Engine) pointsMoved(m *match) float64 {
	merged := m.a.plus(m.b)
	after := e.pointsEach(merged)
	return float64(m.a.size)*math.Abs(after-e.pointsEach(m.a)) + float64(m.b.size)*math.Abs(after-e.pointsEach(m.b))
}

var severities = model.Severities()

func (e *Engine) pointsEach(group groupStats) float64 {
	severity := severities[group.worst]
	if severity == model.Informational {
		return e.rules.Base[severity]
	}
	finders := float64(group.size)
	return e.rules.Base[severity] * math.Pow(e.rules.Decay, finders-1) / finders
}

// Left estimates how many merges the open questions still hold. Of the questions that would join the same groups it counts only the first.
func (e *Engine) Left() float64 {
	sets := e.groups.clone()
	left := 0.0
	for _, c := range e.queue {
		roots := sets.roots(c.pair)
		if c.need == askedAgain || roots.a == roots.b {
			continue
		}
		// The chance does not hold where the merges counted before have brought one campaign to both sides.
		if c.sharedCampaign || !sets.shareCampaign(roots) {
			sets.union(roots)
			left += float64(c.chance)
		}
	}
	return left
}
