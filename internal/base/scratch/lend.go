package scratch

// Lend has a *dataset.Builder keep to a space's memory limit, without that being
// in its public methods. Package dataset sets it. Call it before adding anything;
// the dataset takes the space over.
var Lend func(builder any, space *Space)
