package matrix_test

import (
	"fmt"

	"github.com/kith/kith/matrix"
)

// Scan reads a matrix of any size in little memory.
func ExampleScan() {
	ages := &matrix.Dense{Rows: 2, Cols: 1, Data: []float32{34, 41}}
	places := &matrix.Dense{Rows: 2, Cols: 2, Data: []float32{59.9, 10.7, -12, -77}}
	err := matrix.Scan(matrix.Beside(ages, places), func(first int, block *matrix.Dense) error {
		for i := range block.Rows {
			fmt.Println(first+i, block.Row(i))
		}
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// 0 [34 59.9 10.7]
	// 1 [41 -12 -77]
}
