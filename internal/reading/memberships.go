package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading/table"
	"github.com/kith/kith/internal/reading/text"
)

type membership struct {
	node, community string
	strength        float32
	seed            bool
}

func (r *Reader) eachMembership(path string, visit func(membership)) error {
	if strings.Contains(strings.ToLower(path), ".cmty") {
		return r.eachListedMember(path, visit)
	}
	t, err := r.OpenTable(path, Suffix(path), labelTable)
	if err != nil {
		return err
	}
	node, community, err := membershipColumns(t)
	if err != nil {
		return r.CloseTable(t, err)
	}
	if t.Header != nil && labelTable.Judge(t.Keys) == table.Unlikely {
		t.Notef("the first row was read as a header: nodes are in %s and communities in %s.", english.Quote(t.Title(node)), english.Quote(t.Title(community)))
	}
	t.HoldsIDs(node)
	strength, seed := t.Find("membership"), t.Find("seed")
	if strength == community || strength == node {
		strength = -1
	}
	numbers := t.Numbers(max(strength, 0))
	nameless := 0
	var verdicts missing.Verdicts
	err = t.Each(func(row []string) error {
		m := membership{node: row[node], community: row[community], strength: 1}
		if m.node == "" {
			nameless++
			return nil
		}
		if verdicts.Judge(r.Missing, m.community, t.Quoted(community)) {
			m.community = ""
		}
		if strength >= 0 && !missing.Is(row[strength]) && m.community != "" {
			x, err := numbers.Parse(row[strength])
			if err != nil || x < 0 || x > 1e30 {
				return t.Errorf("membership %s is not a number from 0 up", english.Quote(row[strength]))
			}
			if m.strength = float32(x); m.strength == 0 {
				m.community = ""
			}
		}
		m.seed = seed >= 0 && slices.Contains([]string{"true", "1", "1.0", "yes", "wahr", "vrai"}, strings.ToLower(row[seed]))
		visit(m)
		return nil
	})
	t.Notes = append(t.Notes, verdicts.Notes(t.Name, "labels", "quoted")...)
	if nameless > 0 {
		r.Notef("%s: rows that name no node, skipped: %d.", t.Name, nameless)
	}
	return r.CloseTable(t, err)
}

func membershipColumns(t *table.Table) (node, community int, err error) {
	node, community = t.Find(NodeKeys...), t.Find(LabelKeys...)
	if free := WithoutIndex(t, t.Used(community), 1); node < 0 && len(free) > 0 {
		node = free[0]
	}
	free := WithoutIndex(t, t.Used(node), 1)
	if community < 0 && (len(free) == 1 || len(free) == 2 && t.Header == nil && t.Numeric(free[1])) {
		community = free[0]
	}
	if node < 0 || community < 0 || node == community {
		return 0, 0, fmt.Errorf("%s: want a column named node and one named label or community, and %s", t.Name, t.Describe())
	}
	return node, community, nil
}

// eachListedMember reads SNAP's .cmty files: a community on each line.
func (r *Reader) eachListedMember(path string, visit func(membership)) error {
	s, err := r.Scan(path)
	if err != nil {
		return err
	}
	defer s.Close()
	communities := 0
	return EachWords(s, "#", func(nodes []string) error {
		name := fmt.Sprint(communities)
		for _, node := range nodes {
			visit(membership{node: node, community: name, strength: 1})
		}
		communities += min(len(nodes), 1)
		return nil
	})
}

// ReadLabels replaces a set of known members.
func (r *Reader) ReadLabels(path string, into *dataset.Members) error {
	into.Reset(text.Name(path))
	err := r.eachMembership(path, func(m membership) { into.AddPartial(m.node, m.community, 1) })
	if err == nil && into.Len() == 0 {
		if path == r.Seeds {
			return fmt.Errorf("%s gives no node a label", text.Name(path))
		}
		r.Notef("%s gives no node a label.", text.Name(path))
	}
	return err
}
