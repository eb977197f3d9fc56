package cli

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
)

// evaluation is what eval prints. Either set of scores may be nil.
type evaluation struct {
	Nodes       int `json:"nodes"`
	Communities int `json:"communities"`
	Overlapping int `json:"overlapping"`
	Unassigned  int `json:"unassigned"`
	*truthScores
	*linkScores
}

type truthScores struct {
	Accuracy    float64 `json:"accuracy"`
	MacroF1     float64 `json:"macro_f1"`
	MicroF1     float64 `json:"micro_f1"`
	NMI         float64 `json:"nmi"`
	ARI         float64 `json:"ari"`
	ONMI        float64 `json:"onmi"`
	Omega       float64 `json:"omega"`
	BestMatchF1 float64 `json:"best_match_f1"`

	Match            string  `json:"match"`
	Scored           int     `json:"scored"`
	ScoredUnassigned int     `json:"scored_unassigned"`
	Missing          int     `json:"missing"` // those of the unassigned that FOUND does not list
	Seeds            int     `json:"seeds"`
	Unknown          int     `json:"unknown"`
	TruthCoverage    float64 `json:"truth_coverage"`
}

type linkScores struct {
	Modularity            float64 `json:"modularity"`
	OverlappingModularity float64 `json:"overlapping_modularity"`
	Conductance           float64 `json:"conductance"`
	Coverage              float64 `json:"coverage"`

	GraphNodes      int `json:"graph_nodes"`
	GraphUnassigned int `json:"graph_unassigned"`
}

func describeFound(c *cover.Cover) *evaluation {
	e := &evaluation{Nodes: c.Nodes(), Unassigned: c.Nodes() - len(c.Assigned())}
	for v := range int32(c.Nodes()) {
		if len(c.Of(v)) > 1 {
			e.Overlapping++
		}
	}
	for _, size := range c.Sizes() {
		e.Communities += min(size, 1)
	}
	return e
}

func (a *app) printEvaluation(e *evaluation) {
	line := func(name string, value float64, remark string) {
		if remark != "" {
			remark = "  " + remark
		}
		a.printf("  %-22s %7.4f%s", name, value, remark)
	}
	a.printf("%s in %s: %d in several, %d unassigned.", english.Count(e.Nodes, "node"), english.Count(e.Communities, "community"), e.Overlapping, e.Unassigned)
	if s := e.truthScores; s != nil {
		a.printf("\nAgainst the truth, on %s:", english.Count(s.Scored, "node"))
		how := "communities matched by name"
		if s.Match == "best" {
			how = "communities paired one to one for the best fit"
		}
		line("accuracy", s.Accuracy, how)
		line("macro F1", s.MacroF1, "")
		line("micro F1", s.MicroF1, "")
		line("NMI", s.NMI, "")
		line("ARI", s.ARI, "")
		line("overlapping NMI", s.ONMI, "")
		line("Omega", s.Omega, "")
		line("best-match F1", s.BestMatchF1, "")
		if s.Seeds > 0 {
			a.printf("Left out: %s.", english.Count(s.Seeds, "seed"))
		}
		if s.Unknown > 0 {
			a.printf("Left out: %s with no true community; the truth covers %.1f%%.", english.Count(s.Unknown, "node"), 100*s.TruthCoverage)
		}
		if s.ScoredUnassigned > 0 {
			a.printf("Unassigned: %s, counted as wrong, and in NMI and ARI as one more group.", english.Count(s.ScoredUnassigned, "scored node"))
		}
		if s.Missing > 0 {
			a.printf("Of those, the found file has no row for %d.", s.Missing)
		}
	}
	if s := e.linkScores; s != nil {
		a.printf("\nAgainst the links, on %s:", english.Count(s.GraphNodes, "node"))
		line("modularity", s.Modularity, "")
		line("overlapping modularity", s.OverlappingModularity, "")
		line("conductance", s.Conductance, "mean of the communities; lower is better")
		line("coverage", s.Coverage, "share of the links inside a community")
		if s.GraphUnassigned > 0 {
			a.printf("Unassigned: %s, each a community of its own in modularity.", english.Count(s.GraphUnassigned, "node"))
		}
	}
}
