package openapi_test

import (
	"strings"
	"testing"
)

const (
	list    = "{items: {properties: {id: {}}}}"
	text    = "{type: string}"
	integer = "{type: integer}"
	boolean = "{type: boolean}"
)

func query(name, schema, description string) string {
	return "{name: '" + name + "', in: query, schema: " + schema + ", description: '" + description + "'}, "
}

// envelope returns a reply that has these members beside its list, data.
func envelope(members string) string { return "{properties: {data: " + list + ", " + members + "}}" }

type pagingCase struct{ parameters, reply, want string }

func checkPaging(t *testing.T, cases map[string]pagingCase) {
	t.Helper()
	for name, c := range cases {
		if got := compact(firstRoute(imported(t, reading(c.parameters, c.reply))).Paging); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestPagingByCursor(t *testing.T) {
	cursor := query("cursor", text, "")
	after := query("starting_after", text, "")
	checkPaging(t, map[string]pagingCase{
		"a cursor":      {cursor, envelope("next_cursor: " + text), "{parameter:cursor,next:.next_cursor,items:.data}"},
		"within meta":   {cursor, envelope("meta: {properties: {cursor: {}, next_cursor: {}, total: " + integer + "}}"), "{parameter:cursor,next:.meta.next_cursor,items:.data,total:.meta.total}"},
		"a token":       {query("pageToken", text, ""), envelope("nextPageToken: " + text), "{parameter:pageToken,next:.nextPageToken,items:.data}"},
		"the same name": {query("continue", text, ""), envelope("metadata: {properties: {continue: {}}}"), "{parameter:continue,next:.metadata.continue,items:.data}"},
		"under next":    {query("after", text, ""), envelope("paging: {properties: {next: {properties: {after: {}, link: {}}}}}"), "{parameter:after,next:.paging.next.after,items:.data}"},
		"a safe name":   {query("page[cursor]", text, ""), envelope("next-cursor: " + text), "{parameter:page_cursor,next:.'next-cursor',items:.data}"},
		"a text page":   {query("page", text, ""), envelope("next_page: " + text), "{parameter:page,next:.next_page,items:.data}"},
		"a text offset": {query("offset", text, ""), envelope("offset: {type: string, description: For the next page.}"), "{parameter:offset,next:.offset,items:.data}"},
		"a number":      {cursor, envelope("next_cursor: " + integer), "{parameter:cursor,next:if .next_cursor == 0 then null else .next_cursor end,items:.data}"},
		"has_more ends it": {
			cursor, envelope("next_cursor: {}, has_more: " + boolean),
			"{parameter:cursor,next:if .has_more == false then null else .next_cursor end,items:.data}",
		},
		"the last item":              {after, envelope("has_more: " + boolean), "{parameter:starting_after,next:if .has_more == false then null else .data[-1].id end,items:.data}"},
		"last_id":                    {query("after", text, ""), envelope("last_id: {}, has_more: " + boolean), "{parameter:after,next:if .has_more == false then null else .last_id end,items:.data}"},
		"after a date":               {query("after", "{type: string, format: date-time}", ""), envelope("last_id: {}, has_more: " + boolean), ""},
		"an echo of the cursor":      {cursor, envelope("cursor: {description: The cursor of the current page.}"), ""},
		"one that must be asked for": {query("cursor", text, `Send "initial" at first.`), envelope("cursor: {}"), ""},
		"no cursor comes back":       {cursor, list, ""},
		"a page that is text":        {query("page", text, ""), envelope("next_page_token: " + text), "{parameter:page,next:.next_page_token,items:.data}"},
		"under another name":         {query("max_id", text, ""), envelope("next_max_id: " + text), "{parameter:max_id,next:.next_max_id,items:.data}"},
		"a token for later":          {query("syncToken", text, ""), envelope("nextSyncToken: " + text), ""},
		"a flag in text":             {cursor, envelope("next_page: {type: string, description: True if there are more.}"), ""},
		"the last item, unflagged":   {after, list, "{parameter:starting_after,next:.[-1].id}"},
		"after, with has_more":       {query("after", text, ""), envelope("has_more: " + boolean), "{parameter:after,next:if .has_more == false then null else .data[-1].id end,items:.data}"},
		"after alone":                {query("after", text, ""), list, ""},
		"no parameter takes it":      {"", envelope("next_cursor: " + text), ""},
	})
}

func TestPagingByURL(t *testing.T) {
	checkPaging(t, map[string]pagingCase{
		"in links":                 {query("page", integer, ""), envelope("links: {properties: {next: " + text + "}}"), "{next:.links.next,items:.data}"},
		"as an href":               {"", envelope("_links: {properties: {next: {properties: {href: {}}}}}"), "{next:._links.next.href,items:.data}"},
		"by its format":            {query("cursor", text, ""), envelope("next: {type: string, format: uri}"), "{next:.next,items:.data}"},
		"beside previous":          {query("cursor", text, ""), envelope("next: {}, previous: {}, count: " + integer), "{next:.next,items:.data,total:.count}"},
		"with no parameter":        {"", envelope("next: " + text), "{next:.next,items:.data}"},
		"an unexplained next_page": {"", envelope("next_page: " + text), "{next:.next_page,items:.data}"},
		"$top is no size":          {query("$top", integer, ""), envelope("'@odata.nextLink': {}"), "{next:.'@odata.nextLink',items:.data}"},
		"the next of a thing":      {"", envelope("title: {}, next_url: " + text), ""},
	})
}

func TestPagingByCounting(t *testing.T) {
	const pages, fromZero = "{parameter:page,by:page}", "{parameter:page,by:page,first:0}"
	page := query("page", integer, "")
	limit := query("limit", "{type: integer, maximum: 50}", "")
	checkPaging(t, map[string]pagingCase{
		"pages of no stated start": {page, list, "{parameter:page,by:page,tryZero:true}"},
		"minimum 0":                {query("page", "{type: integer, minimum: 0}", ""), list, fromZero},
		"default 0":                {query("page", "{type: integer, default: 0}", ""), list, fromZero},
		"zero-based":               {query("page", integer, "Page number, zero-based."), list, fromZero},
		"the first page is 0":      {query("page", integer, "The first page is 0."), list, fromZero},
		"minimum 0, default 1":     {query("page", "{type: integer, minimum: 0, default: 1}", ""), list, pages},
		"Spring":                   {page, envelope("totalElements: " + integer), "{parameter:page,by:page,first:0,items:.data,total:.totalElements}"},
		"an index of no origin":    {query("pageIndex", integer, ""), list, ""},
		"a page of a PDF":          {query("page", integer, "The page of the PDF to read."), list, ""},
		"a page's title":           {query("page", text, ""), list, ""},
		"a page of one thing":      {page, envelope("id: {}"), ""},
		"no list":                  {page + limit, "{properties: {text: {}}}", ""},
		"offsets":                  {query("offset", integer, "") + limit, list, "{parameter:offset,by:offset,largest:{limit:50}}"},
		"from 1":                   {query("startIndex", integer, "The 1-based index.") + limit, list, "{parameter:startIndex,by:offset,first:1,largest:{limit:50}}"},
		"an offset from UTC":       {query("offset", integer, "Minutes from UTC.") + limit, list, ""},
		"an offset in pages":       {query("offset", integer, "The page number.") + limit, list, ""},
		"an unexplained offset":    {query("offset", integer, ""), list, ""},
		"a start beside a total":   {query("start", integer, "") + limit, envelope("total: " + integer), "{parameter:start,by:offset,items:.data,total:.total,largest:{limit:50}}"},
		"a start beside an end":    {query("start", integer, "") + query("end", integer, "") + limit, envelope("total: " + integer), ""},
		"an undescribed reply":     {page + limit, "{}", "{parameter:page,by:page,tryZero:true,largest:{limit:50}}"},
		"undescribed, no size":     {page, "{type: object}", ""},
		"a file":                   {page + limit, "{type: string, format: binary}", ""},
		"the start of a range":     {query("start", integer, "") + limit, list, ""},
	})
}

func TestPagingFindsItemsAndTotal(t *testing.T) {
	page := query("page", integer, "")
	checkPaging(t, map[string]pagingCase{
		"beside errors":        {page, "{properties: {errors: " + list + ", users: " + list + "}}", "{parameter:page,by:page,tryZero:true,items:.users}"},
		"named as the path":    {page, "{properties: {users: " + list + ", orders: " + list + "}}", "{parameter:page,by:page,tryZero:true,items:.orders}"},
		"further down":         {page, "{properties: {_embedded: {properties: {users: " + list + "}}}}", "{parameter:page,by:page,tryZero:true,items:._embedded.users}"},
		"two lists":            {page, "{properties: {users: " + list + ", teams: " + list + "}}", ""},
		"ids beside two lists": {page, "{properties: {users: " + list + ", teams: " + list + ", objects: {items: " + text + "}}}", ""},
		"a total":              {page, envelope("total_count: " + integer), "{parameter:page,by:page,items:.data,total:.total_count}"},
		"a count of the page":  {page, envelope("count: " + integer), "{parameter:page,by:page,tryZero:true,items:.data}"},
		"a count beside a total": {
			page, envelope("count: {type: integer, description: Total number of items.}, total_count: " + integer),
			"{parameter:page,by:page,items:.data,total:.total_count}",
		},
		"a page in a list": {page, "{items: " + envelope("page: "+integer+", total: "+integer) + "}", "{parameter:page,by:page,items:.data,total:.total}"},
		"a total of pages": {page, envelope("total: {type: integer, description: The number of pages.}"), "{parameter:page,by:page,tryZero:true,items:.data}"},
		"a sum of money":   {page, envelope("total: {type: number}"), "{parameter:page,by:page,tryZero:true,items:.data}"},
	})
}

func TestLargestPage(t *testing.T) {
	for size, want := range map[string]string{
		query("per_page", integer, ""):                               "{per_page:100}",
		query("limit", "{type: integer, maximum: 250}", ""):          "{limit:250}",
		query("limit", "{type: integer, maximum: 2147483647}", ""):   "{limit:1000}",
		query("limit", "{type: integer, enum: [10, 25]}", ""):        "{limit:25}",
		query("limit", integer, "Between 1 and 40."):                 "{limit:40}",
		query("limit", integer, "Default 10, maximum is 30."):        "{limit:30}",
		query("limit", integer, "Orders on a page (20 max)."):        "{limit:20}",
		query("limit", "{type: integer, default: 500}", ""):          "",
		query("size", integer, "The width of a picture, in pixels."): "",
	} {
		paging := firstRoute(imported(t, reading(query("page", integer, "")+size, list))).Paging
		if got := strings.ReplaceAll(paging.Largest.String(), `"`, ""); got != want {
			t.Errorf("%s: got %s, want %s", size, got, want)
		}
	}
}

func TestALinkHeaderNeedsOnlyThePageSize(t *testing.T) {
	result := imported(t, "/orders: {get: {parameters: ["+query("per_page", integer, "")+"], responses: {200: {headers: {Link: {}}, schema: "+list+"}}}}")
	if got := compact(firstRoute(result).Paging); got != "{largest:{per_page:100}}" {
		t.Errorf("got %s", got)
	}
}

func TestWritesHaveNoPaging(t *testing.T) {
	paged := reading(query("page", integer, ""), list)
	for _, paths := range []string{strings.Replace(paged, "get:", "post:", 1), strings.Replace(paged, "/orders", "/purge", 1)} {
		if paging := firstRoute(imported(t, paths)).Paging; paging != nil {
			t.Errorf("%s: got %s", paths, compact(paging))
		}
	}
}

func TestSharedPagingStandsOnConfigUnlessItWouldBindAnotherRead(t *testing.T) {
	at := func(path, reply string) string {
		return strings.Replace(reading(query("page", integer, ""), reply), "/orders", path, 1) + ", "
	}
	lists := at("/a", list) + at("/b", list) + at("/c", envelope(""))
	config := imported(t, lists).Cards[0].Config
	if compact(config.Paging) != "{parameter:page,by:page,tryZero:true}" || config.Routes[0].Paging != nil || config.Routes[2].Paging == nil {
		t.Errorf("got %s", compact(&config))
	}
	config = imported(t, lists+at("/manual", text)).Cards[0].Config
	if config.Paging != nil || config.Routes[0].Paging == nil {
		t.Errorf("got %s", compact(&config))
	}
}
