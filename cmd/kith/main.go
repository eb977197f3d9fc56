// Command kith finds the communities that matter in a network.
package main

import (
	"os"

	"github.com/kith/kith/internal/app/cli"
)

func main() { os.Exit(cli.Main()) }
