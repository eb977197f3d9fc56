package search

import (
	"slices"
	"unicode/utf8"
)

// kinship is the evidence that a kindred word gives, where a match gives 1.
const kinship = 0.4

// kindred lists the nodes that do not match p but use a word akin to it, each
// with the relevance that it starts with. A word with more users than p has
// matches has a meaning of its own, like "text" beside tex. Far more users in all
// mean that p is only a common run of letters, like "ion".
//
// Kindred words earn 0.4 to 0.9 points, and the first limit 0.3. Without the
// second, such runs of letters bring in three quarters more nodes.
func (s *searcher) kindred(p phrase, matched scores) scores {
	const start, mostPerMatch = 0.3 * kinship, 3
	if len(p) != 1 || p[0].prefix {
		return scores{}
	}
	x, users, matches := s.Index, &s.scratch.nodes, len(matched.nodes)
	defer users.Clear()
	addScores(users, matched)
	for _, term := range x.termsAkinTo(p[0].term) {
		if x.uses(term) > matches {
			continue
		}
		users.AddEach(s.postings(term), 1)
		for _, feature := range rowScores(&x.termFeatures, int(term)).nodes {
			users.AddEach(rowScores(&x.featureNodes, int(feature)).nodes, 1)
		}
		if len(users.Seen())-matches > mostPerMatch*matches {
			return scores{}
		}
	}
	nodes := sorted(users.Seen()[matches:])
	return scores{nodes, slices.Repeat([]float32{start}, len(nodes))}
}

// termsAkinTo lists the terms of the words that contain a stem, as "openvpn"
// does vpn, and those that it starts with, as mathematics does "math".
func (x *Index) termsAkinTo(stem string) (terms []int32) {
	const leastInside, leastStart = 3, 4 // letters; fewer agree by chance. Starts earn 0.2 points.
	if utf8.RuneCountInString(stem) < leastInside {
		return nil
	}
	for _, spelling := range x.containing(stem) {
		terms = append(terms, x.spellingTerms[spelling])
	}
	letters := 0
	for end := range stem {
		if letters++; letters > leastStart {
			terms = x.appendTerm(terms, stem[:end])
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// containing finds the spellings that have part in them.
func (x *Index) containing(part string) []int32 {
	x.sieving.Do(func() { x.sieve = newSieve(&x.spellings) })
	return x.sieve.containing(part)
}
