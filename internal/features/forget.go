package features

import "github.com/kith/kith/dataset"

// Forget blanks some terms of the vocabulary. Their columns stay, and no text fills them.
func (e *Encoder) Forget(unwanted func(term string) bool) {
	for _, s := range e.sources {
		if w, ok := s.Source.(*words); ok {
			var names dataset.Strings
			for _, term := range w.terms.names.All() {
				if unwanted(term) {
					term = ""
				}
				names.Append(term)
			}
			w.terms.names = names
		}
	}
}
