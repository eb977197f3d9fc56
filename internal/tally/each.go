package tally

// AddEach counts one positive amount for each of the labels.
func (t *Tally) AddEach(each []int32, amount float32) {
	sums, labels, seen := t.Sums, t.labels, t.seen
	for _, label := range each {
		before := sums[label]
		sums[label], labels[seen] = before+amount, label
		seen += isZero(before)
	}
	t.seen = seen
}
