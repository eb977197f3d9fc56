"""`python -m kith` runs the command, where pip's own script is not on the PATH."""

from kith_binary import main

main()
