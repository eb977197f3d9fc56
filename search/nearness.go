package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// These were chosen on Debian's development topics and phrasings. A learned
// ranking on thirty such signals gains only a point or two of F1 more.
const (
	// leastLead is how far from the usual cosine to 1 the nearest texts must get.
	leastLead = 0.25
	// leastNear is the nearness from which a text begins to count as a match.
	leastNear = 0.6
	// fewFound is the sum of squared relevance by words at which the nearest texts count half.
	fewFound = 4

	// A node is a candidate if these add up to 1: its own grade, its likeness to
	// the graded nodes, and the mean grade of its neighbours.
	ownSay       = 0.55
	likenessSay  = 1.0
	neighbourSay = 1.4

	// nearFavour is the log of how much more a near node says of the topic than a usual one.
	nearFavour = 2.0
	// A candidate's relevance is that by words, for at most wordSay, and else its nearness to the power nearPower.
	wordSay   = 0.6
	nearPower = 3.0
	// linkDoubt weakens what links add to influence where the words found little. A
	// clique of chance finds, such as a library's packages, would lead otherwise.
	linkDoubt = 0.75

	// vettedBonus stands for topicBonus, since meaning has left out much of a word's
	// other senses. It earns 2 points for several words.
	vettedBonus = 0.05
)

// cosines compares x with every row.
func (s *searcher) cosines(rows Vectors, x []float32) ([]float32, error) {
	const blockRows = 4096
	count, _ := rows.Shape()
	all := make([]float32, count)
	return all, parallel.Try(s.ctx, s.options.Threads, count, blockRows, func(_, lo, hi int) error {
		rows.Cosines(all[lo:hi], x, lo)
		return nil
	})
}

// nearness grades every node for a query's vector: 0 for a usual text, and 1 for
// one like the nearest few. It is nil if nothing is near. Only the allowed nodes
// meet the rest of the query, and the others get 0.
func (s *searcher) nearness(vector []float32, rest []*expression, excluded scores) (near []float32, allowed []bool, err error) {
	byRecords := s.Meaning.Records != nil
	if near, err = s.cosines(cmp.Or(s.Meaning.Records, s.Meaning.Nodes), vector); err != nil || !rescale(near) {
		return nil, nil, err
	}
	allowed = slices.Repeat([]bool{len(rest) == 0}, s.Data.Nodes())
	var holding scores // the shares or nodes for which the rest holds
	switch {
	case byRecords && len(rest) > 0:
		var h hits
		h, err = s.matchShares(join(and, rest))
		holding = h.shares
	case byRecords:
		holding = s.records.shares().ofRecords(scores{list.Indices[int32](len(near)), near})
	case len(rest) > 0:
		var r relevance
		r, err = s.evaluate(join(and, rest), scores{}, noSpread)
		holding = r.matched
	}
	if byRecords {
		near = s.byBestRecord(near, holding.nodes)
	}
	for _, at := range holding.nodes {
		if byRecords {
			at = s.records.shares().node(at)
		}
		allowed[at] = true
	}
	for _, v := range excluded.nodes {
		allowed[v] = false
	}
	for v := range near {
		near[v] *= float32(list.OneIf(allowed[v]))
	}
	return near, allowed, err
}

// rescale turns cosines into nearness, which is alike for all encoders and all
// data. It reports whether any text is near.
func rescale(cosines []float32) bool {
	const mostNearest, textsPerNearest = 10, 100
	var sum float64
	texts := 0
	for _, c := range cosines {
		sum, texts = sum+float64(c), texts+list.OneIf(c != 0)
	}
	nearest := greatest(len(cosines), min(mostNearest, 1+texts/textsPerNearest), func(a, b int32) int {
		return cmp.Or(cmp.Compare(cosines[a], cosines[b]), int(b-a))
	})
	var lead float32
	usual := float32(sum / float64(max(texts, 1)))
	for _, at := range nearest {
		lead += (cosines[at] - usual) / float32(len(nearest))
	}
	for i, c := range cosines {
		cosines[i] = (c - usual) / lead * float32(list.OneIf(c != 0))
	}
	return lead > leastLead*(1-usual)
}

// byBestRecord gives each node the nearness of the nearest of its records, among some shares.
func (s *searcher) byBestRecord(records []float32, shares []int32) []float32 {
	x, nodes, record := s.records.shares(), make([]float32, s.Data.Nodes()), 0
	if s.meant.nearest == nil {
		s.meant.nearest = map[int32]nearRecords{}
	}
	for _, share := range shares {
		for record < len(records) && x.offsets[record+1] <= int64(share) {
			record++
		}
		if record == len(records) { // the rest are of nodes without records
			break
		}
		v, near := x.node(share), records[record]
		if nodes[v] = max(nodes[v], near); near > leastNear {
			n := s.meant.nearest[v]
			if n.sum += asMatch(near); near > n.best {
				n.record, n.best = int32(record), near
			}
			s.meant.nearest[v], s.meant.records = n, append(s.meant.records, int32(record))
		}
	}
	return nodes
}

// asMatch is how much a text of some nearness counts as a match.
func asMatch(near float32) float32 { return max(0, min(1, (near-leastNear)/(1-leastNear))) }

// regrade joins what words and links found with meaning. The nearest texts join
// the graded nodes, and all those then show what the topic's text is like
// (Rocchio, 1971), which is better evidence than a query of a word or two.
func (s *searcher) regrade(worded, matched scores, near []float32, allowed []bool) (all scores, err error) {
	say := fewFound / (fewFound + kernel.Dot(worded.values, worded.values))
	s.meant.say = max(s.meant.say, say)
	var nearest scores
	for v, value := range near {
		if value > leastNear {
			nearest.append(int32(v), say*asMatch(value))
		}
	}
	graded := worded.union(nearest, larger)
	evidence, err := s.likeness(graded, near)
	if err != nil {
		return all, err
	}
	received := &s.scratch.nodes
	defer received.Clear()
	s.pushRises(scores{graded.nodes, slices.Clone(graded.values)}, received)
	for _, v := range received.Seen() {
		evidence[v] += neighbourSay * received.Sums[v] / s.Index.inflow[v]
	}
	for i, v := range graded.nodes {
		evidence[v] += ownSay * graded.values[i]
	}
	for _, v := range worded.nodes { // which the words' own rules allowed
		if allowed[v] = true; s.textSpace().lengths[v] == 0 { // with no text, meaning has nothing against it
			evidence[v] = 1
		}
	}
	for _, v := range matched.nodes {
		evidence[v] = 1
	}
	for v, value := range evidence {
		if allowed[v] && (value >= 1 || near[v] >= 1) {
			all.append(int32(v), 0)
		}
	}
	words, matches := min(1-say, wordSay), matched.at(all.nodes)
	best := max(1, slices.Max(near))
	for i, value := range worded.at(all.nodes) {
		fit := float32(math.Pow(float64(max(0, near[all.nodes[i]]/best)), nearPower))
		if value = words*value + (1-words)*fit; matches[i] == 0 {
			value *= spreadDecay
		}
		all.values[i] = max(threshold, value)
	}
	return all, nil
}

// likeness compares each node's text with the mean of the graded ones, once what
// all texts share is taken off. It is likenessSay for a typical graded node.
func (s *searcher) likeness(graded scores, near []float32) ([]float32, error) {
	const mostRead, leastUsual = 2048, 0.1
	space, rows := s.textSpace(), s.Meaning.Nodes
	axis, row := make([]float32, len(space.centre)), make([]float32, len(space.centre))
	var total, squares float32
	for _, i := range evenly(len(graded.nodes), mostRead) {
		v := int(graded.nodes[i])
		if space.lengths[v] == 0 {
			continue
		}
		if err := rows.ReadRows(row, v, v+1); err != nil {
			return nil, err
		}
		weight := graded.values[i] * graded.values[i] * float32(math.Exp(float64(nearFavour*min(near[v], 1))))
		kernel.AddScaled(row, -1, space.centre)
		kernel.AddScaled(axis, weight/space.lengths[v], row)
		total, squares = total+weight, squares+weight*weight
	}
	usual, agree := usualCosine(axis, total, squares)
	if !agree || usual < leastUsual {
		return make([]float32, len(near)), nil
	}
	setUnit(axis)
	likeness, err := s.cosines(rows, axis)
	shared := kernel.Dot(axis, space.centre)
	for v, length := range space.lengths {
		if length > 0 {
			likeness[v] = likenessSay / usual * (likeness[v] - shared) / length
		}
	}
	return likeness, err
}

// textSpace is the mean of the nodes' vectors, and how far each lies from it: 0 if it has no text.
type textSpace struct{ centre, lengths []float32 }

func newTextSpace(rows Vectors) textSpace {
	count, cols := rows.Shape()
	t, row, texts := textSpace{make([]float32, cols), make([]float32, count)}, make([]float32, cols), float32(0)
	for _, v := range evenly(count, 2048) {
		if rows.ReadRows(row, int(v), int(v)+1) == nil {
			kernel.AddScaled(t.centre, 1, row)
			texts += kernel.Dot(row, row)
		}
	}
	kernel.Scale(t.centre, 1/max(texts, 1), t.centre)
	rows.Cosines(t.lengths, t.centre, 0)
	squared := kernel.Dot(t.centre, t.centre)
	for v, cosine := range t.lengths {
		if cosine != 0 {
			t.lengths[v] = sqrt(max(1e-4, 1-2*cosine*sqrt(squared)+squared))
		}
	}
	return t
}
