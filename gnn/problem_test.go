package gnn

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

// problem is a graph with planted classes, which its links and features hint at.
type problem struct {
	graph    *graph.Graph
	features Features
	seeds    *cover.Cover
	part     []int32
}

type recipe struct {
	nodes, degree, classes, parts int
	sparseCols, denseCols         int
	seedEvery                     int
	weighted                      bool
}

// make gives node v the class v % classes. The last node has no links.
func (r recipe) make() problem {
	rng := rand.New(rand.NewPCG(uint64(r.nodes), 7))
	weights := map[[2]int32]float32{}
	for range r.nodes * r.degree / 2 {
		u, v := rng.IntN(r.nodes-1), rng.IntN(r.nodes-1)
		if rng.IntN(5) > 0 {
			v += u%r.classes - v%r.classes
		}
		if u != v && v < r.nodes-1 {
			weights[[2]int32{int32(min(u, v)), int32(max(u, v))}] = 0.5 + 5*rng.Float32()
		}
	}
	p := problem{graph: graphOf(r.nodes, weights)}
	if !r.weighted {
		p.graph = p.graph.Unweighted()
	}
	if r.sparseCols > 0 {
		m := &matrix.Sparse{Cols: r.sparseCols, Offsets: []int64{0}}
		for v := range r.nodes {
			for col := range r.sparseCols {
				if rng.IntN(8) == 0 || col%r.classes == v%r.classes && rng.IntN(3) == 0 {
					m.Indices, m.Values = append(m.Indices, int32(col)), append(m.Values, rng.Float32())
				}
			}
			m.Offsets = append(m.Offsets, int64(len(m.Indices)))
		}
		p.features.Sparse = m
	}
	if r.denseCols > 0 {
		m := matrix.NewDense(r.nodes, r.denseCols)
		for i := range m.Data {
			m.Data[i] = float32(rng.NormFloat64())
			if i/r.denseCols%r.classes == i%r.denseCols {
				m.Data[i]++
			}
		}
		p.features.Dense = m
	}
	var members []cover.Membership
	for v := 0; v < r.nodes; v += r.seedEvery {
		members = append(members, cover.Membership{Node: int32(v), Community: int32(v % r.classes), Strength: 1})
	}
	members = append(members, cover.Membership{Node: 0, Community: 1, Strength: 0.5})
	p.seeds = cover.New(r.nodes, make([]string, r.classes), members)
	for range r.nodes * min(r.parts, 1) {
		p.part = append(p.part, rng.Int32N(int32(r.parts)))
	}
	return p
}

func graphOf(nodes int, weights map[[2]int32]float32) *graph.Graph {
	neighbours := make([][]int32, nodes)
	for ends := range weights {
		neighbours[ends[0]], neighbours[ends[1]] = append(neighbours[ends[0]], ends[1]), append(neighbours[ends[1]], ends[0])
	}
	g := &graph.Graph{Offsets: []int64{0}}
	for v, row := range neighbours {
		slices.Sort(row)
		for _, u := range row {
			g.Targets, g.Weights = append(g.Targets, u), append(g.Weights, weights[[2]int32{min(u, int32(v)), max(u, int32(v))}])
		}
		g.Offsets = append(g.Offsets, int64(len(g.Targets)))
	}
	return g
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p problem) trainer(t testing.TB, c Config, opts Options) *Trainer {
	t.Helper()
	data, err := Prepare(t.Context(), p.graph, p.features, p.part, opts)
	check(t, err)
	trainer, err := NewTrainer(data, p.seeds, c, opts)
	check(t, err)
	return trainer
}

// train returns the loss of the last epoch.
func train(t testing.TB, trainer *Trainer, epochs int) (loss float64) {
	t.Helper()
	for range epochs {
		var err error
		loss, err = trainer.Epoch(t.Context())
		check(t, err)
	}
	return loss
}

func (p problem) infer(t testing.TB, n Network, opts Options) (embeddings, logits *matrix.Dense) {
	t.Helper()
	embeddings, logits = &matrix.Dense{Cols: n.Config.EmbeddingWidth(n.Classes)}, &matrix.Dense{Cols: n.Classes}
	collect := func(all *matrix.Dense) func(int, *matrix.Dense) error {
		return func(lo int, rows *matrix.Dense) error {
			if lo != all.Rows || rows.Cols != all.Cols {
				return errors.New("rows out of order or of the wrong width")
			}
			all.Rows, all.Data = all.Rows+rows.Rows, append(all.Data, rows.Data...)
			return nil
		}
	}
	check(t, n.Infer(t.Context(), p.graph, p.features, Output{collect(embeddings), collect(logits)}, opts))
	if embeddings.Rows != p.graph.Nodes() || logits.Rows != p.graph.Nodes() {
		t.Fatalf("got %d embeddings and %d logits for %d nodes", embeddings.Rows, logits.Rows, p.graph.Nodes())
	}
	return embeddings, logits
}

// small is a model's default at a size for tests, with odd widths.
func small(model Model, layers int) Config {
	c := Default(model)
	c.Layers, c.Hidden, c.Heads, c.Neighbours, c.Steps = layers, 18, 3, 3, 3
	return c
}

// onDisk hides that a matrix is in memory.
type onDisk struct{ matrix.Rows }

// memoryScratch is a Scratch that fails once it would pass a limit, if it has one.
type memoryScratch struct {
	mu    sync.Mutex
	data  []byte
	limit int
}

var errFull = errors.New("no space left")

func (s *memoryScratch) WriteAt(p []byte, at int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limit > 0 && int(at)+len(p) > s.limit {
		return 0, errFull
	}
	s.data = append(s.data, make([]byte, max(0, int(at)+len(p)-len(s.data)))...)
	return copy(s.data[at:], p), nil
}

func (s *memoryScratch) ReadAt(p []byte, at int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int(at)+len(p) > len(s.data) {
		return 0, io.ErrUnexpectedEOF
	}
	return copy(p, s.data[at:]), nil
}
