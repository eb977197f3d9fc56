package kith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/phrase"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

// Model is a graph with its communities, ready to be searched. It is safe for
// concurrent use, Close included. A Model from [Fit], [Index] or
// [Model.Predict] shares its dataset, which must stay open and unchanged.
type Model struct {
	contents Contents
	encoder  *features.Encoder
	recipe   *learn.Recipe
	meaning  *textMeaning
	// teachers are what the recipe's rules spread from: the seeds, or the anchors.
	teachers *cover.Cover
	// found says that level 1 is community.Find's, and not the recipe's.
	found bool
	// embeddings is contents.Embeddings, read so that it does not become resident.
	embeddings matrix.Rows
	// phrases, if nil, are found when a community is first described.
	phrases *phrase.Table

	ids       func() *dataset.Index
	resources []io.Closer

	mu     sync.Mutex
	closed bool
	inUse  sync.WaitGroup
}

// Contents is what a Model holds. It is read-only, and may lie in a mapped file.
type Contents struct {
	Data      *dataset.Dataset
	Index     *search.Index
	Engine    *search.Engine
	Describer *community.Describer // names any of Data's nodes as a community

	// The rest is nil in a Model from Index.
	Tree        *community.Tree // the nested communities; the next two are its level 1
	Communities *cover.Cover    // at most one for each node
	Confidence  []float32       // the chance that a node's community is right; 0 if it has none
	Seeds       *cover.Cover    // nil if there were none; it has the Names of Communities
	Memberships *cover.Cover    // nil unless seeds have several labels; then each node's likely communities, with their chances
	Embeddings  *matrix.Dense
	Summary     *Summary
}

var (
	// ErrClosed is what every method of a closed Model returns.
	ErrClosed = errors.New("the model is closed")
	// ErrUntrained says that a Model came from Index, and the call needs one from Fit.
	ErrUntrained = errors.New("the model has not been fitted")
)

// Index makes a Model without training, for the search methods that need no
// embeddings: [search.Groups] and [search.Core].
func Index(ctx context.Context, data *dataset.Dataset, threads int) (*Model, error) {
	index, err := search.NewIndex(ctx, data, nil, threads)
	if err != nil {
		return nil, err
	}
	m := &Model{contents: Contents{Data: data, Index: index}}
	return m, m.start()
}

// start makes a model searchable once its contents are in place.
func (m *Model) start() (err error) {
	c := &m.contents
	m.ids = sync.OnceValue(func() *dataset.Index { return dataset.NewIndex(c.Data.IDs) })
	c.Describer = community.NewDescriber(c.Data, m.phrases)
	corpus := search.Corpus{Describer: c.Describer, Data: c.Data, Index: c.Index, Embeddings: c.Embeddings, Tree: c.Tree}
	if corpus.Meaning = m.meaning.forSearch(); m.recipe != nil {
		corpus.LastLayer = m.lastLayer
	}
	c.Engine, err = search.NewEngine(corpus)
	return err
}

// View calls read with the model's contents, which stay valid until it returns.
func (m *Model) View(read func(*Contents) error) error {
	m.mu.Lock()
	if m.closed {
		m.mu.Unlock()
		return ErrClosed
	}
	m.inUse.Add(1)
	m.mu.Unlock()
	defer m.inUse.Done()
	return read(&m.contents)
}

// Close waits for the calls in flight, and releases the model's files.
func (m *Model) Close() error {
	m.mu.Lock()
	resources := m.resources
	m.closed, m.resources = true, nil
	m.mu.Unlock()
	m.inUse.Wait()
	var err error
	for _, resource := range resources {
		err = errors.Join(err, resource.Close())
	}
	return err
}

// Summary says how the model was fitted, and is nil for one from [Index].
func (m *Model) Summary() *Summary { return m.contents.Summary }

// Community gives the community of the node with the given id, and the chance
// that it is right. The name is "" for a node that nothing is known about.
func (m *Model) Community(id string) (name string, confidence float32, err error) {
	err = m.View(func(c *Contents) error {
		v, found := m.ids().Find(id)
		switch {
		case c.Communities == nil:
			return ErrUntrained
		case !found:
			return fmt.Errorf("there is no node %q", id)
		case c.Communities.Has(v):
			name, confidence = c.Communities.Names[c.Communities.Of(v)[0]], c.Confidence[v]
		}
		return nil
	})
	return name, confidence, err
}
