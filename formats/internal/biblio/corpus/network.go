// Package corpus merges the records of some exports, and makes a network of
// their authors, papers, references, keywords, institutions or countries.
package corpus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
)

// Kind is what a network's nodes and links are.
type Kind string

// The kinds.
const (
	Authors      Kind = "authors"
	Citations    Kind = "citations"
	Coupling     Kind = "coupling"
	Cocitation   Kind = "cocitation"
	Keywords     Kind = "keywords"
	Institutions Kind = "institutions"
	Countries    Kind = "countries"
)

// Kinds lists them, the default first.
var Kinds = []Kind{Authors, Citations, Coupling, Cocitation, Keywords, Institutions, Countries}

func (k Kind) ofPapers() bool       { return k == Citations || k == Coupling }
func (k Kind) usesReferences() bool { return k.ofPapers() || k == Cocitation }

// A list of n makes n(n-1)/2 links, each of them weak, so longer ones than these make none.
const (
	MaxPeople = 100
	MaxOthers = 250 // which holds the references of nearly any review
)

// Options say which network to make.
type Options struct {
	Kind       Kind
	MinCount   int // 0 for the kind's default
	MaxMembers int // and so here
	Thesaurus  *Thesaurus

	MergeIDs, Unweighted, Undirected, LinksOnly bool
	// Asked lists the columns that the user has named for some use, and Label is one of them.
	Asked []string
	Label string
	Named bool // whether one is to be the nodes' name

	Decimal byte
	Threads int
	Space   *scratch.Space
	// Afford fails unless so many bytes may be held.
	Afford func(bytes int64) error
}

// Build adds the network to b, and gives what the user should know of it.
func (c *Collection) Build(ctx context.Context, b *dataset.Builder) (*dataset.Report, error) {
	if c.records == 0 {
		return nil, fmt.Errorf("%s has no records", c.name)
	}
	c.noteRepeats()
	c.people.resolve(c.Thesaurus, c.personKey, looseKey)
	c.resolveTerms()
	members := c.people.apply(c.members)
	c.members, c.keywords, c.indexTerms = members, c.terms.apply(c.keywords), c.terms.apply(c.indexTerms)
	c.report.Papers, c.report.Authorships = c.papers(), entries(c.byPaper(members))
	if c.Kind.usesReferences() {
		if err := c.resolveReferences(); err != nil {
			return nil, err
		}
	}
	if err := c.finishColumns(); err != nil {
		return nil, err
	}
	build := c.buildShared
	if c.Kind.ofPapers() {
		build = c.buildPapers
	}
	if err := build(ctx, b); err != nil {
		return nil, err
	}
	if unused := c.Thesaurus.unused(); unused.Count > 0 {
		c.notef("Labels of the thesaurus that match nothing: %v.", unused)
	}
	return &c.report, nil
}

func (c *Collection) notef(format string, args ...any) {
	c.report.Notes = append(c.report.Notes, english.Sprintf(format, args...))
}

// lacks is the error for a collection without what the network is made of.
func (c *Collection) lacks(what, advice string) error {
	return fmt.Errorf("%s has no %s, which --network %s needs; %s", c.name, what, c.Kind, advice)
}

// shared is what papers have in common: the nodes of any network but one of papers.
type shared struct {
	noun  string
	lists [][]int32 // of each row
	count int
	name  func(entity int32) (id, name string)
}

func (c *Collection) chooseShared() (s shared, err error) {
	const withAll = "export the records again with all their fields"
	switch c.Kind {
	case Cocitation:
		return shared{"references", c.references, c.works.len(), c.nameWork}, nil
	case Keywords:
		s, err = shared{"keywords", c.chooseKeywords(), c.terms.len(), c.terms.name}, c.lacks("keywords", withAll)
	case Institutions, Countries:
		c.places.resolve(c.Thesaurus, institutionKey, institutionKey)
		s, err = shared{string(c.Kind), c.places.apply(c.placeLists), c.places.len(), c.places.name}, c.lacks("addresses", withAll)
	default:
		s = shared{"people", c.members, c.people.len(), c.people.name}
		err = c.lacks("authors", "name their column with --members, or choose another network")
	}
	if entries(s.lists) > 0 {
		err = nil
	}
	return s, err
}

// chooseKeywords keeps to the authors' own where it can: index terms such as "Humans" join everything.
func (c *Collection) chooseKeywords() [][]int32 {
	own, indexed := filled(c.keywords), filled(c.indexTerms)
	if 2*own >= len(c.keywords) || indexed <= own {
		return c.keywords
	}
	c.notef("Only %d of %d papers have keywords of their own, so index terms were used too.", own, len(c.keywords))
	both := make([][]int32, len(c.keywords))
	for row := range both {
		both[row] = slices.Concat(c.keywords[row], c.indexTerms[row])
	}
	return renumber(both, c.terms.len(), func(term int32) int32 { return term })
}

// buildShared links the things that share a paper.
func (c *Collection) buildShared(ctx context.Context, b *dataset.Builder) error {
	s, err := c.chooseShared()
	if err != nil {
		return err
	}
	whole := c.byPaper(s.lists)
	counts := tally(whole, s.count)
	least := c.MinCount
	if least == 0 && c.Kind != Authors {
		least = readableCount(counts)
	}
	nodes := slices.Repeat([]int32{-1}, s.count)
	named := false
	for entity, count := range counts {
		if count > 0 && int(count) >= least {
			id, name := s.name(int32(entity))
			nodes[entity], named = c.addNode(b, id), named || name != id
		}
	}
	if err := c.noteCut(s.noun, least, counts); err != nil {
		return err
	}
	if named {
		c.addNames(b, nodes, s.name)
	}
	if c.Kind == Authors {
		c.findVariants(whole)
	}
	rows := renumber(s.lists, b.Nodes(), func(entity int32) int32 { return nodes[entity] })
	papers := c.byPaper(rows)
	limit := cmp.Or(c.MaxMembers, MaxOthers)
	if c.Kind == Authors {
		limit = cmp.Or(c.MaxMembers, MaxPeople)
	}
	if capped, longest := over(papers, limit); capped > 0 {
		c.notef("%s: lists of more than %d %s, which add no links and no text: %d, the longest of %d; --max-members raises the cap.", c.name, limit, s.noun, capped, longest)
	}
	if err := c.link(ctx, b, papers, func(paper int) int { return len(whole[paper]) }, limit); err != nil {
		return err
	}
	return c.carryToShared(b, rows, papers, limit)
}

// buildPapers makes each paper a node.
func (c *Collection) buildPapers(ctx context.Context, b *dataset.Builder) error {
	counts, per := make([]int32, len(c.references)), "citation"
	least := c.MinCount
	citers, papersCited := c.linkingWorks()
	if c.Kind == Coupling {
		least, per = max(least, 1), "shared reference"
	}
	for work, papers := range citers {
		if cited := papersCited[work]; c.Kind == Citations && cited >= 0 {
			counts[cited] = int32(len(papers))
		}
		for _, paper := range papers {
			if c.Kind == Coupling && len(papers) > 1 {
				counts[paper]++
			}
		}
	}
	nodes := slices.Repeat([]int32{-1}, len(counts))
	for paper, count := range counts {
		if int(count) >= least {
			nodes[paper] = c.addNode(b, c.ids[paper])
		}
	}
	if cut := len(counts) - b.Nodes(); b.Nodes() == 0 {
		return fmt.Errorf("%s: no paper has %s, so there is no network", c.name, english.Count(least, per))
	} else if cut > 0 {
		c.notef("Papers with fewer than %s within the export, left out: %d of %d; --min-count chooses another bound.", english.Count(least, per), cut, len(counts))
	}
	kept := renumber(citers, b.Nodes(), func(paper int32) int32 { return nodes[paper] })
	if c.Kind == Citations {
		c.cite(b, kept, papersCited, nodes)
	} else {
		limit := cmp.Or(c.MaxMembers, MaxOthers)
		if capped, longest := over(kept, limit); capped > 0 {
			c.notef("References that more than %d papers cite, which couple none: %d, the most cited by %d; --max-members raises the cap.", limit, capped, longest)
		}
		if err := c.link(ctx, b, kept, func(work int) int { return len(citers[work]) }, limit); err != nil {
			return err
		}
	}
	return c.carryToPapers(b, nodes)
}

// linkingWorks lists the papers that cite each work that can make a link, and
// the work's own row or -1. Most are cited once, and would only take memory.
func (c *Collection) linkingWorks() (citers [][]int32, rows []int32) {
	numbers := tally(c.references, c.works.len())
	for work, count := range numbers {
		numbers[work] = -1
		if row := c.works.paper(int32(work)); row >= 0 || c.Kind == Coupling && count > 1 {
			numbers[work], rows = int32(len(rows)), append(rows, row)
		}
	}
	c.references = renumber(c.references, len(rows), func(work int32) int32 { return numbers[work] })
	return transpose(c.references, len(rows)), rows
}

func (c *Collection) cite(b *dataset.Builder, citers [][]int32, papersCited, nodes []int32) {
	b.Directed = !c.Undirected
	for work, papers := range citers {
		if cited := papersCited[work]; cited >= 0 && nodes[cited] >= 0 {
			for _, citing := range papers {
				b.Connect(citing, nodes[cited], 0)
			}
		}
	}
}

// addNode gives each paper or reference an id of its own, though two may have one label.
func (c *Collection) addNode(b *dataset.Builder, id string) int32 {
	known := b.Nodes()
	v := b.AddNode(id)
	for c.Kind.usesReferences() && int(v) < known {
		c.namesakes++
		v = b.AddNode(fmt.Sprintf("%s #%d", id, c.namesakes+1))
	}
	return v
}

// A map is readable with up to mostNodes, which is VOSviewer's default too. Things
// that occur once only pad it, unless it is small or they are nearly all there is.
const mostNodes, smallMap, leastNodes = 1000, 100, 30

func readableCount(counts []int32) int {
	sorted := slices.DeleteFunc(slices.Clone(counts), func(count int32) bool { return count == 0 })
	slices.Sort(sorted)
	least := 1
	for kept := len(sorted); kept > mostNodes || least == 1 && kept > smallMap; {
		next := int(sorted[len(sorted)-kept]) + 1
		below, _ := slices.BinarySearch(sorted, int32(next))
		if kept = len(sorted) - below; kept < leastNodes {
			break
		}
		least = next
	}
	return least
}

func (c *Collection) noteCut(noun string, least int, counts []int32) error {
	all, cut := 0, 0
	for _, count := range counts {
		if all += min(int(count), 1); count > 0 && int(count) < least {
			cut++
		}
	}
	if cut == all {
		return fmt.Errorf("%s: none of the %s is in %d papers, so --min-count leaves nothing; the most is %d", c.name, noun, least, slices.Max(counts))
	}
	if cut > 0 {
		c.notef("%s%s in fewer than %d papers, left out: %d of %d; --min-count chooses another bound.", strings.ToUpper(noun[:1]), noun[1:], least, cut, all)
	}
	return nil
}
