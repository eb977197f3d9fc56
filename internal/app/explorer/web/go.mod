module github.com/kith/kith/internal/app/explorer/web

go 1.26.0

ignore ./node_modules

require github.com/evanw/esbuild v0.28.2

require golang.org/x/sys v0.0.0-20220715151400-c0bba94af5f8 // indirect
