package community

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// keptShare is the share of the links that a resampled run sees.
const keptShare = 0.8

// ensemble is several divisions of one graph.
type ensemble [][]int32

// together is how many runs on so many links are under way at once.
func together(links, threads int) int {
	const mostLinks = 4_000_000
	return min(parallel.Workers(threads), mostLinks/(links+1)+1)
}

// repeat gathers the divisions that run makes of graphs like g.
func (d *divider) repeat(ctx context.Context, g *graph.Graph, runs int, run func(i, threads int) ([]int32, error)) (ensemble, error) {
	e, workers := make(ensemble, runs), min(together(g.Links(), d.threads), runs)
	return e, parallel.Try(ctx, workers, runs, 1, func(_, i, _ int) (err error) {
		e[i], err = run(i, parallel.Workers(d.threads)/workers)
		return err
	})
}

// resample divides g again and again, each time without some of its links.
func (d *divider) resample(ctx context.Context, g *graph.Graph) (ensemble, error) {
	return d.repeat(ctx, g, d.runs, func(i, threads int) ([]int32, error) {
		key, resolution := d.key(i), d.resolution
		if d.count > 0 && d.coarse {
			// Some graphs merge best from coarse parts and some from fine ones, by up to 15 points of NMI.
			resolution = math.Pow(resolution, 1-float64(i)/float64(d.runs))
		}
		return d.partition(ctx, g.Filter(func(u, v int32) bool { return parallel.Drawn(key, u, v, keptShare) }), resolution, key, threads)
	})
}

// key is the random state of the ith run.
func (d *divider) key(i int) uint64 { return parallel.Random(d.seed) + uint64(i) }

// agreeOn divides g with each link weighed by the share of the runs that kept its
// ends together (Lancichinetti and Fortunato, 2012; doi:10.1038/srep00336).
func (d *divider) agreeOn(ctx context.Context, g *graph.Graph, e ensemble, key uint64, threads int) ([]int32, error) {
	const floor = 0.05 // a link that no run kept still ties a node to something
	weights, kept := make([]float32, len(g.Targets)), make([]uint8, len(g.Targets))
	for _, labels := range e {
		for v, label := range labels {
			counts := kept[g.Offsets[v]:g.Offsets[v+1]]
			for i, u := range g.Neighbours(int32(v))[:len(counts)] {
				counts[i] += uint8(list.OneIf(labels[u] == label))
			}
		}
	}
	for at, runs := range kept {
		weights[at] = g.Weight(int64(at))*((floor+float32(runs)/float32(len(e)))/(1+floor)) + math.SmallestNonzeroFloat32
	}
	resolution := d.resolution
	if d.count > 0 {
		resolution /= 4 // the weights tell which parts belong together
	} else if d.plain {
		resolution /= 1.5 // the weights weaken the links between parts, which would give half as many again
	}
	return d.partition(ctx, &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: weights}, resolution, key, threads)
}

// halves gives the consensus of each of several random halves of e, which differ as repeated fits do.
func (d *divider) halves(ctx context.Context, g *graph.Graph, e ensemble) (ensemble, error) {
	return d.repeat(ctx, g, len(e)/3, func(i, threads int) ([]int32, error) {
		key := d.key(len(e) + i)
		order := list.SortedBy(list.Indices[int32](len(e)), func(run int32) uint64 { return parallel.Random(key*parallel.RandomStep + uint64(run)) })
		return d.agreeOn(ctx, g, list.Pick(e, order[:len(e)/2]), key, threads)
	})
}

// tightest is the third of the runs whose parts have the least spread of points.
// Runs that must reach a count merge in unlike ways, and a consensus of all would
// mix them. On seven graphs this gains 0.6 points of NMI.
func (d *divider) tightest(e ensemble) ensemble {
	explained := make([]float64, len(e))
	for i, labels := range e {
		centres := likeness.Centres(d.cloud.Points, labels, d.count)
		for part, size := range list.First(sizesOf(labels), d.count) {
			explained[i] += float64(size) * float64(kernel.Dot(centres.Row(part), centres.Row(part)))
		}
	}
	return list.Pick(e, list.Ranked(explained)[:len(e)/3+1])
}

// elsewhere is the label, in a translated run, of a community that has no counterpart.
const elsewhere = cover.None - 1

// translate gives each run in terms of labels: its communities become those that
// hold most of their nodes. A node that the run left alone is in none. If paired,
// only the closest of a run's communities becomes each, and the others are elsewhere.
func (e ensemble) translate(labels []int32, paired bool) ensemble {
	t, translated := &tally.ForWorkers(1, len(labels))[0], make(ensemble, len(e))
	nodes, sorted, best := list.Indices[int32](len(labels)), make([]int32, len(labels)), make([]tally.Share, 1)
	closest := make([]tally.Share, slices.Max(labels)+1)
	for i, run := range e {
		count := int(slices.Max(run)) + 1
		starts, numbers := list.GroupBy(sorted, nodes, run, count), slices.Repeat([]int32{cover.None}, count)
		clear(closest)
		for c := range int32(count) {
			if members := sorted[starts[c]:starts[c+1]]; len(members) > 1 {
				t.AddLabels(labels, members, nil)
				most := t.Drain(best)[0]
				numbers[c], closest[most.Label] = most.Label, tally.Larger(closest[most.Label], tally.Share{Label: c, Amount: most.Amount})
			}
		}
		for c, label := range numbers {
			if paired && label != cover.None && int(closest[label].Label) != c {
				numbers[c] = elsewhere
			}
		}
		translated[i] = list.Pick(numbers, run)
	}
	return translated
}

// vote moves each node to the community that most of the translated runs give it.
func (e ensemble) vote(labels []int32) {
	t, best := &tally.ForWorkers(1, len(labels))[0], make([]tally.Share, 1)
	for v, own := range labels {
		t.Add(own, 0.5) // breaks a tie
		for _, run := range e {
			if run[v] != cover.None {
				t.Add(run[v], 1)
			}
		}
		labels[v] = t.Drain(best)[0].Label
	}
}

// support is, for each node, the share of the translated runs that give it its
// label, and the mean of that over the nodes. One more run of average support
// is counted, so that a few runs do not make a node certain.
func (e ensemble) support(labels []int32) (shares []float32, mean float64) {
	shares, voters := make([]float32, len(labels)), make([]uint8, len(labels))
	var agreed, cast int
	for _, run := range e {
		for v, label := range run {
			agrees, votes := list.OneIf(label == labels[v]), list.OneIf(label != cover.None)
			shares[v], voters[v], agreed, cast = shares[v]+float32(agrees), voters[v]+uint8(votes), agreed+agrees, cast+votes
		}
	}
	mean = float64(agreed) / float64(max(cast, 1))
	for v, agrees := range shares {
		shares[v] = (agrees + float32(mean)) / float32(voters[v]+1)
	}
	return shares, mean
}

// foresight is the modularity of the links that each resampled run did not see,
// under that run's communities: 0 in a random graph, however modular its best
// division is. It also gives the standard error.
func (d *divider) foresight(g *graph.Graph, e ensemble) (modularity, deviation float64) {
	e = list.First(e, 8)
	var total, squares, chance float64
	for l := range g.All() {
		total, squares = total+float64(l.Weight), squares+float64(l.Weight)*float64(l.Weight)
	}
	var inside, unseen float64
	volumes := make([]float64, g.Nodes())
	for i, labels := range e {
		clear(volumes)
		key := d.key(i)
		for l := range g.All() {
			w := float64(l.Weight)
			volumes[labels[l.Source]] += w
			volumes[labels[l.Target]] += w
			if !parallel.Drawn(key, l.Source, l.Target, keptShare) {
				unseen += w
				inside += w * float64(list.OneIf(labels[l.Source] == labels[l.Target]))
			}
		}
		for _, volume := range volumes {
			chance += volume * volume / (4 * total * total) / float64(len(e))
		}
	}
	if unseen == 0 {
		return 0, 1
	}
	return inside/unseen - chance, math.Sqrt(chance * max(0, 1-chance) * squares / (total * min(total, unseen)))
}
