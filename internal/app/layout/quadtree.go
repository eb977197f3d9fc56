package layout

// quadtree sums the push of distant nodes a cell at a time (Barnes and Hut, 1986).
type quadtree struct {
	bodies []body
	cells  []cell // each before its children
}

type body struct {
	Point
	mass float64
	node int32
}

type cell struct {
	Point  // the centre of mass
	mass   float64
	near   float64 // the squared distance within which it must be opened
	next   int32   // the first cell that is not inside it
	lo, hi int32   // a leaf's bodies
}

const leafSize = 6

func (t *quadtree) build(points []Point, masses []float64) {
	if t.bodies == nil {
		t.bodies = make([]body, len(points))
		for v := range t.bodies {
			t.bodies[v].node = int32(v)
		}
	}
	for i, b := range t.bodies {
		t.bodies[i] = body{points[b.node], masses[b.node], b.node}
	}
	t.cells = t.cells[:0]
	t.add(0, len(points))
}

func (t *quadtree) add(lo, hi int) {
	if lo == hi {
		return
	}
	var c cell
	low, high := t.bodies[lo].Point, t.bodies[lo].Point
	for _, b := range t.bodies[lo:hi] {
		c.Point, c.mass = c.plus(b.times(b.mass)), c.mass+b.mass
		low, high = Point{min(low.X, b.X), min(low.Y, b.Y)}, Point{max(high.X, b.X), max(high.Y, b.Y)}
	}
	c.Point, c.near = c.times(1/c.mass), high.minus(low).squared()+1e-12
	at := len(t.cells)
	t.cells = append(t.cells, c)
	if hi-lo <= leafSize || !(c.near > 1e-9) {
		c.lo, c.hi = int32(lo), int32(hi)
	} else {
		middle := low.plus(high).times(0.5)
		below := func(p Point) bool { return p.Y < middle.Y }
		half := t.divide(lo, hi, func(p Point) bool { return p.X < middle.X })
		left, right := t.divide(lo, half, below), t.divide(half, hi, below)
		t.add(lo, left)
		t.add(left, half)
		t.add(half, right)
		t.add(right, hi)
	}
	c.next = int32(len(t.cells))
	t.cells[at] = c
}

// divide moves the bodies that pass a test to the front, and says where they end.
func (t *quadtree) divide(lo, hi int, first func(Point) bool) int {
	for i := lo; i < hi; i++ {
		if first(t.bodies[i].Point) {
			t.bodies[lo], t.bodies[i] = t.bodies[i], t.bodies[lo]
			lo++
		}
	}
	return lo
}

// push is the force on a unit mass at p, and how fast that changes with distance.
func (t *quadtree) push(p Point) (force Point, stiffness float64) {
	for i := int32(0); int(i) < len(t.cells); {
		c := &t.cells[i]
		if away := p.minus(c.Point); away.squared() > c.near {
			scale := c.mass / away.squared()
			force, stiffness, i = force.plus(away.times(scale)), stiffness+scale, c.next
			continue
		}
		for _, b := range t.bodies[c.lo:c.hi] {
			if away := p.minus(b.Point); away != (Point{}) {
				scale := b.mass / (away.squared() + 1e-9)
				force, stiffness = force.plus(away.times(scale)), stiffness+scale
			}
		}
		i++
	}
	return force, stiffness
}
