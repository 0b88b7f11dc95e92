package e2e

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// toolUse is one way to use a tool, as an MCP call and as a command.
type toolUse struct {
	tool, arguments string
	serveFlags      []string
	command         []string // the cards' folder goes after its first word; nil if no command does this
}

var (
	directCall  = toolUse{tool: "t", arguments: "{}", command: []string{"call", "t"}}
	viaCallTool = toolUse{tool: "call_tool", arguments: `{"name":"t"}`, serveFlags: []string{"--search"}}
)

func queryOf(program string) toolUse {
	arguments := fmt.Sprintf(`{"program":%q}`, program)
	return toolUse{tool: "jq_query", arguments: arguments, serveFlags: []string{"--search"}, command: []string{"query", program}}
}

func searchFor(words string) toolUse {
	arguments := fmt.Sprintf(`{"query":%q}`, words)
	return toolUse{tool: "search_tools", arguments: arguments, serveFlags: []string{"--search"}, command: []string{"search", words}}
}

// timeEverywhere prints what the use costs on each transport and as a command. Every result must hold want.
func (u toolUse) timeEverywhere(t *testing.T, label, dir, want string) {
	for _, transport := range transports {
		t.Run(transport, func(t *testing.T) {
			m := startMeasured(t, transport, append([]string{dir}, u.serveFlags...)...)
			call := func() { m.call(u.tool, u.arguments, "", want) }
			var first cost
			var walls, cpus []time.Duration
			peak := m.peakMebibytesDuring(func() {
				first = m.costOf(call)
				for range 3 {
					later := m.costOf(call)
					walls = append(walls, later.wall)
					cpus = append(cpus, later.cpu)
				}
			})
			fmt.Printf("%-36s %-7s %7.1f ms %7.1f ms CPU %4d MiB   first call: %7.1f ms %7.1f ms CPU\n", label, transport,
				milliseconds(median(walls)), milliseconds(median(cpus)), peak, milliseconds(first.wall), milliseconds(first.cpu))
		})
	}
	if u.command == nil {
		return
	}
	t.Run("command", func(t *testing.T) {
		command := hookcard(t, append([]string{u.command[0], dir}, u.command[1:]...)...)
		began := time.Now()
		if output := run(t, command); !strings.Contains(output, want) {
			t.Errorf("got %.300s; want %s", output, want)
		}
		fmt.Printf("%-36s %-7s %7.1f ms\n", label, "command", milliseconds(time.Since(began)))
	})
}

// replyCase is one way to read a list from [newListAPI].
type replyCase struct {
	name, format string
	route        string // fields of the route that reads the list
	steps        string // fields of a route with steps over that one, which it calls list
	use          toolUse
	// want is in every result. Empty stands for the number of items.
	want string
}

const (
	pagedRoute  = "parameters: [{name: page, type: integer, in: query, required: false}], paging: {parameter: page, by: page}"
	firstID     = "1000000"
	countInList = `map(select(.id != 0)) | "counted \(length) items"`
)

// writeCard returns the folder of a card for a list of this size, and what a result must hold.
func (c replyCase) writeCard(t *testing.T, url string, bytes int) (dir, want string) {
	fields := fmt.Sprintf("path: /%s/%d, %s", c.format, bytes, c.route)
	if c.steps != "" {
		fields = c.steps + "}, {name: list, listed: false, " + fields
	}
	dir = t.TempDir()
	writeFile(t, filepath.Join(dir, "card.yaml"), oneRoute(url, "", fields))
	items := listFormats[c.format].itemsIn(bytes)
	if c.route == pagedRoute {
		_, items = listFormats[c.format].itemsInPages(bytes)
	}
	if c.want == "" {
		return dir, fmt.Sprintf("counted %d items", items)
	}
	return dir, c.want
}

func (c replyCase) timeAtEachSize(t *testing.T) {
	for _, bytes := range []int{10_000, 1_000_000, 10_000_000} {
		t.Run(fmt.Sprint(c.name, "/", bytes), func(t *testing.T) {
			dir, want := c.writeCard(t, newListAPI(t, 0), bytes)
			c.use.timeEverywhere(t, fmt.Sprintf("%s, %d KB", c.name, bytes/1000), dir, want)
		})
	}
}

var (
	cutReply    = replyCase{name: "cut", format: "narrow", use: directCall, want: firstID}
	shortened   = replyCase{name: "shortened", format: "wide", use: viaCallTool, want: "shortened"}
	transformed = replyCase{name: "transformed", format: "narrow", route: "transform: '" + countInList + "'", use: directCall}
	csvReply    = replyCase{name: "CSV", format: "csv", route: "responseType: csv", use: directCall, want: firstID}
	htmlReply   = replyCase{name: "HTML", format: "html", use: directCall, want: firstID}
)

func pagedQuery(format string) replyCase {
	return replyCase{name: "query " + format, format: format, route: pagedRoute, use: queryOf(`call_all("t") | ` + countInList)}
}

func TestScaleOfQueries(t *testing.T) {
	skipUnlessMeasuring(t)
	for _, format := range []string{"wide", "narrow", "tiny"} {
		pagedQuery(format).timeAtEachSize(t)
	}
}

func TestScaleOfReplies(t *testing.T) {
	skipUnlessMeasuring(t)
	for _, c := range []replyCase{
		cutReply, shortened, transformed, csvReply, htmlReply,
		{name: "mapped", format: "narrow", route: "responseMapping: {ids: '$[*].id'}", use: directCall, want: firstID},
		{name: "steps", format: "narrow", steps: "steps: [{call: list, as: a}, {call: list}], transform: '$a[0].id'", want: firstID, use: directCall},
		{name: "XML", format: "xml", route: "responseType: xml", use: directCall, want: firstID},
		{name: "NDJSON", format: "ndjson", route: "responseType: ndjson", use: directCall, want: firstID},
		{name: "SSE", format: "sse", route: "responseType: sse", use: directCall, want: firstID},
	} {
		c.timeAtEachSize(t)
	}
}

func TestScaleOfSearch(t *testing.T) {
	skipUnlessMeasuring(t)
	for _, tools := range []int{100, 1000, 10_000} {
		t.Run(strconv.Itoa(tools), func(t *testing.T) {
			dir := t.TempDir()
			writeManyFiles(t, newListAPI(t, 0), dir, tools/10)
			searchFor("restock an item in store 77").timeEverywhere(t, fmt.Sprintf("search, %d tools", tools), dir, "restock_77(")
		})
	}
}

func TestScaleOfRedaction(t *testing.T) {
	skipUnlessMeasuring(t)
	for _, bytes := range []int{10_000, 10_000_000} {
		for _, secrets := range []int{1, 20, 200} {
			t.Run(fmt.Sprint(bytes, "/", secrets), func(t *testing.T) {
				url := newListAPI(t, 0)
				dir, want := cutReply.writeCard(t, url, bytes)
				for i := range secrets {
					writeFile(t, filepath.Join(dir, fmt.Sprint(i, ".token")), fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})))
					card := fmt.Sprintf("config: {baseUrl: '%s', defaultHeaders: {X-Api-Key: '${file:%[2]d.token}'}, routes: [{name: t%[2]d}]}", url, i)
					writeFile(t, filepath.Join(dir, fmt.Sprint(i, ".yaml")), card)
				}
				directCall.timeEverywhere(t, fmt.Sprintf("%d secrets, %d KB", secrets, bytes/1000), dir, want)
			})
		}
	}
}

// TestMemoryAtOnce makes many calls at once over HTTP, from ten callers, to an API that takes 200 ms.
func TestMemoryAtOnce(t *testing.T) {
	skipUnlessMeasuring(t)
	var keys []string
	for i := range 10 {
		keys = append(keys, fmt.Sprint(measuredKey, i))
	}
	for _, c := range []struct {
		replyCase
		calls, bytes int
	}{
		{pagedQuery("wide"), 100, 10_000},
		{pagedQuery("wide"), 100, 1_000_000},
		{pagedQuery("narrow"), 5, 10_000_000},
		{cutReply, 30, 10_000_000},
		{shortened, 30, 10_000_000},
		{transformed, 30, 10_000_000},
		{csvReply, 30, 10_000_000},
		{htmlReply, 30, 10_000_000},
	} {
		t.Run(fmt.Sprint(c.name, "/", c.bytes), func(t *testing.T) {
			dir, want := c.writeCard(t, newListAPI(t, 200*time.Millisecond), c.bytes)
			m := startMeasured(t, "http", append([]string{dir, "--clients", writeClients(t, keys...)}, c.use.serveFlags...)...)
			var all cost
			peak := m.peakMebibytesDuring(func() {
				all = m.costOf(func() {
					inParallel(c.calls, func(i int) { m.withKey(keys[i%len(keys)]).call(c.use.tool, c.use.arguments, "", want) })
				})
			})
			fmt.Printf("%3d at once: %-14s %6d KB %7.0f ms %7.0f ms CPU %4d MiB, of which the server %4d; %d workers left\n", c.calls, c.name, c.bytes/1000,
				milliseconds(all.wall), milliseconds(all.cpu), peak, m.mebibytes("VmHWM"), len(m.processes())-1)
		})
	}
}
