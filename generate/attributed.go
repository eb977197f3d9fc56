package generate

import (
	"cmp"
	"context"
	"math"

	"github.com/kith/kith/cover"
)

// AttributedOptions sets the shape of an [Attributed] graph.
type AttributedOptions struct {
	Nodes    int     // default 10,000
	Degree   float64 // mean; default 14
	Topics   int     // the communities of Truth; default 10
	TeamSize int     // default 200, or a whole topic if that is smaller

	Mixing   float64 // the share of links that leave their team
	Affinity float64 // the share of those that seek another team of the same topic; the rest go anywhere
	// Heterophily makes neighbours differ: teams come in pairs of unlike topics,
	// and the links that would stay in a team go to its partner.
	Heterophily bool

	Features int     // the width of each node's vector; default none
	Words    int     // the length of each node's text; default none
	Signal   float64 // how much they tell of the topic, up to 1; default 0.2

	Seed    uint64
	Threads int
}

// Attributed makes a graph of equal teams, each with a topic that shows in its
// members' features or text. Degrees are heavy-tailed. Links and attributes are
// computed as they are read, so memory is in proportion to the nodes alone.
//
// A vector is standard normal noise about its topic's centre, whose entries
// have the deviation Signal. A text is made-up words: a share Signal from its
// topic's ten, the commonest of which is the topic's name; a tenth of the rest
// from its team's three; and the others common to all.
func Attributed(ctx context.Context, o AttributedOptions) (*Planted, error) {
	o.Nodes, o.Degree, o.Topics = cmp.Or(o.Nodes, 10_000), cmp.Or(o.Degree, 14), cmp.Or(o.Topics, 10)
	o.TeamSize, o.Signal = cmp.Or(o.TeamSize, min(200, o.Nodes/o.Topics)), cmp.Or(o.Signal, 0.2)
	if err := o.check(); err != nil {
		return nil, err
	}
	rng := newRand(o.Seed, planStream)
	team := dealEvenly(rng, o.Nodes, o.teams())
	topic := make([]int32, o.Nodes)
	for v, t := range team {
		topic[v] = t % int32(o.Topics)
	}
	names := make([]string, o.Topics)
	for t := range names {
		names[t] = topicName(t)
	}
	p := &Planted{Truth: cover.FromLabels(topic, names), Teams: cover.FromLabels(team, numbered("team", o.teams()))}
	p.Links = planLinks(rng, o, p, team).all
	if o.Features > 0 {
		p.Features = newFeatures(o, topic)
	}
	if o.Words > 0 {
		p.Text = newText(o, team)
	}
	return p, ctx.Err()
}

func (o *AttributedOptions) teams() int {
	teams := max(o.Topics, int(math.Round(float64(o.Nodes)/float64(o.TeamSize))))
	if o.Heterophily {
		teams += teams % 2
	}
	return teams
}

func (o *AttributedOptions) check() error {
	if err := cmp.Or(
		within("the number of nodes", o.Nodes, 4, maxNodes),
		within("the number of topics", o.Topics, 2, o.Nodes/2),
		within("the size of a team", o.TeamSize, 2, o.Nodes/o.Topics),
		within("the mean degree", o.Degree, 0, float64(o.Nodes-1)),
		within("mixing", o.Mixing, 0, 1),
		within("affinity", o.Affinity, 0, 1),
		within("the signal", o.Signal, 0, 1),
		within("the number of features", o.Features, 0, min(100_000, maxNodes/o.Topics)),
		within("the number of words", o.Words, 0, 10_000),
	); err != nil {
		return err
	}
	size, leaving := o.Nodes/o.teams(), o.Degree*o.Mixing
	switch others := (o.teams()/o.Topics - 1) * size; {
	case o.Degree-leaving > 0.8*float64(size-1):
		return impossible("teams of %d are too small for %.3g links a node inside them; raise the team size or lower the degree", size, o.Degree-leaving)
	case leaving > 0.5*float64(o.Nodes-size):
		return impossible("there are too few nodes for %.3g links a node between teams; add nodes or lower the degree", leaving)
	case leaving*o.Affinity > 0.5*float64(others):
		return impossible("affinity needs more teams in each topic; add nodes or lower the team size")
	}
	return nil
}
