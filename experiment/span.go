package experiment

// A Span is a unit of work: the runs First to Last, of every learner, on one
// target under one condition.
type Span struct {
	Condition, Target int // indices into the plan
	First, Last       int
}

// Spans cuts the plan into work, in the order of the result tables. The cut
// depends only on the plan and on how many shards will share it, and no result
// depends on the cut.
func (p *Plan) Spans(shards int) (spans []Span) {
	const (
		perShard    = 256     // enough spans to keep all cores and shards evenly busy
		mostUpdates = 1 << 26 // an interruption loses at most seconds
		mostRows    = 1 << 13 // memory stays flat
		usualEpoch  = 1000    // only a guess is needed
	)
	targets := max(1, len(p.Targets))
	even := ceilDiv(len(p.Conditions)*targets*p.Runs, perShard*shards)
	for condition, c := range p.Conditions {
		updates, rows := c.Updates, 1
		if c.Epochs > 0 {
			updates = c.Epochs * usualEpoch
		}
		if p.Trace && c.Every > 0 {
			rows += updates / c.Every
		} else if p.Trace {
			rows += 100
		}
		size := max(1, min(even, mostUpdates/len(p.Learners)/updates, mostRows/len(p.Learners)/rows))
		pieces := ceilDiv(p.Runs, size)
		for target := range targets {
			for piece := range pieces {
				spans = append(spans, Span{condition, target, 1 + piece*p.Runs/pieces, (piece + 1) * p.Runs / pieces})
			}
		}
	}
	return spans
}

// ShardOf returns which shard, counted from 1, does the span with an index.
// Each round of spans is dealt from a different first shard, so that no shard
// gets all the targets with some costly parameter value.
func ShardOf(index, shards int) int {
	return 1 + (index+below(scramble(uint64(index/shards)), shards))%shards
}
