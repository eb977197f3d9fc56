package formats

import (
	"cmp"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
)

// document collects a file that declares nodes and links, with attributes, in
// any order. It holds them until the end, when it is known what the ids are.
type document struct {
	*heldLinks // whose keys are what the file's links call nodes
	nodeAttributes

	declared []int32 // keys, in the file's order
	labels   scratch.Strings
	aliases  []int32 // if set, the key that each key in links stands for
}

func (r *reader) newDocument(name string) *document {
	r.countRepeats()
	return &document{heldLinks: r.newHeldLinks(name), nodeAttributes: r.newNodeAttributes(), labels: scratch.NewStrings(r.space, 1)}
}

// nodeAttributes holds attributes until their nodes are added.
type nodeAttributes struct {
	titles dataset.Index
	values scratch.Strings
	owners scratch.List[int32] // for each value, its node, and a position in titles
}

func (r *reader) newNodeAttributes() nodeAttributes {
	return nodeAttributes{values: scratch.NewStrings(r.space, 1), owners: scratch.NewList[int32](r.space, 1)}
}

func (n *nodeAttributes) give(owner int32, attributes []attribute) {
	for _, a := range attributes {
		n.owners.Append(owner, n.titles.Add(a.name))
		n.values.Append(text.Trim(a.value))
	}
}

// handOver empties n into the builder, given the node for each owner.
func (n *nodeAttributes) handOver(b *dataset.Builder, nodes []int32) error {
	defer func() { n.values.Free(); n.owners.Free() }()
	values, valuesErr := collected(&n.values)
	owners, err := n.owners.Slice()
	if err = cmp.Or(valuesErr, err); err != nil {
		return err
	}
	titles := n.titles.Strings()
	for i, value := range values.All() {
		owner := owners[2*i:][:2]
		b.SetAttribute(nodes[owner[0]], titles.View(int(owner[1])), value)
		mapped.Done(owner)
	}
	return nil
}

// addNode declares a node. If every node has a label of its own, those become the ids.
func (d *document) addNode(key, label string, attributes []attribute) {
	k := d.number(key)
	d.give(k, attributes)
	d.declared = append(d.declared, k)
	d.labels.Append(label)
}

func (d *document) addLink(source, target string, attributes []attribute, w way) error {
	weight := d.takeWeight(&attributes)
	return d.holdWith(d.number(source), d.number(target), weight, attributes, w)
}

// commit hands everything to the builder.
func (d *document) commit() error {
	if err := d.checkNamedWeight(); err != nil {
		return err
	}
	d.note()
	var nodes []int32
	if d.b.Reserve(max(d.keys.Len(), len(d.declared))) {
		nodes = slices.Repeat([]int32{-1}, d.keys.Len())
		if err := d.commitNodes(nodes); err != nil {
			return err
		}
	}
	return d.connect(nodes)
}

// commitNodes sets the builder's node for each key.
func (d *document) commitNodes(nodes []int32) error {
	defer d.labels.Free()
	labels, err := collected(&d.labels)
	if err != nil {
		return err
	}
	keys := d.keys.Strings()
	d.keys = dataset.Index{}
	byLabel := (len(d.declared) == keys.Len() || d.aliases != nil) && areDistinct(&labels)
	for i, label := range labels.All() {
		nodes[d.declared[i]] = d.addLabelled(keys.View(int(d.declared[i])), label, byLabel)
	}
	if err := d.handOver(d.b, nodes); err != nil {
		return err
	}
	var undeclared english.Tally
	for k, key := range keys.All() {
		switch {
		case nodes[k] >= 0:
		case d.aliases != nil:
			nodes[k] = nodes[d.aliases[k]]
		default:
			undeclared.Add(key)
			nodes[k] = d.b.AddNode(key)
		}
	}
	if undeclared.Count > 0 && len(d.declared) > 0 {
		d.notef("%s: nodes that only links name: %v.", d.name, undeclared)
	}
	return nil
}

// addLabelled adds a node that has a key and perhaps a label. One is its id,
// and the other an attribute.
func (r *reader) addLabelled(key, label string, byLabel bool) (node int32) {
	if !byLabel {
		if node = r.b.AddNode(key); label != "" {
			r.b.SetAttribute(node, "label", label)
		}
	} else if node = r.b.AddNode(label); key != label {
		r.b.SetAttribute(node, "id", key)
	}
	return node
}

// areDistinct reports whether labels can serve as ids.
func areDistinct(labels *dataset.Strings) bool {
	seen := dataset.NewIndex(*labels)
	for i, label := range labels.All() {
		if first, _ := seen.Find(label); label == "" || int(first) != i {
			return false
		}
	}
	return true
}
