package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/kith/kith"
	"github.com/kith/kith/gnn"
)

// setting is a flag that pins one of kith.Settings: to a value in fit, and to
// each of a list in tune.
type setting struct {
	name, usage string
	set         func(s *kith.Settings, text string) error
}

var settings = []setting{
	{"model", "train only this network: `gcn`, sage, gat, appnp, or the deep gcnii or residual", func(s *kith.Settings, text string) error {
		s.Model = gnn.Model(strings.ToLower(text))
		return nil
	}},
	{"layers", "`N` layers", func(s *kith.Settings, text string) error { return parseCount(&s.Layers, text, 1) }},
	{"hidden", "`N` hidden units", func(s *kith.Settings, text string) error { return parseCount(&s.Hidden, text, 1) }},
	{"epochs", "train for `N` epochs", func(s *kith.Settings, text string) error { return parseCount(&s.Epochs, text, 1) }},
	{"parts", "cut the graph into `N` parts; 1 is full-batch", func(s *kith.Settings, text string) error { return parseCount(&s.Parts, text, 1) }},
	{"batch", "`N` parts in a batch", func(s *kith.Settings, text string) error { return parseCount(&s.Batch, text, 1) }},
	{"dropout", "`SHARE` of each layer's inputs to drop", func(s *kith.Settings, text string) error {
		s.Dropout = new(float64)
		return parseRate(s.Dropout, text)
	}},
	{"lr", "Adam's learning `RATE`", func(s *kith.Settings, text string) error {
		if err := parseRate(&s.LR, text); err != nil || s.LR > 0 {
			return err
		}
		return errors.New("it must be above 0")
	}},
	{"decay", "weight decay `RATE`", func(s *kith.Settings, text string) error {
		s.Decay = new(float64)
		return parseRate(s.Decay, text)
	}},
	{"heads", "gat: `N` attention heads", func(s *kith.Settings, text string) error { return parseCount(&s.Heads, text, 1) }},
	{"neighbours", "sage: sample `N` neighbours; 0 takes all", func(s *kith.Settings, text string) error {
		s.Neighbours = new(int)
		return parseCount(s.Neighbours, text, 0)
	}},
}

func parseCount(into *int, text string, least int) (err error) {
	if *into, err = strconv.Atoi(text); err != nil || *into < least {
		return errors.New("it must be a whole number, at least " + strconv.Itoa(least))
	}
	return nil
}

func parseRate(into *float64, text string) (err error) {
	if *into, err = strconv.ParseFloat(text, 64); err != nil {
		return errors.New("it must be a number, such as 0.01")
	}
	return nil
}
