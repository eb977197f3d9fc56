package graph

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
)

// Builder collects links in any order. The zero value is ready to use.
type Builder struct {
	// Scratch, if set, takes the links that come after the first Memory bytes
	// of them, so that Build holds little more than the graph. See [Builder.Err].
	Scratch interface {
		io.ReaderAt
		io.WriterAt
	}
	Memory int64

	// CountRepeats makes a link that is given n times without a weight weigh n.
	// A list that has every link once each way has no repeats to count.
	CountRepeats bool

	full     []block // kept apart, so that growing never copies them
	last     block
	numbers  []int32 // from Renumber
	weighted bool
	directed bool
	loops    int
	balance  uint64 // the sum of the tilts of the links without a weight
	turns    []int  // the counts of ends at which SetMutual changed its setting
	err      error
}

// block is a run of links.
type block struct {
	ends    []int32   // nil if the block is in scratch
	weights []float32 // nil if none of these links was given one; empty if they are in scratch
}

// A block takes blockBytes in scratch, with or without weights.
const (
	blockEnds  = 1 << 18
	blockBytes = 6 * blockEnds
)

// Cleanup counts what Build left out.
type Cleanup struct {
	Loops   int // links from a node to itself, dropped
	Repeats int // links given again, in either direction, merged into the first
}

// Add links u and v. If no link is given a weight, all weigh 1, however often
// they are repeated, unless CountRepeats is set.
func (b *Builder) Add(u, v int32) {
	switch {
	case b.last.weights != nil:
		b.AddWeighted(u, v, 1)
	case u == v:
		b.loops++
	default:
		b.makeRoom()
		b.last.ends = append(b.last.ends, u, v)
		b.balance += tilt(u, v)
	}
}

func (b *Builder) makeRoom() {
	if len(b.last.ends) < blockEnds {
		return
	}
	at := int64(len(b.full)) * blockBytes
	if b.Scratch == nil || at < b.Memory {
		b.full = append(b.full, b.last)
		b.last = block{ends: make([]int32, 0, blockEnds)}
		return
	}
	_, endsErr := b.Scratch.WriteAt(mapped.As[byte](b.last.ends), at)
	_, err := b.Scratch.WriteAt(mapped.As[byte](b.last.weights), at+4*blockEnds)
	b.err = cmp.Or(b.err, endsErr, err)
	b.full = append(b.full, block{weights: slices.Clone(b.last.weights[:0])})
	b.last = block{ends: b.last.ends[:0], weights: b.last.weights[:0]}
}

// AddWeighted links u and v with a positive weight. Weights of repeats add up.
func (b *Builder) AddWeighted(u, v int32, weight float32) {
	if u == v {
		b.loops++
		return
	}
	b.makeRoom()
	if b.last.weights == nil {
		b.weighted, b.last.weights = true, make([]float32, len(b.last.ends)/2, cap(b.last.ends)/2+1)
		for i := range b.last.weights {
			b.last.weights[i] = 1
		}
	}
	b.last.ends = append(b.last.ends, u, v)
	b.last.weights = append(b.last.weights, weight)
}

// Renumber has Build replace each node v with numbers[v]. Numbers must have
// each node once. Call it after the last link.
func (b *Builder) Renumber(numbers []int32) { b.numbers = numbers }

// Build makes the graph on the given number of nodes, which must exceed every
// node added, and empties the builder.
func (b *Builder) Build(nodes, threads int) (*Graph, Cleanup) {
	g := b.scatter(nodes, threads)
	return g, b.finish(g, threads)
}

func (b *Builder) finish(g *Graph, threads int) Cleanup {
	given, loops := g.Links(), b.loops
	count, mirrored := b.CountRepeats, b.balance == 0
	*b = Builder{err: b.err, CountRepeats: count}
	g.mergeRepeats(count, mirrored, threads)
	return Cleanup{Loops: loops, Repeats: given - g.Links()}
}

// Err is the first failure of Scratch, after which Build gives a graph without links.
func (b *Builder) Err() error { return b.err }

// load gives a block, from scratch into the buffer if that is where it is.
func (b *Builder) load(i int, buffer *block) (block, error) {
	if i == len(b.full) {
		return b.last, nil
	} else if b.full[i].ends != nil {
		return b.full[i], nil
	}
	buffer.ends = list.Resize(buffer.ends, blockEnds)
	_, err := b.Scratch.ReadAt(mapped.As[byte](buffer.ends), int64(i)*blockBytes)
	if err != nil || b.full[i].weights == nil {
		return block{ends: buffer.ends}, err
	}
	buffer.weights = list.Resize(buffer.weights, blockEnds/2)
	_, err = b.Scratch.ReadAt(mapped.As[byte](buffer.weights), int64(i)*blockBytes+4*blockEnds)
	return *buffer, err
}

// eachBlock gives each worker its share of the blocks, in order, with the position of their first end.
func (b *Builder) eachBlock(threads, share int, visit func(worker, first int, links block)) {
	if b.err != nil {
		return
	}
	b.err = parallel.Try(context.Background(), threads, len(b.full)+1, share, func(_, lo, hi int) error {
		var buffer block
		for i := lo; i < hi; i++ {
			links, err := b.load(i, &buffer)
			if err != nil {
				return err
			}
			visit(lo/share, i*blockEnds, links)
		}
		return nil
	})
}

// scatter files each link under both its ends, unsorted. Each worker takes a
// share of the blocks and has its own place in every node's row.
func (b *Builder) scatter(nodes, threads int) *Graph {
	blocks, ends := len(b.full)+1, len(b.full)*blockEnds+len(b.last.ends)
	// A worker's counters take 8 bytes a node; together they stay under 1 an end.
	workers := max(1, min(parallel.Workers(threads), blocks, ends/(8*nodes+1)+1))
	share := parallel.Blocks(blocks, workers)
	next := make([][]int64, parallel.Blocks(blocks, share))
	for worker := range next {
		next[worker] = make([]int64, nodes+1)
	}
	b.eachBlock(threads, share, func(worker, _ int, links block) {
		counts := next[worker][1:]
		for _, v := range links.ends {
			counts[v]++
		}
	})
	if b.numbers != nil { // the counts, which is far less work than each end
		spare := make([]int64, nodes+1)
		for worker, counts := range next {
			for v, number := range b.numbers {
				spare[number+1] = counts[v+1]
			}
			next[worker], spare = spare, counts
		}
	}
	var at int64
	for v := range nodes {
		for _, counts := range next {
			at, counts[v+1] = at+counts[v+1], at
		}
	}
	// The last worker ends each row, so its places finish as the offsets.
	g := &Graph{Offsets: next[len(next)-1], Targets: make([]int32, ends)}
	if b.weighted {
		g.Weights = make([]float32, ends)
	}
	b.eachBlock(threads, share, func(worker, first int, links block) { b.scatterBlock(g, links, first, next[worker][1:]) })
	if b.err != nil {
		return &Graph{Offsets: make([]int64, nodes+1)}
	}
	return g
}

// scatterBlock takes places for a batch of ends before it writes any, since a write
// whose address is still being fetched holds up the reads behind it.
func (b *Builder) scatterBlock(g *Graph, links block, first int, next []int64) {
	numbers := b.numbers
	var (
		batch  [512]int32
		places [len(batch)]int64
	)
	for start := 0; start < len(links.ends); start += len(batch) {
		ends := batch[:copy(batch[:], links.ends[start:])]
		for i := 0; numbers != nil && i < len(ends); i++ {
			ends[i] = numbers[ends[i]]
		}
		for i, v := range ends {
			places[i] = next[v]
			next[v]++
		}
		if b.directed {
			b.markOutgoing(ends, first+start)
		}
		for i := range ends {
			g.Targets[places[i]] = ends[i^1]
		}
		for i := 0; g.Weights != nil && i < len(ends); i++ {
			if g.Weights[places[i]] = 1; links.weights != nil {
				g.Weights[places[i]] = links.weights[(start+i)/2]
			}
		}
	}
}
