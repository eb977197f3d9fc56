package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/parallel"
)

// Read makes a dataset from a graph file, from [Stdin], or from a folder with
// files named edges, nodes, features, labels, train, val and test. A matrix of
// features stays in its file until the dataset is closed.
func Read(ctx context.Context, path string, o Options) (*dataset.Dataset, error) {
	files, err := locate(path, o)
	if err != nil {
		return nil, err
	}
	o.Progress.Report("reading", 0, 0)
	r := &reader{ctx: ctx, Options: &o, main: files.graph, b: &dataset.Builder{MergeIDs: o.MergeIDs, Decimal: o.Decimal}}
	err = r.readAll(files)
	vectors := dataset.Dataset{Dense: r.b.Vectors}
	var d *dataset.Dataset
	if err == nil {
		d, err = r.build()
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		vectors.Close()
		return nil, err
	}
	d.Report.Files = files.all()
	d.Report.Notes = slices.Concat(r.notes, d.Report.Notes)
	return d, nil
}

// build returns as soon as the context is done, and leaves the builder to finish alone.
func (r *reader) build() (*dataset.Dataset, error) {
	r.Progress.Report("building the graph", 0, 0)
	var d *dataset.Dataset
	built := make(chan error, 1)
	go func() {
		var err error
		d, err = r.b.Build(r.Threads)
		built <- err
	}()
	select {
	case err := <-built:
		return d, err
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
}

// Inputs lists the files that [Read] would read, without reading them.
func Inputs(path string, o Options) ([]string, error) {
	files, err := locate(path, o)
	return files.all(), err
}

// reader is what the reading of one file needs. Files that are read side by
// side each get a copy, and fill different parts of the builder.
type reader struct {
	*Options
	ctx    context.Context
	b      *dataset.Builder
	main   string // the file whose reading is the progress
	notes  []string
	sheets []string // of the last workbook, if it had several
}

func (r *reader) notef(format string, args ...any) {
	r.notes = append(r.notes, english.Sprintf(format, args...))
}

func (r *reader) readAll(files sources) error {
	var nodes, attributes *nodeTable
	var byRow *sparseEntries
	var jobs []func(*reader) error
	add := func(path string, job func(*reader) error) {
		if path != "" {
			jobs = append(jobs, job)
		}
	}
	readGraph := func(r *reader) error {
		err := r.readGraph(files)
		if err == nil && files.nodes == "" && files.graph != Stdin && r.Members == "" && findSheet(r.sheets, nodeRows.sheets) >= 0 {
			nodes, err = r.readNodeTable(files.graph)
		}
		return err
	}
	if bundles[files.format] == nil {
		add(files.graph, readGraph)
	} else if err := readGraph(r); err != nil { // it may fill any part of the builder
		return err
	}
	if files.features != "" || files.vectors != "" {
		r.b.Features, r.b.Vectors = dataset.Features{}, nil
	}
	if r.LinksOnly && files.nodes != "" && r.Label == "" {
		files.features, files.vectors = "", ""
	}
	add(files.features, func(r *reader) (err error) { attributes, err = r.readFeatures(files.features); return err })
	add(files.nodes, func(r *reader) (err error) { nodes, err = r.readNodeTable(files.nodes); return err })
	add(files.vectors, func(r *reader) (err error) { byRow, err = r.readFeatureMatrix(files.vectors); return err })
	for i, into := range []*dataset.Members{&r.b.Labels, &r.b.Train, &r.b.Val, &r.b.Test} {
		add(files.members[i], func(r *reader) error { return r.readLabels(files.members[i], into) })
	}
	if err := r.sideBySide(jobs); err != nil {
		return err
	}
	if r.Seeds == None {
		r.b.Train = dataset.Members{}
	}
	if err := r.addNodes(files, nodes, attributes, byRow); err != nil {
		return err
	}
	if r.b.Nodes() == 0 {
		return fmt.Errorf("%s has no nodes or links", text.Name(files.graph))
	}
	r.setRoles()
	if r.LinksOnly && r.b.Vectors != nil {
		err := (&dataset.Dataset{Dense: r.b.Vectors}).Close()
		r.b.Vectors = nil
		return err
	}
	return nil
}

// sideBySide runs jobs at once. Their notes, and the error, come in the jobs' order.
func (r *reader) sideBySide(jobs []func(*reader) error) error {
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	readers, errs := make([]reader, len(jobs)), make([]error, len(jobs))
	parallel.For(r.Threads, len(jobs), 1, func(_, i, _ int) {
		readers[i] = reader{Options: r.Options, ctx: ctx, b: r.b, main: r.main}
		if errs[i] = jobs[i](&readers[i]); errs[i] != nil && i == 0 {
			stop() // no other error could take its place
		}
	})
	for i := range readers {
		r.notes = append(r.notes, readers[i].notes...)
	}
	return cmp.Or(errs...)
}

func (r *reader) addNodes(files sources, nodes, attributes *nodeTable, byRow *sparseEntries) error {
	if nodes != nil {
		if err := r.addNodeTable(nodes, r.ID); err != nil {
			return err
		}
	}
	if files.vectors != "" {
		if err := r.matchRows(files, nodes, byRow); err != nil {
			return err
		}
	}
	if attributes != nil {
		return r.addNodeTable(attributes, "")
	}
	return nil
}

func (r *reader) setRoles() {
	for _, column := range r.Ignore {
		r.b.SetRole(column, dataset.Ignored)
	}
	if r.Name != "" {
		r.b.SetRole(r.Name, dataset.Name)
	}
	if r.Label != "" {
		r.b.SetRole(r.Label, dataset.Label)
	}
}

var errStdinTwice = errors.New("only one file can come from stdin")
