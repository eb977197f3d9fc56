package kith

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

// newTask gives m's data as its networks take it, but for addDerived.
func (m *Model) newTask(keywords *dataset.Keywords) (*learn.Task, error) {
	sparse, dense, err := m.encoder.Encode(m.contents.Data, keywords)
	return &learn.Task{
		Graph: m.contents.Data.Graph, Features: gnn.Features{Sparse: sparse, Dense: dense}, Seeds: m.teachers,
		Anchored: m.contents.Seeds == nil, Derived: dense == nil,
	}, err
}

// addDerived adds the features that m derives from words and links.
func (m *Model) addDerived(ctx context.Context, task *learn.Task, r Resources) error {
	f := &task.Features
	if m.topics != nil {
		f.Dense = matrix.Beside(f.Dense, m.topics.Of(f.Sparse))
	}
	if !m.structural {
		return nil
	}
	nodes := task.Graph.Nodes()
	var structure, spare learn.RowStore
	if r.Memory == 0 || structureBytes(nodes) <= mostStructureBytes(r.Memory) {
		structure, spare = matrix.NewDense(nodes, learn.StructureWidth), matrix.NewDense(nodes, learn.StructureWidth)
	} else {
		kept, passing := scratch.NewMatrix(r.TempDir, nodes, learn.StructureWidth), scratch.NewMatrix(r.TempDir, nodes, learn.StructureWidth)
		defer passing.Close()
		structure, spare, m.resources = kept, passing, append(m.resources, kept)
	}
	f.Dense = matrix.Beside(f.Dense, structure)
	return learn.Structure(ctx, task.Graph, &m.contents.Data.IDs, structure, spare, r.Threads)
}

// Embeddings larger than this wait in a file, since a search reads few of them.
const mostEmbeddingBytes = 32 << 20

// apply completes a model that has its recipe: communities, embeddings and index.
func (m *Model) apply(ctx context.Context, task *learn.Task, keywords *dataset.Keywords, b budget) error {
	c, leader := &m.contents, m.recipe.Networks[0]
	nodes, width := c.Data.Nodes(), leader.Config.EmbeddingWidth(leader.Classes)
	var embed func(int, *matrix.Dense) error
	var onDisk *scratch.Matrix
	if 4*nodes*width <= mostEmbeddingBytes {
		c.Embeddings = matrix.NewDense(nodes, width)
		m.embeddings, embed = c.Embeddings, c.Embeddings.WriteRows
	} else {
		onDisk = scratch.NewMatrix(b.TempDir, nodes, width)
		m.embeddings, embed, m.resources = onDisk, onDisk.WriteRows, append(m.resources, onDisk)
	}

	var assignment *learn.Assignment
	err := b.withScratch(func(options gnn.Options) (err error) {
		assignment, err = m.recipe.Apply(ctx, task, embed, options)
		return err
	})
	if err != nil {
		return err
	}
	c.Communities, c.Confidence = cover.FromLabels(assignment.Communities, m.teachers.Names), assignment.Confidence
	if onDisk != nil {
		if c.Embeddings, err = onDisk.Map(); err != nil {
			return err
		}
	}
	b.freeGarbage()
	b.Progress.Report("indexing", 0, 0)
	if c.Index, err = search.NewIndex(ctx, c.Data, keywords, b.Threads); err != nil {
		return err
	}
	return m.start()
}

// nameCommunities names the communities that no user named, by their keywords
// or else by their best-linked member. Every cover in m shares the names.
func (m *Model) nameCommunities() {
	c := &m.contents
	taken := map[string]int{}
	anchors := m.teachers.Members()
	for community, members := range c.Communities.Members() {
		if len(members) == 0 {
			members = anchors[community]
		}
		name := strings.Join(c.Engine.Keywords(members, 3), ", ")
		if name == "" {
			hub := slices.MaxFunc(members, func(a, b int32) int { return c.Data.Graph.Degree(a) - c.Data.Graph.Degree(b) })
			name = "around " + cmp.Or(c.Data.Name(hub), c.Data.IDs.At(int(hub)))
		}
		key := strings.ToLower(name) // as labels are compared when read back
		if taken[key]++; taken[key] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[key])
		}
		c.Communities.Names[community] = name
	}
}
