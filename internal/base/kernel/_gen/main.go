// Command gen writes package kernel's amd64 assembly. It is a module of its
// own so that kith does not depend on avo. Run it with go generate.
package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // so that the code reads as assembly
)

func main() {
	ConstraintExpr("!purego")
	declareTables()
	for _, v := range []vectors{{8, false}, {16, true}} {
		for count := 2; count <= v.gemmVectors(); count++ {
			gemm(v, count)
		}
		for count := 2; count <= spmmVectors; count++ {
			spmm(v, count)
		}
		for count := 1; count <= scatterVectors; count++ {
			scatter(v, count)
		}
		peak(v)
		sift(v)
		agree(v)
		random(v)
		drop(v)
		gate(v)
		adam(v)
	}
	// Rows narrower than a register get a narrower one: a wide masked access
	// costs as much as an unmasked one, and straddles cache lines more often.
	for _, v := range []vectors{{4, false}, {8, false}, {4, true}, {8, true}, {16, true}} {
		gemm(v, 1)
		spmm(v, 1)
		dots(v)
		softmax(v)
	}
	linearAVX2()
	linearVNNI()
	longestHalf(vectors{8, false})
	gelu(vectors{8, false})
	gelu(vectors{16, true})
	Generate()
}
