package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Read makes a dataset from a graph file, from [Stdin], or from a folder with
// files named edges, nodes, features, labels, train, val and test. A matrix of
// features stays in its file until the dataset is closed.
func Read(ctx context.Context, path string, o Options) (*dataset.Dataset, error) {
	files, err := locate(path, o)
	if err != nil {
		return nil, err
	}
	if err := o.CheckRoles(); err != nil {
		return nil, err
	}
	found := &findings{}
	d, err := readFiles(ctx, files, o, found)
	if scale := found.betterScale(); scale != 0 && err == nil {
		d.Close()
		if info, err := os.Stat(files.graph); err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s: the weights are too small to hold; multiply them by %v, or save them in a file", text.Name(files.graph), scale)
		}
		return readFiles(ctx, files, o, &findings{weightRange: weightRange{scale: scale}})
	}
	return d, err
}

func readFiles(ctx context.Context, files sources, o Options, found *findings) (*dataset.Dataset, error) {
	o.Progress.Report("reading", 0, 0)
	r := &reader{
		Options: &o, ctx: ctx, main: files.graph, space: scratch.NewSpace(o.TempDir, o.Memory),
		b: &dataset.Builder{MergeIDs: o.MergeIDs, Decimal: o.Decimal, Missing: o.Missing}, found: found,
	}
	r.inheritRoles()
	r.b.Directed = r.Directed
	scratch.Lend(r.b, r.space)
	var held waiting
	err := r.readAll(files, &held)
	if refusal := r.b.Refusal(); refusal != nil && (err == nil || !r.b.Reserve(0)) {
		err = refusal // a full builder drops nodes, which leads to other errors
	}
	d, err := r.build(cmp.Or(ctx.Err(), err))
	if refusal := new(dataset.SizeError); errors.As(err, &refusal) {
		held.addTo(&refusal.Size)
	}
	if err != nil {
		return nil, err
	}
	r.noteRepeats(d)
	d.Report.Files = files.all()
	d.Report.Papers, d.Report.Authorships, d.Report.Variants = held.papers.Papers, held.papers.Authorships, held.papers.Variants
	d.Report.Notes = slices.Concat(r.notes, d.Report.Notes)
	return d, nil
}

// build makes the dataset unless reading has failed, and else closes its files.
// It returns as soon as the context is done, and leaves the builder to finish alone.
func (r *reader) build(failure error) (*dataset.Dataset, error) {
	vectors := r.b.Vectors
	discard := func() { _ = errors.Join(matrix.Close(vectors), r.space.Close()) }
	if failure != nil {
		discard()
		return nil, failure
	}
	r.Progress.Report("building the graph", 0, 0)
	var d *dataset.Dataset
	built := make(chan error)
	go func() {
		var err error
		if d, err = r.b.Build(r.Threads); err != nil {
			discard()
		}
		select {
		case built <- err:
		case <-r.ctx.Done():
			discard()
		}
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
	if o.Thesaurus != "" {
		return append(files.all(), o.Thesaurus), err
	}
	return files.all(), err
}

func (r *reader) readAll(files sources, held *waiting) error {
	var jobs []func(*reader) error
	add := func(path string, job func(*reader) error) {
		if path != "" {
			jobs = append(jobs, job)
		}
	}
	readGraph := func(r *reader) error {
		main := &mainReader{reader: r}
		err := main.readGraphs(files)
		held.papers = main.exports.report
		if err == nil && files.nodes == "" && files.graph != Stdin && main.exports.papers == nil && findSheet(r.sheets, nodeRows.sheets) >= 0 {
			held.nodes, err = r.readNodeTable(files.graph)
		}
		return err
	}
	if bundles[files.format] == nil {
		add(files.graph, readGraph)
	} else if err := readGraph(r); err != nil { // it may fill any part of the builder
		return err
	}
	if files.features != "" || files.vectors != "" {
		r.b.Features.Reset("")
		r.b.Vectors = nil
	}
	add(files.features, func(r *reader) (err error) { held.attributes, err = r.readFeatures(files.features); return err })
	add(files.nodes, func(r *reader) (err error) { held.nodes, err = r.readNodeTable(files.nodes); return err })
	add(files.vectors, func(r *reader) (err error) { held.byRow, err = r.readFeatureMatrix(files.vectors); return err })
	for i, into := range []*dataset.Members{&r.b.Labels, &r.b.Train, &r.b.Val, &r.b.Test} {
		add(files.members[i], func(r *reader) error { return r.readLabels(files.members[i], into) })
	}
	if err := r.sideBySide(jobs); err != nil {
		return err
	}
	if r.Seeds == None {
		r.b.Train.Reset("")
	}
	if err := r.addNodes(files, held); err != nil {
		return err
	}
	if r.b.Nodes() == 0 {
		return fmt.Errorf("%s has no nodes or links", text.Name(files.graph))
	}
	r.setRoles()
	if err := r.checkLinkFlags(text.Name(files.graph)); err != nil {
		return err
	}
	if r.LinksOnly && r.b.Vectors != nil {
		err := matrix.Close(r.b.Vectors)
		r.b.Vectors = nil
		return err
	}
	return nil
}

// waiting is what has been read, but can be added only once the links are known.
type waiting struct {
	nodes      *nodeTable
	attributes *nodeTable // a table of features that has few columns
	papers     dataset.Report
	byRow      *sparseEntries // a matrix of features
}

func (r *reader) addNodes(files sources, held *waiting) error {
	var size dataset.Size
	if held.addTo(&size); r.b.Vectors != nil {
		size.Nodes, _ = r.b.Vectors.Shape()
	}
	if !r.b.Reserve(size.Nodes) {
		return errFull
	}
	if held.nodes != nil {
		if err := r.addNodeTable(held.nodes, r.ID); err != nil {
			return err
		}
	}
	if r.found.settle != nil {
		if err := r.found.settle(r); err != nil {
			return err
		}
	}
	if files.vectors != "" {
		if err := r.matchRows(files, held.nodes, held.byRow); err != nil {
			return err
		}
	}
	if held.attributes != nil {
		return r.addNodeTable(held.attributes, "")
	}
	return nil
}

// addTo adds what is waiting to a builder's own size.
func (w *waiting) addTo(size *dataset.Size) {
	w.nodes.addTo(size)
	w.attributes.addTo(size)
	if m := w.byRow; m != nil {
		size.NamedFeatures, size.FeatureValues = max(size.NamedFeatures, m.cols), max(size.FeatureValues, m.entries.Len())
	}
}
