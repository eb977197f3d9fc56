package kith

import (
	"fmt"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/features"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/internal/phrase"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/search"
)

// This file is the layout of a saved model, as docs/model-file.md describes it.
// Every release must open what earlier ones wrote: see upgrade.go.

// description is the part of a model that is stored as JSON.
type description struct {
	Summary  Summary                `json:"summary"`
	Columns  []columnDescription    `json:"columns"`
	TextIDs  bool                   `json:"text_ids,omitempty"`
	Withheld []columnDescription    `json:"ignored_columns,omitempty"` // which have no tensors
	Papers   []columnDescription    `json:"paper_columns,omitempty"`
	Links    []columnDescription    `json:"link_columns,omitempty"`
	Networks []networkDescription   `json:"networks"`
	Rules    map[learn.Rule]float64 `json:"rules"`
	Several  []float64              `json:"several,omitempty"`
	Wary     bool                   `json:"wary,omitempty"`
	Inputs   []features.Stored      `json:"inputs"`
	Seeded   bool                   `json:"seeded"`
	Tree     *treeDescription       `json:"tree,omitempty"`
}

type columnDescription struct {
	Name   string       `json:"name"`
	Role   dataset.Role `json:"role"`
	Shown  bool         `json:"shown,omitempty"`
	Reason string       `json:"reason,omitempty"`
}

func describeColumns(columns []dataset.Column) (described []columnDescription) {
	for _, c := range columns {
		described = append(described, columnDescription{c.Name, c.Role, c.Shown, c.Reason})
	}
	return described
}

func emptyColumns(described []columnDescription) (columns []dataset.Column) {
	for _, c := range described {
		columns = append(columns, dataset.Column{Name: c.Name, Role: c.Role, Shown: c.Shown, Reason: c.Reason})
	}
	return columns
}

type networkDescription struct {
	Config  gnn.Config `json:"config"`
	View    learn.View `json:"view,omitempty"`
	Classes int        `json:"classes"`
	Say     float64    `json:"say"`
}

func (m *Model) describe() (*description, error) {
	inputs, err := m.encoder.Describe()
	d := &description{
		Summary: *m.contents.Summary, Rules: m.recipe.Rules, Several: m.recipe.Several, Wary: m.recipe.Wary,
		Inputs: inputs, Seeded: m.contents.Seeds != nil, Tree: m.describeLevels(),
	}
	d.TextIDs = m.contents.Data.TextIDs
	d.Columns, d.Withheld = describeColumns(m.contents.Data.Columns), describeColumns(m.contents.Data.Withheld)
	if papers := m.contents.Data.Papers; papers != nil {
		d.Papers = describeColumns(papers.Columns)
	}
	if details := m.contents.Data.LinkDetails; details != nil {
		d.Links = describeColumns(details.Columns)
	}
	for _, n := range m.recipe.Networks {
		d.Networks = append(d.Networks, networkDescription{n.Config, n.View, n.Classes, n.Say})
	}
	return d, err
}

// adopt readies an empty model for the tensors that d announces.
func (m *Model) adopt(d *description) (err error) {
	m.contents = Contents{Data: &dataset.Dataset{Graph: &graph.Graph{}, TextIDs: d.TextIDs}, Summary: &d.Summary}
	m.contents.Index, m.recipe = &search.Index{}, &learn.Recipe{Rules: d.Rules, Several: d.Several, Wary: d.Wary}
	m.contents.Data.Columns, m.contents.Data.Withheld = emptyColumns(d.Columns), emptyColumns(d.Withheld)
	for _, n := range d.Networks {
		m.recipe.Networks = append(m.recipe.Networks, learn.Network{Network: gnn.Network{Config: n.Config, Classes: n.Classes}, View: n.View, Say: n.Say})
	}
	m.encoder, err = features.Restore(d.Inputs)
	return err
}

func (m *Model) bindAll(b *modelfile.Binder, d *description) {
	c := &m.contents
	bindData(b, c.Data)
	bindLinks(b, c.Data, d.Links)
	bindPapers(b, c.Data, d.Papers)
	c.Index.Bind(b, c.Data)
	if b.Present("phrases.ends", m.phrases != nil) {
		if b.Reading() {
			m.phrases = &phrase.Table{}
		}
		m.phrases.Bind(b)
	}
	m.bindLearning(b, d)
	m.bindMeaning(b)
	modelfile.BindCover(b, "communities", &c.Communities)
	modelfile.Bind(b, "confidence", &c.Confidence)
	m.bindTree(b, d.Tree)
	if d.Several != nil {
		modelfile.BindCover(b, "memberships", &c.Memberships)
	}
	modelfile.BindMatrix(b, "embeddings", &m.embeddings)
	modelfile.BindCover(b, "seeds", &m.teachers)
	if b.Reading() {
		c.Embeddings, _ = m.embeddings.(*matrix.Dense)
		if d.Seeded {
			c.Seeds = m.teachers
		}
	}
}

func (m *Model) bindLearning(b *modelfile.Binder, _ *description) {
	m.encoder.Bind(b)
	for i := range m.recipe.Networks {
		modelfile.Bind(b, fmt.Sprintf("networks.%d.weights", i), &m.recipe.Networks[i].Weights)
	}
}

func bindData(b *modelfile.Binder, data *dataset.Dataset) {
	modelfile.BindStrings(b, "ids", &data.IDs)
	modelfile.BindGraph(b, "graph", data.Graph)
	bindColumns(b, "columns", data.Columns)
	if b.Present("features.offsets", data.Sparse != nil) {
		if b.Reading() {
			data.Sparse = &matrix.Sparse{}
		}
		modelfile.BindStrings(b, "features.names", &data.SparseNames)
		modelfile.BindSparse(b, "features", data.Sparse, data.SparseNames.Len())
	}
	if b.Present("vectors", data.Dense != nil) {
		modelfile.BindMatrix(b, "vectors", &data.Dense)
	}
	if b.Present("labels.offsets", data.Labels != nil) {
		modelfile.BindCover(b, "labels", &data.Labels)
	}
}

func bindColumns(b *modelfile.Binder, name string, columns []dataset.Column) {
	for i := range columns {
		modelfile.BindStrings(b, fmt.Sprintf("%s.%d", name, i), &columns[i].Cells)
		modelfile.BindOptional(b, fmt.Sprintf("%s.%d.numbers", name, i), &columns[i].Numbers)
	}
}

func bindLinks(b *modelfile.Binder, data *dataset.Dataset, columns []columnDescription) {
	if b.Present("arcs.offsets", data.Arcs != nil) {
		if b.Reading() {
			data.Arcs = &graph.Arcs{}
		}
		modelfile.Bind(b, "arcs.offsets", &data.Arcs.Offsets)
		modelfile.Bind(b, "arcs.sources", &data.Arcs.Sources)
		modelfile.BindOptional(b, "arcs.weights", &data.Arcs.Weights)
	}
	if b.Present("links.sources", data.LinkDetails != nil) {
		if b.Reading() {
			data.LinkDetails = &dataset.LinkDetails{Columns: emptyColumns(columns)}
		}
		modelfile.Bind(b, "links.sources", &data.LinkDetails.Sources)
		modelfile.Bind(b, "links.targets", &data.LinkDetails.Targets)
		bindColumns(b, "links.columns", data.LinkDetails.Columns)
	}
}

func bindPapers(b *modelfile.Binder, data *dataset.Dataset, columns []columnDescription) {
	if !b.Present("papers.offsets", data.Papers != nil) {
		return
	}
	if b.Reading() {
		data.Papers = &dataset.Papers{Columns: emptyColumns(columns)}
	}
	modelfile.Bind(b, "papers.offsets", &data.Papers.Offsets)
	modelfile.Bind(b, "papers.nodes", &data.Papers.Nodes)
	modelfile.BindOptional(b, "papers.years", &data.Papers.Years)
	bindColumns(b, "papers.columns", data.Papers.Columns)
}
