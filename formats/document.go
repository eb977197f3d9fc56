package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/english"
	"github.com/kith/kith/internal/number"
)

// maxDepth is how deeply GML, XML and JSON may nest.
const maxDepth = 200

var errTooDeep = fmt.Errorf("it nests more than %d deep, which is the limit", maxDepth)

// attribute is a named value of a node or a link.
type attribute struct{ name, value string }

// take removes the first attribute with one of the names, and gives its value.
func take(attributes *[]attribute, names ...string) (value string, found bool) {
	for _, name := range names {
		if at := slices.IndexFunc(*attributes, func(a attribute) bool { return strings.EqualFold(a.name, name) }); at >= 0 {
			value = (*attributes)[at].value
			*attributes = slices.Delete(*attributes, at, at+1)
			return value, true
		}
	}
	return "", false
}

// document collects a file that declares nodes and links, with attributes, in
// any order. It holds them until the end, when it is known what the ids are.
type document struct {
	*weigher
	name string

	keys     dataset.Index // what the file's links call nodes
	declared []int32       // keys, in the file's order
	labels   dataset.Strings
	owners   []int32 // beside names and values: positions in declared
	names    []int32 // positions in titles
	titles   dataset.Index
	values   dataset.Strings
	links    []graph.Link

	weighed bool   // whether any link had the attribute for weights
	unused  string // an attribute that could have given weights
}

func (r *reader) newDocument(name string) *document {
	return &document{weigher: r.newWeigher(), name: name}
}

// addNode declares a node. If every node has a label of its own, those become the ids.
func (d *document) addNode(key, label string, attributes []attribute) {
	for _, a := range attributes {
		d.owners, d.names = append(d.owners, int32(len(d.declared))), append(d.names, d.titles.Add(a.name))
		d.values.Append(text.Trim(a.value))
	}
	d.declared = append(d.declared, d.keys.Add(key))
	d.labels.Append(label)
}

// addLink takes its weight from the attribute that the user named, else from
// "weight", else from "value" if that is a number.
func (d *document) addLink(source, target string, attributes []attribute) error {
	cell, found := "", false
	if d.EdgeWeight != "" {
		cell, found = take(&attributes, d.EdgeWeight)
	} else if cell, found = take(&attributes, "weight"); !found {
		if cell, found = take(&attributes, "value"); !number.Is(cell) {
			cell, found = "", false
		}
	}
	d.weighed = d.weighed || found
	for _, a := range attributes {
		if d.unused == "" && !d.weighed && len(d.links) < 100 && number.Is(a.value) && !isNoWeight(strings.ToLower(a.name)) {
			d.unused = strings.Clone(a.name)
		}
	}
	u, v := d.keys.Add(source), d.keys.Add(target)
	weight, keep, err := d.parse(text.Trim(cell))
	if keep {
		d.links = append(d.links, graph.Link{Source: u, Target: v, Weight: weight})
	}
	return err
}

// commit hands everything to the builder.
func (d *document) commit() error {
	switch {
	case d.weighed || d.EdgeWeight == None || len(d.links) == 0:
	case d.EdgeWeight != "":
		return fmt.Errorf("%s: no link has the attribute %s, which --edge-weight names", d.name, english.Quote(d.EdgeWeight))
	case d.unused != "":
		d.notef("%s: every link weighs 1; --edge-weight names an attribute with weights, such as %s.", d.name, english.Quote(d.unused))
	}
	keys, titles := d.keys.Strings(), d.titles.Strings()
	nodes := slices.Repeat([]int32{-1}, keys.Len())
	byLabel := d.hasDistinctLabels()
	for i, k := range d.declared {
		key, label := keys.View(int(k)), d.labels.View(i)
		if byLabel {
			nodes[k] = d.b.AddNode(label)
			if key != label {
				d.b.SetAttribute(nodes[k], "id", key)
			}
		} else if nodes[k] = d.b.AddNode(key); label != "" {
			d.b.SetAttribute(nodes[k], "label", label)
		}
	}
	for i, owner := range d.owners {
		d.b.SetAttribute(nodes[d.declared[owner]], titles.View(int(d.names[i])), d.values.View(i))
	}
	var undeclared english.Tally
	for k := range nodes {
		if nodes[k] < 0 {
			undeclared.Add(keys.View(k))
			nodes[k] = d.b.AddNode(keys.View(k))
		}
	}
	if undeclared.Count > 0 && len(d.declared) > 0 {
		d.notef("%s: nodes that only links name: %v.", d.name, undeclared)
	}
	for _, l := range d.links {
		d.b.Connect(nodes[l.Source], nodes[l.Target], l.Weight)
	}
	d.finish(d.name)
	return nil
}

func (d *document) hasDistinctLabels() bool {
	var seen dataset.Index
	for i := range d.labels.Len() {
		if label := d.labels.View(i); label == "" || int(seen.Add(label)) != i {
			return false
		}
	}
	return len(d.declared) == d.keys.Len()
}
