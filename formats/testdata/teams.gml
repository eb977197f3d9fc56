graph [
  node [ id 0 label "ann" team "sales" ]
  node [ id 1 label "bo" ]
  edge [ source 0 target 1 ]
]
