package arrays

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/internal/reading/text"
)

var (
	npzVectors = []string{"attr_matrix", "x", "X", "features", "node_features", "node_feat", "feat"}
	npzLabels  = []string{"labels", "y", "label", "node_labels", "node_label"}
)

// ReadNPZ reads links, features, labels and their split from an archive of arrays.
func ReadNPZ(r *reading.Reader, files reading.Sources) error {
	a, err := openArchive(r, files.Graph)
	if err != nil {
		return err
	}
	defer a.Close()
	m := a.links()
	if m == nil || a.Err != nil {
		return a.lacks("sparse matrix, edge_index or adj")
	}
	id := links.CountFrom(0)
	if names := a.strings("node_names", "ids"); len(names) == m.Rows && m.Cols == m.Rows {
		id = func(v int) string { return names[v] }
	} else if names != nil {
		return fmt.Errorf("%s has %d ids for %d nodes", a.name, len(names), m.Rows)
	}
	if err := links.AddAdjacency(r, a.name, m, id); err != nil {
		return err
	}
	switch attributes := a.sparse("attr_", "attr_matrix."); {
	case r.LinksOnly:
	case attributes != nil:
		err = addSparseFeatures(r, a.name, attributes, a.strings("attr_names"))
	default:
		if vectors := a.numbers(npzVectors...); vectors != nil {
			err = setArray(r, a.name, vectors)
		}
	}
	if err != nil {
		return err
	}
	if addArchiveLabels(r, a, m.Rows, id); a.Err != nil {
		return text.Plain(a.name, a.Err)
	}
	if slices.Sort(a.Pickled); len(a.Pickled) > 0 {
		r.Notef("%s: pickled Python objects, which kith never loads, were skipped: %s.", a.name, strings.Join(slices.Compact(a.Pickled), ", "))
	}
	a.noteUnread()
	return nil
}

func setArray(r *reading.Reader, name string, vectors *npy.Array) error {
	m, err := vectors.Matrix(name)
	if err != nil {
		return err
	}
	return setVectors(r, name, m)
}

// addArchiveLabels reads a class for each node or a matrix of memberships, and
// masks or lists that split them.
func addArchiveLabels(r *reading.Reader, a *archive, n int, id func(int) string) {
	names, labels := a.strings("class_names"), &numberedLabels{id: id}
	add := func(v int, label string) {
		if class, err := strconv.Atoi(label); err == nil && class >= 0 && class < len(names) {
			label = names[class]
		}
		if label != "-1" {
			labels.add(v, label)
		}
	}
	memberships := a.sparse("labels_", "labels.")
	if classes := a.Get(npzLabels...); classes != nil && classes.Len() == n {
		for v := range n {
			add(v, classes.Text(v))
		}
	} else if classes != nil && len(classes.Shape) == 2 && !classes.IsText() {
		memberships = denseEntries(r, classes)
	} else if classes != nil {
		a.fail(fmt.Errorf("it has %d labels for %d nodes", classes.Len(), n))
	}
	if memberships != nil && memberships.Rows != n {
		a.fail(fmt.Errorf("it has %d rows of labels for %d nodes", memberships.Rows, n))
	} else if memberships != nil {
		a.fail(memberships.Drain(func(e scratch.Entry) error {
			add(int(e.Row), strconv.Itoa(int(e.Col)))
			return nil
		}))
	}
	labels.finish(n, &r.Builder.Labels)
	for i, into := range []*dataset.Members{&r.Builder.Train, &r.Builder.Val, &r.Builder.Test} {
		for _, v := range a.split([]string{"train", "val", "test"}[i], n) {
			labels.copyTo(into, v)
		}
	}
}

// split lists the nodes of a mask or a list of numbers. Of several splits, in
// rows or in columns, it takes the first.
func (a *archive) split(name string, nodes int) (members []int) {
	mask := a.numbers(name+"_mask", name+"_masks", "mask_"+name)
	array := cmp.Or(mask, a.numbers(name+"_idx", "idx_"+name, name+"_index"))
	if array == nil {
		return nil
	}
	length, at := array.Len(), func(i int) int { return i }
	if shape := array.Shape; len(shape) == 2 && length > 0 {
		length, at = shape[1], func(i int) int { return array.Index(0, i) }
		if shape[1] == 1 || mask != nil && shape[0] == nodes {
			length, at = shape[0], func(i int) int { return array.Index(i, 0) }
		}
		if splits := array.Len() / length; splits > 1 {
			a.r.Notef("%s: %s has %d splits, of which the first was read.", a.name, name, splits)
		}
	}
	if mask != nil && length != nodes {
		a.fail(fmt.Errorf("its %s mask has the shape %v for %d nodes", name, array.Shape, nodes))
		return nil
	}
	for i := range length {
		switch x := array.Number(at(i)); {
		case mask != nil && x != 0:
			members = append(members, i)
		case mask != nil:
		case x >= 0 && x < float64(nodes):
			members = append(members, int(x))
		default:
			a.fail(fmt.Errorf("its %s split names node %v, and there are %d", name, x, nodes))
		}
	}
	return members
}

// noteUnread names the arrays that nothing was taken from.
func (a *archive) noteUnread() {
	unread := slices.DeleteFunc(slices.Clone(a.Names), func(name string) bool { return slices.Contains(a.Used, name) || name == "_is_array" })
	if len(unread) > 0 && !a.r.LinksOnly {
		a.r.Notef("%s: arrays that kith has no use for, left out: %s.", a.name, strings.Join(unread[:min(len(unread), 30)], ", "))
	}
}

// readFeatureArchive is readFeatureMatrix for an npz file.
func readFeatureArchive(r *reading.Reader, path string) (*links.Matrix, error) {
	a, err := openArchive(r, path)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	defer a.noteUnread()
	if m := a.sparse("attr_", "attr_matrix.", ""); m != nil {
		return m, nil
	}
	names := npzVectors
	if len(a.Names) == 1 {
		names = a.Names
	}
	if vectors := a.numbers(names...); vectors != nil {
		return nil, setArray(r, a.name, vectors)
	}
	return nil, a.lacks("sparse matrix, and no array named x or features")
}
