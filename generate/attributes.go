package generate

import (
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// features computes any range of rows on demand.
type features struct {
	topic   []int32
	centres *matrix.Dense
	seed    uint64
	threads int
}

func newFeatures(o AttributedOptions, topic []int32) *features {
	centres, rng := matrix.NewDense(o.Topics, o.Features), newRand(o.Seed, centreStream)
	for i := range centres.Data {
		centres.Data[i] = float32(o.Signal * rng.NormFloat64())
	}
	return &features{topic, centres, o.Seed, o.Threads}
}

func (f *features) Shape() (rows, cols int) { return len(f.topic), f.centres.Cols }

func (f *features) ReadRows(dst []float32, lo, hi int) error {
	parallel.For(f.threads, hi-lo, 128, func(_, from, to int) {
		source := newNodeRand(f.seed, featureStream)
		for i := from; i < to; i++ {
			rng, row := source.at(lo+i), dst[i*f.centres.Cols:]
			for j, centre := range f.centres.Row(int(f.topic[lo+i])) {
				row[j] = centre + float32(rng.NormFloat64())
			}
		}
	})
	return nil
}

// The vocabulary is numbered: common words, then each topic's, then each team's.
const (
	commonWords = 2000
	topicWords  = 10
	teamWords   = 3
)

func topicName(topic int) string { return string(appendWord(nil, commonWords+topic*topicWords)) }

func newText(o AttributedOptions, team []int32) func(int32) string {
	common, topical := newPowerLaw(1, commonWords, 1), newPowerLaw(1, topicWords, 1)
	return func(v int32) string {
		rng := newNodeRand(o.Seed, textStream).at(int(v))
		text := make([]byte, 0, 8*o.Words)
		for range o.Words {
			var word int
			switch {
			case rng.Float64() < o.Signal:
				word = commonWords + int(team[v])%o.Topics*topicWords + topical.draw(rng) - 1
			case rng.IntN(10) == 0:
				word = commonWords + o.Topics*topicWords + int(team[v])*teamWords + rng.IntN(teamWords)
			default:
				word = common.draw(rng) - 1
			}
			text = append(appendWord(text, word), ' ')
		}
		return string(text[:len(text)-1])
	}
}

// appendWord spells a number in syllables. The last letter is one that no
// English stemmer takes off, so unlike words stay unlike.
func appendWord(text []byte, word int) []byte {
	const consonants, vowels, endings = "bdfgklmnprstvz", "aeiou", "kmpxz"
	const syllables = len(consonants) * len(vowels)
	ending, previous := endings[word%len(endings)], 0
	for rest, length := word, 0; rest > 0 || length < 2; rest, length = rest/syllables, length+1 {
		previous = (rest*23 + previous*11) % syllables // so that near numbers do not look alike
		text = append(text, consonants[previous%len(consonants)], vowels[previous/len(consonants)])
	}
	return append(text, ending)
}
