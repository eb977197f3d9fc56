//go:build !purego

package linegraph

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// addRows is addRowsPortable, but may run on to the next multiple of lanes in
// both rows. The caller leaves room for that.
func addRows(dst, src []float32, terms []term, length int) {
	if !hasAVX2 {
		addRowsPortable(dst, src, terms, length)
		return
	}
	addRowsAVX2(&dst[0], &src[0], &terms[0], len(terms), length)
}

func rankRows(top []uint32, rows []float32, stride int, mask uint32) {
	if !hasAVX2 {
		rankRowsPortable(top, rows, stride, mask)
		return
	}
	clear(top)
	rankRowsAVX2(&top[0], &rows[0], len(top), len(rows), stride, mask)
}

//go:noescape
func addRowsAVX2(dst, src *float32, terms *term, count, length int)

//go:noescape
func rankRowsAVX2(top *uint32, rows *float32, topLen, rowsLen, stride int, mask uint32)
