package overlap

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kith/kith/community"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/progress"
)

// Options steers Find. The zero value is the default.
type Options struct {
	// Paper runs the published method: propagation on the line graph, and no
	// refinement. It takes many times the default's memory and time.
	Paper bool

	// Alpha is the share of its labels that a node, or with Paper a link, takes
	// from its neighbours, the rest coming from the seeds. It is below 1; 0 means
	// 0.85, or 0.5 with Paper.
	Alpha float64

	// NoRefine takes the memberships straight from the links' labels.
	NoRefine bool

	// MaxCommunities is the most communities a node can join, up to MaxCap. A
	// seed keeps all its own. 0 means 4, or no limit without refinement.
	MaxCommunities int

	// Level is the level of the tree to take, without seeds. 0 is the one that
	// explains the links best or, with Communities or Resolution, level 1.
	Level int

	// Communities is how many level 1 has, without seeds; 0 leaves that open.
	Communities int

	// Resolution is for runs without seeds: higher gives smaller communities.
	// 0 estimates it from the graph.
	Resolution float64

	// Attributes shape the tree where they help, unless LinksOnly is set. Package
	// kith fills them from its dataset.
	Attributes community.Attributes
	LinksOnly  bool

	// IgnoreSeeds runs as if there were no seeds.
	IgnoreSeeds bool

	// IgnoreWeights makes every link weigh the same.
	IgnoreWeights bool

	// Memory has Find refuse at the start if it may need more bytes, counted as
	// in [Options.Bytes]; 0 is no limit.
	Memory int64

	Seed     uint64
	Threads  int // 0 means every core
	Progress progress.Func
}

// MaxCap is the highest Options.MaxCommunities.
const MaxCap = 64

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	switch {
	case !(o.Alpha >= 0 && o.Alpha < 1):
		return fmt.Errorf("alpha must be between 0 and 1, not %v", o.Alpha)
	case o.MaxCommunities < 0 || o.MaxCommunities > MaxCap:
		return fmt.Errorf("the most communities for a node must be from 1 to %d, not %d", MaxCap, o.MaxCommunities)
	case o.Paper && o.Level+o.Communities != 0:
		return errors.New("the paper's method has no tree, and so takes no level or number of communities")
	}
	return o.tree().Validate()
}

func (o Options) tree() community.Options {
	levels := o.Level
	if o.Communities != 0 || o.Resolution != 0 {
		levels = cmp.Or(levels, 1)
	}
	return community.Options{
		Communities: o.Communities, Resolution: o.Resolution, LinksOnly: o.LinksOnly, Levels: levels,
		Seed: o.Seed, Threads: o.Threads, Progress: o.Progress,
	}
}

// settings is Options with the defaults filled in.
type settings struct {
	Options
	refine bool
}

// maxThreads bounds the scratch space, some of which is as long as the graph.
const maxThreads = 32

func (o Options) settings() (settings, error) {
	s := settings{o, !o.Paper && !o.NoRefine}
	s.Threads = min(parallel.Workers(o.Threads), maxThreads)
	if o.Paper {
		s.Alpha = cmp.Or(o.Alpha, 0.5)
	} else {
		s.Alpha = cmp.Or(o.Alpha, 0.85)
	}
	if s.refine {
		s.MaxCommunities = cmp.Or(o.MaxCommunities, 4)
	}
	return s, o.Validate()
}
