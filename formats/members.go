package formats

// DefaultMaxMembers is the longest list of people that is linked by default.
const DefaultMaxMembers = 100
