package dataset

import "github.com/kith/kith/internal/bounds"

// Valid reports whether s, perhaps read from a file, has its strings within its bytes.
func (s *Strings) Valid() bool { return bounds.AscendsTo(s.Ends, len(s.Bytes)) }
