package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/number"
)

// fewColumns is the most numbers that are attributes, each with a role and a
// scale of its own, rather than a vector.
const fewColumns = 32

// readFeatures reads a long or a wide table. One that is better seen as
// attributes is returned, to be added with the node table.
func (r *reader) readFeatures(path string) (attributes *nodeTable, err error) {
	t, err := r.openTable(path, extension(path), featureTable)
	if err != nil {
		return nil, err
	}
	r.b.Features.Reset(t.Name)
	used := withoutIndex(t, t.Used(), 3)
	if t.Find(nodeKeys...) < 0 && t.Find(featureKeys...) < 0 {
		used = t.Used()
	}
	id := max(t.Find(nodeKeys...), used[0])
	rest := slices.DeleteFunc(used, func(c int) bool { return c == id })
	if name, value := t.Find(featureKeys...), t.Find(valueKeys...); slices.Contains(rest, name) && slices.Contains(rest, value) {
		rest = []int{name, value}
	}
	t.HoldsIDs(id)
	long := t.Vectors == nil && len(rest) > 0 && isLong(t, id, rest)
	wanted := slices.DeleteFunc(slices.Clone(rest), func(c int) bool { return r.ignores(t.Title(c)) })
	switch {
	case len(rest) == 0:
		err = fmt.Errorf("%s: want a column of nodes and at least one of features, and %s", t.Name, t.Describe())
	case r.LinksOnly && (len(rest) > fewColumns || long) || long && len(wanted) < len(rest):
		err = r.readFeatureIDs(t, id)
	case long:
		err = r.readLongFeatures(t, id, rest)
	case len(wanted) > fewColumns && !slices.ContainsFunc(wanted, func(c int) bool { return !t.Numeric(c) || dataset.Names(r.Keep, t.Title(c)) }):
		err = r.readWideFeatures(t, id, wanted)
	default:
		attributes, err = r.holdTable(t)
		attributes.features = true
	}
	return attributes, r.finish(t, err)
}

// readFeatureIDs adds the nodes that a table names, and none of its values.
func (r *reader) readFeatureIDs(t *table.Table, id int) error {
	return t.Each(func(row []string) error {
		if row[id] != "" {
			r.b.Features.AddAt(row[id], 0, 0)
		}
		return nil
	})
}

// isLong tells rows of node, feature and perhaps value from a row for each node.
func isLong(t *table.Table, id int, rest []int) bool {
	if len(rest) > 2 {
		return false
	}
	if at := t.Find(featureKeys...); slices.Contains(rest, at) && (len(rest) == 1 && !t.Numeric(at) || slices.Contains(rest, t.Find(valueKeys...))) {
		return true
	}
	if len(rest) == 2 && !t.Numeric(rest[0]) && !t.Numeric(rest[1]) {
		return false
	}
	if t.Header == nil && len(rest) == 2 && !t.Numeric(rest[0]) {
		return true
	}
	var ids dataset.Index
	for _, row := range t.Sample {
		ids.Add(row[id])
	}
	return 10*ids.Len() < 9*len(t.Sample)
}

func (r *reader) readLongFeatures(t *table.Table, id int, rest []int) error {
	name, value := rest[0], -1
	var numbers *number.Parser
	if len(rest) == 2 {
		if value = rest[1]; t.Find(valueKeys...) != value && (t.Find(featureKeys...) == value || !t.Numeric(value)) {
			name, value = value, name
		}
		numbers = t.Numbers(value)
	}
	skipped := 0
	for {
		row, err := t.Next()
		if row == nil {
			if skipped > 0 {
				r.notef("%s: rows without a node or a feature, skipped: %d.", t.Name, skipped)
			}
			return err
		}
		if row[id] == "" || row[name] == "" {
			skipped++
			continue
		}
		if len(r.Ignore) > 0 && r.ignores(row[name]) {
			continue
		}
		x := float32(1)
		if value >= 0 {
			if x, err = featureValue(numbers, row[value]); err != nil {
				return t.Errorf("%w", err)
			}
		}
		r.b.Features.Add(row[id], row[name], x)
	}
}

// readWideFeatures keeps a table that is mostly zeros, such as counts of words,
// sparse and named; any other becomes vectors.
func (r *reader) readWideFeatures(t *table.Table, id int, columns []int) error {
	numbers := t.Numbers(columns...)
	zeros, negative := 0, false
	for _, row := range t.Sample {
		for _, c := range columns {
			x, _ := numbers.Parse(row[c])
			if negative = negative || x < 0; x == 0 {
				zeros++
			}
		}
	}
	sparse := !negative && 2*zeros > len(t.Sample)*len(columns)
	var features []int32
	if sparse {
		for _, c := range columns {
			features = append(features, r.b.Features.Column(t.Title(c)))
		}
	}
	vector := make([]float32, len(columns))
	return t.Each(func(row []string) (err error) {
		for i, c := range columns {
			if vector[i] = 0; row[c] != "0" && (row[c] != "" || !sparse) {
				if vector[i], err = featureValue(numbers, row[c]); err != nil {
					return t.Errorf("%s: %w", t.Title(c), err)
				}
			}
		}
		if row[id] == "" {
			return t.Errorf("the row has no node")
		}
		if !sparse {
			r.b.Features.AddVector(row[id], vector)
		}
		for i, feature := range features {
			if vector[i] != 0 || i == 0 { // a row of zeros still names its node
				r.b.Features.AddAt(row[id], feature, vector[i])
			}
		}
		return nil
	})
}

// addVectors gives the nodes of a table's rows the vectors that it has, if any.
func (r *reader) addVectors(n *nodeTable, nodes []int32) error {
	if n.Vectors == nil || n.Vectors.Names == nil || r.LinksOnly {
		return nil
	}
	names := strings.Join(n.Vectors.Names, ", ")
	if r.b.Vectors != nil || r.b.Features.HasVectors() || !n.features && r.Features != "" {
		r.notef("%s: the vectors in %s were left out, since the features come from another file.", n.Name, names)
		return nil
	}
	if !n.features {
		r.notef("%s: the lists in %s were read as vectors; --ignore leaves them out.", n.Name, names)
	}
	return n.Vectors.Each(r.ctx, func(row int, vector []float32) {
		if row < len(nodes) && nodes[row] >= 0 {
			r.b.Features.AddVector(r.b.ID(nodes[row]), vector)
		}
	})
}
