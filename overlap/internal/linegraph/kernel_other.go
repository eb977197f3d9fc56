//go:build !amd64 || purego

package linegraph

func addRows(dst, src []float32, terms []term, length int) { addRowsPortable(dst, src, terms, length) }

func rankRows(top []uint32, rows []float32, stride int, mask uint32) {
	rankRowsPortable(top, rows, stride, mask)
}
