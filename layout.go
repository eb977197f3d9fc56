package kith

import (
	"fmt"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/modelfile"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

// This file is the layout of a saved model, as docs/model-file.md describes it.
// Every release must open what earlier ones wrote: see testdata/version1.kith.

// description is the part of a model that is stored as JSON.
type description struct {
	Summary    Summary                `json:"summary"`
	Columns    []columnDescription    `json:"columns"`
	Networks   []networkDescription   `json:"networks"`
	Rules      map[learn.Rule]float64 `json:"rules"`
	Plain      bool                   `json:"plain_scaling"`
	Structural bool                   `json:"structural"`
	Seeded     bool                   `json:"seeded"`
}

type columnDescription struct {
	Name   string       `json:"name"`
	Role   dataset.Role `json:"role"`
	Shown  bool         `json:"shown,omitempty"`
	Reason string       `json:"reason,omitempty"`
}

type networkDescription struct {
	Config  gnn.Config `json:"config"`
	Classes int        `json:"classes"`
	Say     float64    `json:"say"`
}

func (m *Model) describe() *description {
	d := &description{
		Summary: *m.contents.Summary, Rules: m.recipe.Rules,
		Plain: m.encoder.Plain, Structural: m.structural, Seeded: m.contents.Seeds != nil,
	}
	for _, c := range m.contents.Data.Columns {
		d.Columns = append(d.Columns, columnDescription{c.Name, c.Role, c.Shown, c.Reason})
	}
	for _, n := range m.recipe.Networks {
		d.Networks = append(d.Networks, networkDescription{n.Config, n.Classes, n.Say})
	}
	return d
}

// adopt readies an empty model for the tensors that d announces.
func (m *Model) adopt(d *description) {
	m.contents = Contents{Data: &dataset.Dataset{Graph: &graph.Graph{}}, Summary: &d.Summary}
	m.contents.Index, m.encoder, m.recipe = &search.Index{}, &features.Encoder{Plain: d.Plain}, &learn.Recipe{Rules: d.Rules}
	m.structural = d.Structural
	for _, c := range d.Columns {
		m.contents.Data.Columns = append(m.contents.Data.Columns, dataset.Column{Name: c.Name, Role: c.Role, Shown: c.Shown, Reason: c.Reason})
	}
	for _, n := range d.Networks {
		m.recipe.Networks = append(m.recipe.Networks, learn.Network{Network: gnn.Network{Config: n.Config, Classes: n.Classes}, Say: n.Say})
	}
}

func (m *Model) bindAll(b *modelfile.Binder, d *description) {
	c := &m.contents
	bindData(b, c.Data)
	bindIndex(b, c.Index, c.Data)
	m.bindLearning(b, d)
	bindCover(b, "communities", &c.Communities)
	modelfile.Bind(b, "confidence", &c.Confidence)
	modelfile.BindMatrix(b, "embeddings", &m.embeddings)
	bindCover(b, "seeds", &m.teachers)
	if b.Reading() {
		c.Embeddings, _ = m.embeddings.(*matrix.Dense)
		if d.Seeded {
			c.Seeds = m.teachers
		}
	}
}

func (m *Model) bindLearning(b *modelfile.Binder, _ *description) {
	e := m.encoder
	for name, v := range map[string]*features.Vocabulary{"encoder.terms": &e.Terms, "encoder.features": &e.Features} {
		bindStrings(b, name, &v.Names)
		modelfile.Bind(b, name+".scales", &v.Scales)
	}
	bindStrings(b, "encoder.numbers", &e.NumberNames)
	for name, s := range map[string]*features.Scaling{"encoder.numbers": &e.Numbers, "encoder.vectors": &e.Vectors} {
		modelfile.Bind(b, name+".means", &s.Means)
		modelfile.Bind(b, name+".scales", &s.Scales)
	}
	if b.Present("topics.directions", m.topics != nil) {
		if b.Reading() {
			m.topics = &learn.Topics{}
		}
		modelfile.Bind(b, "topics.directions", &m.topics.Directions)
		modelfile.Bind(b, "topics.mean", &m.topics.Mean)
	}
	for i := range m.recipe.Networks {
		modelfile.Bind(b, fmt.Sprintf("networks.%d.weights", i), &m.recipe.Networks[i].Weights)
	}
}

func bindData(b *modelfile.Binder, data *dataset.Dataset) {
	bindStrings(b, "ids", &data.IDs)
	bindGraph(b, data.Graph)
	for i := range data.Columns {
		bindStrings(b, fmt.Sprintf("columns.%d", i), &data.Columns[i].Cells)
		modelfile.BindOptional(b, fmt.Sprintf("columns.%d.numbers", i), &data.Columns[i].Numbers)
	}
	if b.Present("features.offsets", data.Sparse != nil) {
		if b.Reading() {
			data.Sparse = &matrix.Sparse{}
		}
		bindStrings(b, "features.names", &data.SparseNames)
		bindSparse(b, "features", data.Sparse, data.SparseNames.Len())
	}
	if b.Present("vectors", data.Dense != nil) {
		modelfile.BindMatrix(b, "vectors", &data.Dense)
	}
	if b.Present("labels.offsets", data.Labels != nil) {
		bindCover(b, "labels", &data.Labels)
	}
}

func bindGraph(b *modelfile.Binder, g *graph.Graph) {
	modelfile.Bind(b, "graph.offsets", &g.Offsets)
	modelfile.Bind(b, "graph.targets", &g.Targets)
	modelfile.BindOptional(b, "graph.weights", &g.Weights)
}

func bindIndex(b *modelfile.Binder, x *search.Index, data *dataset.Dataset) {
	bindStrings(b, "index.terms", &x.Terms)
	bindStrings(b, "index.words", &x.Words)
	bindStrings(b, "index.spellings", &x.Spellings)
	modelfile.Bind(b, "index.spellings.terms", &x.SpellingTerms)
	bindSparse(b, "index.node_terms", &x.NodeTerms, x.Terms.Len())
	bindSparse(b, "index.term_nodes", &x.TermNodes, data.Nodes())
	bindSparse(b, "index.feature_nodes", &x.FeatureNodes, data.Nodes())
	bindSparse(b, "index.term_features", &x.TermFeatures, x.FeatureNodes.Rows())
	modelfile.Bind(b, "index.pagerank", &x.PageRank)
	modelfile.Bind(b, "index.inflow", &x.Inflow)
	if b.Present("index.leaders.offsets", len(x.Leaders.Nodes) > 0) {
		modelfile.Bind(b, "index.leaders", &x.Leaders.Nodes)
		modelfile.Bind(b, "index.leaders.offsets", &x.Leaders.Links.Offsets)
		modelfile.Bind(b, "index.leaders.targets", &x.Leaders.Links.Targets)
	}
}

func bindStrings(b *modelfile.Binder, name string, s *dataset.Strings) {
	modelfile.Bind(b, name+".ends", &s.Ends)
	modelfile.Bind(b, name+".bytes", &s.Bytes)
}

func bindSparse(b *modelfile.Binder, name string, m *matrix.Sparse, cols int) {
	if b.Reading() {
		m.Cols = cols
	}
	modelfile.Bind(b, name+".offsets", &m.Offsets)
	modelfile.Bind(b, name+".indices", &m.Indices)
	modelfile.Bind(b, name+".values", &m.Values)
}

// bindCover leaves a cover without names if they are damaged, which validate reports.
func bindCover(b *modelfile.Binder, name string, c **cover.Cover) {
	if b.Reading() {
		*c = &cover.Cover{}
	}
	names := dataset.NewStrings((*c).Names...)
	bindStrings(b, name+".names", &names)
	modelfile.Bind(b, name+".offsets", &(*c).Offsets)
	modelfile.Bind(b, name+".indices", &(*c).Communities)
	modelfile.BindOptional(b, name+".strengths", &(*c).Strengths)
	if b.Reading() && names.Valid() {
		for i := range names.Len() {
			(*c).Names = append((*c).Names, names.At(i))
		}
	}
}
