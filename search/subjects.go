package search

import "github.com/kith/kith/internal/base/kernel"

// subjects gives the nodes' relevance to each subject that an OR asks for, or
// nil if there is only one. Alternatives whose relevance is correlated over the
// graph, as that of samba and smb is, are one subject, which earns 0.9
// points. Subjects earn 6 to 15 on two topics joined by OR.
func (s *searcher) subjects(nodes []int32) (subjects [][]float32) {
	const leastCorrelation = 0.1
	count := len(s.alternatives)
	columns, sums, squares := make([][]float32, count), make([]float64, count), make([]float64, count)
	covariance := func(a, b int) float64 {
		return float64(kernel.Dot(columns[a], columns[b])) - sums[a]*sums[b]/float64(s.Data.Nodes())
	}
	same := newForest(count, func(int32) float64 { return 0 })
	for a, alternative := range s.alternatives {
		columns[a] = alternative.at(nodes)
		for _, value := range columns[a] {
			sums[a] += float64(value)
		}
		squares[a] = covariance(a, a)
		for b := range a {
			if c := covariance(a, b); c > 0 && c*c >= leastCorrelation*leastCorrelation*squares[a]*squares[b] {
				same.join(int32(a), int32(b))
			}
		}
	}
	for a, column := range columns {
		root := same.root(int32(a))
		if int(root) == a && sums[a] > 0 {
			subjects = append(subjects, column)
		}
		for i, value := range column {
			columns[root][i] = max(columns[root][i], value)
		}
	}
	if len(subjects) < 2 {
		return nil
	}
	return subjects
}
