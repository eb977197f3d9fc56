package learn

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/tally"
)

// The sources share a probability of 1 among a node's communities, so a sure
// member of two has a half of each. Where seeds have several labels, a logistic
// regression on the held-back ones turns such shares into each community's own
// chance.

// severalPrior takes a node to be in each community that has two thirds of the first one's share.
var severalPrior = []float64{0.5, 1, 0.7, 0, 1}

// severalTerms is what the regression weighs of one share in a ranked row. Its
// weights are never negative, so its constant comes with both signs. The last term
// marks the first share, which is seldom wrong however many others there are.
func severalTerms(row []tally.Share, i int) []float64 {
	const least = 1e-4
	share := float64(row[i].Amount)
	return []float64{math.Log((share + least) / (1 - share + least)), math.Log((share + least) / (float64(row[0].Amount) + least)), 1, -1, float64(1 - min(i, 1))}
}

// fitSeveral gives Recipe.Several.
func (c *contest) fitSeveral() []float64 {
	if len(c.task.Seeds.Communities) == c.size.Seeds {
		return nil
	}
	regression := &pool{prior: severalPrior, classes: 2}
	sum, row := new(tally.Tally).Reserve(c.size.Classes), make([]tally.Share, min(c.size.Classes, networkWidth))
	for i, v := range c.held {
		for _, e := range slices.Concat(c.networks, c.rules) {
			if e.Say > 0 {
				sum.AddRow(e.evidence.Row(i), float32(e.Say))
			}
		}
		listed := sum.Drain(row)
		softmax(row, c.size.Classes)
		for at, s := range listed {
			terms, isTrue := severalTerms(row, at), slices.Contains(c.truth.Of(v), s.Label)
			truth := make([]float64, len(terms))
			if isTrue {
				truth = terms
			}
			regression.cases = append(regression.cases, poolCase{[][]float64{terms}, []bool{isTrue}, truth})
		}
	}
	weights, _ := regression.fit()
	return weights
}

// toOwnChances converts a ranked row of probabilities in place. It stays ranked.
func toOwnChances(row []tally.Share, weights []float64) {
	for i, s := range slices.Backward(row) {
		if !s.IsEmpty() {
			row[i].Amount = float32(1 / (1 + math.Exp(-dot(severalTerms(row, i), weights))))
		}
	}
}
