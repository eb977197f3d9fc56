package cover_test

import (
	"fmt"

	"github.com/kith/kith/cover"
)

func Example() {
	c := cover.New(3, []string{"work", "choir"}, []cover.Membership{
		{Node: 0, Community: 0, Strength: 1},
		{Node: 1, Community: 0, Strength: 0.25},
		{Node: 1, Community: 1, Strength: 0.75},
	})
	fmt.Println("strongest:", c.Labels())
	fmt.Println("members:", c.Members(), "sizes:", c.Sizes())
	fmt.Println("0 and 1 meet at", c.Names[c.Common(0, 1)])
	// Output:
	// strongest: [0 1 -1]
	// members: [[0 1] [1]] sizes: [2 1]
	// 0 and 1 meet at work
}
