package agentrun

var (
	Cut    = cut
	Newest = newest
)
