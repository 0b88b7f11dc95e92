package cards

import "github.com/hookcard/hookcard/cards/document"

// The values of Paging.By.
const (
	ByPage   = "page"
	ByOffset = "offset"
)

// Paging says how a list goes on over pages.
type Paging struct {
	document.Origin
	document.Switch
	Parameter string         `key:"parameter" like:"param" doc:"The parameter that takes the cursor, the page number or the offset."`
	By        string         `key:"by" enum:"page,offset" doc:"Counts in that parameter. An empty page, or reaching the total, ends the list."`
	First     *int           `key:"first" min:"0" doc:"Where counting starts. Default 1 for pages and 0 for offsets."`
	TryZero   bool           `key:"tryZero" doc:"For pages that may start at 0 or at 1. When all pages are read and no total is known, page 0 is asked for too, and other items there are an error."`
	Next      string         `key:"next" doc:"A jq program that gives the next cursor or, without parameter, the next URL. null, false or an empty string ends the list."`
	Items     string         `key:"items" doc:"A jq program that gives the list. Default: the reply itself, or its only member that is a list of objects."`
	Total     string         `key:"total" doc:"A jq program that gives the number of items on all pages. Default: X-Total-Count or X-Total."`
	Largest   *document.Node `key:"largest" doc:"Arguments to add when all pages are read, such as {limit: 100}."`
}
