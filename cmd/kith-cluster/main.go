// Command kith-cluster fits a kith model on many machines.
package main

import (
	"os"

	"github.com/kith/kith/internal/app/clustercli"
)

func main() { os.Exit(clustercli.Main()) }
