package community

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/base/tally"
)

// profile is the phrases that tell most about a part, the best first.
type profile []telling

type telling struct {
	phrase int32
	share  float32 // of the part's documents that have it
	score  float32
	sure   bool // chance would not give it
}

// counter says how many of some nodes' documents have each phrase.
type counter struct {
	tally.Tally
	read      float32 // documents that were counted
	documents float32 // that they stand for
	rows      []int32
}

// A larger part is judged by a sample.
const mostRead = 1000

func (d *Describer) count(nodes []int32) *counter {
	t := d.phrases()
	c, _ := d.counters.Get().(*counter)
	if c == nil {
		c = &counter{}
		c.Reserve(t.Texts.Len())
	}
	rows, weights := nodes, []float32(nil)
	if c.documents = float32(len(nodes)); d.data.Papers != nil {
		rows, weights, c.documents = d.papers(c, nodes)
	}
	count := min(len(rows), mostRead)
	c.read = float32(count)
	for i := range count {
		at, weight := i*len(rows)/count, float32(1)
		if weights != nil {
			weight = weights[at]
		}
		phrases, amounts := t.Documents.Row(int(rows[at]))
		for j, phrase := range phrases {
			c.Add(phrase, weight*amounts[j])
		}
		if scratch.SpaceOf(phrases) != nil { // a fit keeps within its memory limit, and a search keeps its pages
			mapped.Done(phrases)
			mapped.Done(amounts)
		}
	}
	return c
}

// papers lists those of some nodes. Each weighs as the share of its authors that
// they are, scaled to a mean of 1; total is the sum before that.
func (d *Describer) papers(c *counter, nodes []int32) (papers []int32, weights []float32, total float32) {
	offsets, byNode := d.papersOf()
	c.rows = c.rows[:0]
	for _, v := range nodes {
		c.rows = append(c.rows, byNode[offsets[v]:offsets[v+1]]...)
	}
	if d.topic != nil {
		c.rows = slices.DeleteFunc(c.rows, func(paper int32) bool { return !list.Has(d.topic, paper) })
	}
	slices.Sort(c.rows)
	for i, paper := range c.rows {
		if i == 0 || paper != c.rows[i-1] {
			papers, weights = append(papers, paper), append(weights, 0)
		}
		share := 1 / float32(len(d.data.Papers.NodesOf(paper)))
		weights[len(weights)-1] += share
		total += share
	}
	for i := range weights {
		weights[i] *= float32(len(weights)) / total
	}
	return papers, weights, total
}

func (d *Describer) release(c *counter) {
	c.Clear()
	d.counters.Put(c)
}

// profiles scores each phrase by what it adds to the divergence of a part's
// phrases from those around it, times its merit as a name.
func (d *Describer) profiles(parts []Part, enclosing []int32) []profile {
	profiles, t := make([]profile, len(parts)), d.phrases()
	if t == nil || t.Texts.Len() == 0 {
		return profiles
	}
	var whole *counter
	if enclosing != nil {
		whole = d.count(enclosing)
		defer d.release(whole)
	}
	all := float32(t.Documents.Rows())
	var scored profile
	for i, part := range parts {
		own := d.count(part.Members)
		scored = scored[:0]
		least := min(1.5, 0.45*own.read) // what one of several has says nothing of the others
		for _, phrase := range own.Seen() {
			uses := own.Sums[phrase]
			if uses < least {
				continue
			}
			// A part that is most of the graph cannot differ from it.
			share, usual := uses/own.read, t.Uses[phrase]/all*(1-0.9*min(1, own.documents/all))
			if whole != nil && whole.documents > 1.1*own.documents {
				rest := (whole.Sums[phrase]/whole.read*whole.documents - share*own.documents) / (whole.documents - own.documents)
				usual = max(usual, 0.75*min(rest, 1)+0.25*usual)
			}
			if share > usual {
				lift := float32(math.Log(float64(share / usual)))
				trusted := max(0.2, 1-0.7/float32(math.Sqrt(float64(uses))))
				sure := uses*lift >= 3 && (uses > 2.5 || share > 0.2) || share > 0.6
				// Any word makes a name if much of the part has it, and little else does.
				merit := max(t.Merit[phrase], share*min(1, lift/3)*min(1, lift/3))
				scored = append(scored, telling{phrase, share, trusted * share * weight(lift) * merit, sure})
			}
		}
		profiles[i] = d.complete(slices.Clone(best(scored)))
		d.release(own)
	}
	return profiles
}

// weight is that of the logarithm of how much commoner a phrase is than usual. Under
// five times, words such as "data" win by their numbers; from twenty on, all are telling.
func weight(lift float32) float32 { return min(lift, 3) * min(lift/1.6, 1) }

func best(scored profile) profile {
	const kept = 40
	var top float32
	for _, s := range scored {
		top = max(top, s.score)
	}
	scored = slices.DeleteFunc(scored, func(s telling) bool { return !(s.score > top/25) })
	slices.SortFunc(scored, func(a, b telling) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(a.phrase, b.phrase)
	})
	return list.First(scored, kept)
}
