package partition

// heap holds nodes by gain, the highest first, and can change a node's gain.
type heap struct {
	entries []entry
	place   []int32 // by node: 1 + its index in entries, or 0
}

type entry struct {
	gain float32
	node int32
}

func (h *heap) empty() bool { return len(h.entries) == 0 }

// set adds v or changes its gain.
func (h *heap) set(v int32, gain float32) {
	i := int(h.place[v]) - 1
	if i < 0 {
		i = len(h.entries)
		h.entries = append(h.entries, entry{})
	} else if gain < h.entries[i].gain {
		h.sink(i, entry{gain, v})
		return
	}
	for ; i > 0 && h.entries[(i-1)/2].gain < gain; i = (i - 1) / 2 {
		h.put(i, h.entries[(i-1)/2])
	}
	h.put(i, entry{gain, v})
}

func (h *heap) pop() entry {
	top, last := h.entries[0], h.entries[len(h.entries)-1]
	h.entries = h.entries[:len(h.entries)-1]
	h.place[top.node] = 0
	if !h.empty() {
		h.sink(0, last)
	}
	return top
}

func (h *heap) sink(i int, e entry) {
	for child := 2*i + 1; child < len(h.entries); i, child = child, 2*child+1 {
		if child+1 < len(h.entries) && h.entries[child+1].gain > h.entries[child].gain {
			child++
		}
		if h.entries[child].gain <= e.gain {
			break
		}
		h.put(i, h.entries[child])
	}
	h.put(i, e)
}

func (h *heap) put(i int, e entry) {
	h.entries[i] = e
	h.place[e.node] = int32(i) + 1
}

func (h *heap) reset() {
	for _, e := range h.entries {
		h.place[e.node] = 0
	}
	h.entries = h.entries[:0]
}
