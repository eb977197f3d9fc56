package score

import (
	"container/heap"
	"slices"
)

// pairUp gives each row of a sparse table its own column, or unpaired, so that
// the chosen cells have the greatest sum. It is the Hungarian method by
// shortest augmenting paths (Jonker and Volgenant, 1987), visiting only the
// cells that exist.
func pairUp(table [][]cell, columns int) []int32 {
	rows := len(table)
	p := pairing{
		table:    table,
		columnOf: slices.Repeat([]int32{unpaired}, rows),
		profit:   make([]int64, rows),
		columns:  make([]column, columns+rows), // a spare for each row, worth nothing
		spares:   int32(columns),
	}
	for j := range p.columns {
		p.columns[j].row = unpaired
	}
	for row := range int32(rows) {
		p.augment(row)
	}
	for row, j := range p.columnOf {
		if j >= p.spares {
			p.columnOf[row] = unpaired
		}
	}
	return p.columnOf
}

// pairing keeps profit + price >= nodes for every cell of the rows taken so
// far, with equality for the chosen cells.
type pairing struct {
	table    [][]cell
	columnOf []int32
	profit   []int64
	columns  []column
	spares   int32
	queue    steps
	settled  []int32
}

type column struct {
	row             int32 // that holds it
	price, distance int64
	from            int32 // the row before it on the shortest path
	search          int32 // 1 + the row whose search last reached it
}

func (p *pairing) augment(start int32) {
	p.queue, p.settled = p.queue[:0], p.settled[:0]
	p.scan(start, start, 0)
	for {
		next := heap.Pop(&p.queue).(step)
		switch col := p.columns[next.column]; {
		case next.distance > col.distance: // since reached by a shorter path
		case col.row != unpaired:
			p.settled = append(p.settled, next.column)
			p.scan(start, col.row, next.distance)
		default:
			p.reprice(start, next.distance)
			for j := next.column; j != unpaired; {
				row := p.columns[j].from
				p.columns[j].row = row
				j, p.columnOf[row] = p.columnOf[row], j
			}
			return
		}
	}
}

func (p *pairing) scan(start, row int32, distance int64) {
	reach := func(c cell) {
		col := &p.columns[c.with]
		d := distance + p.profit[row] + col.price - int64(c.nodes)
		if col.search != start+1 || d < col.distance {
			col.search, col.distance, col.from = start+1, d, row
			heap.Push(&p.queue, step{d, c.with, col.row == unpaired})
		}
	}
	for _, c := range p.table[row] {
		reach(c)
	}
	reach(cell{with: p.spares + row})
}

func (p *pairing) reprice(start int32, length int64) {
	p.profit[start] -= length
	for _, j := range p.settled {
		col := &p.columns[j]
		col.price += length - col.distance
		p.profit[col.row] -= length - col.distance
	}
}

type step struct {
	distance int64
	column   int32
	free     bool
}

// steps is a heap, nearest first. Counts tie often, and taking a free column
// first then ends the search at once.
type steps []step

func (s steps) Len() int      { return len(s) }
func (s steps) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s steps) Less(i, j int) bool {
	return s[i].distance < s[j].distance || s[i].distance == s[j].distance && s[i].free && !s[j].free
}
func (s *steps) Push(x any) { *s = append(*s, x.(step)) }
func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
