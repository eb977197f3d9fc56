package dataset

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// Index numbers distinct strings from 0, in the order in which it meets them.
// The zero value is empty. Find is safe for concurrent use while nothing is added.
type Index struct {
	list  Strings
	slots []slot // open addressing, at most 5/8 full

	byValue []int32 // for addBatch: 1 + the number of each id that is a small whole number, or 0
	touched int32   // only keeps the compiler from dropping addBatch's early loads
}

// A key stands for a string in a slot, so that finding one costs a single cache
// miss. Most ids fit in it whole. A longer one is known by 95 bits of hash: even
// among MaxNodes of them, the chance that two agree is under one in 10^11.
type key struct {
	head uint64 // bytes 0 to 7, or a hash
	tail uint32 // bytes 8 to 10 under the length, or another hash under longKey
}

type slot struct {
	head   uint64
	tail   uint32
	number int32 // 1 + the string's number; 0 in a free slot
}

const (
	maxShort = 11
	longKey  = 1 << 31
)

// Random salts keep a file from being built to collide. No result depends on them.
var (
	longSalt, secondSalt = maphash.MakeSeed(), maphash.MakeSeed()
	headSalt, tailSalt   = rand.Uint64(), rand.Uint64()
)

func keyOf(s string) key {
	n := len(s)
	size := uint32(n) << 24
	switch {
	case n > maxShort:
		return key{maphash.String(longSalt, s), longKey | uint32(maphash.String(secondSalt, s))}
	case n >= 8:
		return key{uint64(load32(s)) | uint64(load32(s[4:]))<<32, size | load32(s[n-4:])>>8}
	case n >= 4:
		return key{uint64(load32(s)) | uint64(load32(s[n-4:]))<<32, size}
	case n > 0:
		return key{uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16, size}
	}
	return key{}
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// home is the first slot to try for k.
func (x *Index) home(k key) int {
	hi, lo := bits.Mul64(k.head^headSalt, uint64(k.tail)^tailSalt)
	at, _ := bits.Mul64((hi^lo)*0x9e3779b97f4a7c15, uint64(len(x.slots)))
	return int(at)
}

// NewIndex indexes a list, such as a dataset's IDs, without copying or changing
// it. Of repeats, Find gives the first.
func NewIndex(list Strings) *Index {
	x := &Index{list: Strings{
		Ends:  list.Ends[:len(list.Ends):len(list.Ends)],
		Bytes: list.Bytes[:len(list.Bytes):len(list.Bytes)],
	}}
	x.slots = make([]slot, 2*list.Len()+16)
	for i := range list.Len() {
		k := keyOf(list.View(i))
		if at := x.locate(k); at.number == 0 {
			*at = slot{k.head, k.tail, int32(i) + 1}
		}
	}
	return x
}

// Len is the number of strings.
func (x *Index) Len() int { return x.list.Len() }

// Strings lists the strings by number. It shares the index's memory.
func (x *Index) Strings() Strings { return x.list }

// Find gives the number of s, if it is in the index.
func (x *Index) Find(s string) (int32, bool) {
	if x.slots == nil {
		return -1, false
	}
	number := x.locate(keyOf(s)).number
	return number - 1, number != 0
}

// Add gives the number of s, which it copies into the index if it is new.
func (x *Index) Add(s string) int32 {
	x.reserve(1)
	return x.insert(keyOf(s), s)
}

func (x *Index) insert(k key, s string) int32 {
	at := x.locate(k)
	if at.number == 0 {
		x.list.Append(s)
		*at = slot{k.head, k.tail, int32(x.list.Len())}
	}
	return at.number - 1
}

// locate finds the slot that holds k, or the free one where it belongs.
func (x *Index) locate(k key) *slot {
	for i := x.home(k); ; i++ {
		if i == len(x.slots) {
			i = 0
		}
		at := &x.slots[i]
		if at.number == 0 || at.head == k.head && at.tail == k.tail {
			return at
		}
	}
}

// reserve makes room for more strings.
func (x *Index) reserve(more int) {
	if 8*(x.Len()+more) <= 5*len(x.slots) {
		return
	}
	old := x.slots
	x.slots = make([]slot, 3*(x.Len()+more)+16)
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		i := x.home(key{s.head, s.tail})
		for x.slots[i].number != 0 {
			if i++; i == len(x.slots) {
				i = 0
			}
		}
		x.slots[i] = s
	}
}

// batchSize is how many strings addBatch takes: enough to keep the memory system
// busy, few enough for their slots to stay in the first-level cache.
const batchSize = 256

// addBatch is Add for as many strings as there are numbers, at most batchSize,
// from list's first on. It first touches the slot that each will need, in a loop
// with no work between the loads, so that the cache misses overlap.
func (x *Index) addBatch(list *Strings, first int, numbers []int32) {
	x.reserve(len(numbers))
	var (
		values, unknown [batchSize]int32
		keys            [batchSize]key
		places          [batchSize]int
		n               int // in unknown
		sum             int32
	)
	for i := range numbers {
		values[i] = smallValue(list.View(first + i))
	}
	for i := range numbers {
		if numbers[i] = -1; int(uint32(values[i])) < len(x.byValue) {
			numbers[i] = x.byValue[values[i]] - 1
		}
	}
	for i, number := range numbers {
		if number < 0 {
			unknown[n], keys[n] = int32(i), keyOf(list.View(first+i))
			places[n] = x.home(keys[n])
			n++
		}
	}
	for _, place := range places[:n] {
		sum += x.slots[place].number + x.slots[min(place+1, len(x.slots)-1)].number
	}
	x.touched = sum
	for j, i := range unknown[:n] {
		numbers[i] = x.insert(keys[j], list.View(first+int(i)))
		x.remember(values[i], numbers[i])
	}
}

// smallValue is the value of a whole number of up to 9 digits without a leading 0, or -1.
func smallValue(s string) (value int32) {
	if len(s) == 0 || len(s) > 9 || s[0] == '0' {
		return -1
	}
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 {
			return -1
		}
		value = 10*value + int32(digit)
	}
	return value
}

// remember fills byValue, which is a twelfth the size of the slots where ids
// count up, and so stays in the cache. It is held to 16 bytes an id.
func (x *Index) remember(value, number int32) {
	if v := int(value); v >= 0 && v < max(4*x.Len(), 1<<16) {
		if v >= len(x.byValue) {
			x.byValue = append(x.byValue, make([]int32, v+1-len(x.byValue))...)
		}
		x.byValue[v] = number + 1
	}
}
