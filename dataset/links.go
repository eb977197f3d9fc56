package dataset

import (
	"cmp"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
)

// AddLink links two nodes, which need not have been added. If no link is given
// a weight, all weigh 1, however often they are repeated, unless CountRepeats is set.
func (b *Builder) AddLink(source, target string) { b.queue(source, target, 0) }

// AddWeightedLink is AddLink with a positive weight. Weights of repeats add up.
func (b *Builder) AddWeightedLink(source, target string, weight float32) {
	if b.checkWeight(weight) {
		b.queue(source, target, weight)
	}
}

// Connect is AddWeightedLink for results of AddNode, or AddLink if weight is 0.
func (b *Builder) Connect(u, v int32, weight float32) {
	if b.wait(); weight == 0 || b.checkWeight(weight) {
		b.connect(u, v, weight)
	}
}

// SetMutual says whether the links to come run both ways, if the graph is Directed.
func (b *Builder) SetMutual(mutual bool) {
	if mutual != b.mutual {
		b.flush()
		b.mutual = mutual
		b.links.SetMutual(mutual)
	}
}

// SharesEnds reports whether, under WatchEnds, a node has been both a source and a target.
func (b *Builder) SharesEnds() bool {
	b.flush()
	return slices.Contains(b.ends, 1|2)
}

func (b *Builder) connect(u, v int32, weight float32) {
	if b.WatchEnds && !b.room.full {
		b.ends = append(b.ends, make([]uint8, max(int(max(u, v))+1-len(b.ends), 0))...)
		b.ends[u] |= 1
		b.ends[v] |= 2
	}
	if b.room.links++; b.room.links%checkEvery == 0 {
		b.checkRoom()
	}
	switch b.room.weighted = b.room.weighted || weight != 0; {
	case b.room.full:
	case weight == 0:
		b.links.Add(u, v)
	default:
		b.links.AddWeighted(u, v, weight)
	}
}

func (b *Builder) checkWeight(weight float32) bool {
	if weight > 0 && weight <= math.MaxFloat32 {
		return true
	}
	b.err = cmp.Or(b.err, fmt.Errorf("link weight %v is not a positive number", weight))
	return false
}

// linkQueue holds links until there are enough to number their ids in batches.
// That takes longer than parsing them, so a full queue gets its own goroutine.
type linkQueue struct {
	ends    Strings
	weights []float32
	_       [64]byte // keeps the two queues off one cache line
}

const queueLinks = 1 << 14

func (b *Builder) queue(source, target string, weight float32) {
	if b.MergeIDs {
		b.connect(b.number(source), b.number(target), weight)
		return
	}
	if b.filling == nil {
		b.filling, b.spare = &linkQueue{}, &linkQueue{}
	}
	q := b.filling
	q.ends.Append(source)
	q.ends.Append(target)
	if q.weights = append(q.weights, weight); len(q.weights) < queueLinks {
		return
	}
	b.wait()
	done := make(chan struct{})
	b.filling, b.spare, b.busy = b.spare, q, done
	go func() {
		defer close(done)
		b.drain(q)
	}()
}

// wait returns once no other goroutine is using b.ids and b.links.
func (b *Builder) wait() {
	if b.busy != nil {
		<-b.busy
		b.busy = nil
	}
}

// flush numbers every id that has been queued.
func (b *Builder) flush() {
	if b.wait(); b.filling != nil && len(b.filling.weights) > 0 {
		b.drain(b.filling)
	}
}

// drain empties q. Past MaxNodes, which Build refuses, it adds no more.
func (b *Builder) drain(q *linkQueue) {
	var numbers [batchSize]int32
	for first := 0; first < q.ends.Len() && b.ids.Len() <= MaxNodes; first += batchSize {
		ends := numbers[:min(batchSize, q.ends.Len()-first)]
		if b.room.full {
			for i := range ends {
				b.room.count(q.ends.View(first + i))
			}
		} else {
			b.ids.addBatch(&q.ends, first, ends)
		}
		for i := 0; i < len(ends); i += 2 {
			b.connect(ends[i], ends[i+1], q.weights[(first+i)/2])
		}
	}
	q.ends, q.weights = Strings{q.ends.Ends[:0], q.ends.Bytes[:0]}, q.weights[:0]
}

// buildGraph is the last step, and the one that takes most memory.
func (b *Builder) buildGraph(d *Dataset, threads int) error {
	links, large := b.links, !b.space.Keeps(8*int64(b.room.links))
	file, _ := links.Scratch.(*scratch.File)
	directed, countRepeats := b.Directed, b.CountRepeats
	weighted := b.linkSize() // as repeats would make it
	weighted.Weighted, weighted.Directed = true, directed
	links.CountRepeats = countRepeats && b.fits(weighted)
	if *b = (Builder{}); large {
		debug.FreeOSMemory()
	}
	if directed {
		d.Graph, d.Arcs, d.Report.Cleanup = links.BuildDirected(d.Nodes(), threads)
		dropOnes(&d.Arcs.Weights)
	} else {
		d.Graph, d.Report.Cleanup = links.Build(d.Nodes(), threads)
	}
	g, cleanup := d.Graph, d.Report.Cleanup
	dropOnes(&g.Weights)
	if countRepeats && !links.CountRepeats && cleanup.Repeats > 0 && cleanup.Repeats != g.Links() {
		return weighted.refusal(d.space.Limit())
	}
	if !large {
		return links.Err()
	}
	defer file.Close()
	return cmp.Or(links.Err(), shrink(&g.Targets, file), shrink(&g.Weights, file))
}

// dropOnes drops weights that are all 1: Gephi, for one, gives every link a weight.
func dropOnes(weights *[]float32) {
	if !slices.ContainsFunc(*weights, func(w float32) bool { return w != 1 }) {
		*weights = nil
	}
}

// shrink gives back the room that repeats took, which is half where a file has
// each link both ways. It goes by way of a file, so as never to hold both copies.
func shrink[T int32 | float32](values *[]T, file *scratch.File) error {
	n := len(*values)
	if 8*n >= 7*cap(*values) {
		return nil
	}
	if _, err := file.WriteAt(mapped.As[byte](*values), 0); err != nil {
		return err
	}
	*values = nil
	debug.FreeOSMemory()
	*values = make([]T, n)
	_, err := file.ReadAt(mapped.As[byte](*values), 0)
	return err
}
