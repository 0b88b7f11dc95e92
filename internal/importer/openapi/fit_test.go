package openapi_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
)

func listedNames(route *cards.Route) (names []string) {
	for _, p := range route.Parameters {
		if p.Listed == nil {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestAWideListShowsItsPlainFiltersAndTakesAll(t *testing.T) {
	var filters []string
	for _, ending := range []string{"__n", "__ic", "__nic", "__iew", "__isw", "__empty", ""} {
		filters = append(filters, repeat(60, "{name: field%d"+ending+", in: query, description: A filter., schema: {items: {type: string}}}"))
	}
	route := firstRoute(imported(t, reading(strings.Join(filters, ", ")+", "+query("q", text, "Search."), list)))
	listed := listedNames(route)
	if len(route.Parameters) != 421 || len(listed) != 61 || !slices.Contains(listed, "q") {
		t.Errorf("of %d parameters, these are listed: %v", len(route.Parameters), listed)
	}
	const want = "It takes 360 more optional arguments than it shows. Some are named as another with an ending, like field0__n: __n, __ic, __nic, __iew, __isw, __empty."
	if route.Description != want {
		t.Errorf("got %s", route.Description)
	}
}

func TestTheLongestNamesAreUnlistedFirst(t *testing.T) {
	const required = "{name: the_longest_name_of_all_is_required, in: query, required: true}"
	route := firstRoute(imported(t, reading(repeat(500, "{name: a_rather_long_name%d, in: query}")+", {name: q, in: query}, "+required, list)))
	listed := listedNames(route)
	if len(route.Parameters) != 502 || len(listed) == 502 || !slices.Equal(listed[len(listed)-2:], []string{"q", "the_longest_name_of_all_is_required"}) {
		t.Errorf("of %d parameters, these are listed: %v", len(route.Parameters), listed)
	}
	if !strings.Contains(route.Description, "Their names include a_rather_long_name") {
		t.Errorf("got %s", route.Description)
	}
}

func TestInnerDescriptionsGoBeforeASchemaPasses5000Bytes(t *testing.T) {
	inner := repeat(60, "f%d: {type: string, description: '"+strings.Repeat("inner ", 20)+"'}")
	got := inputSchema(imported(t, posting("{properties: {a: {description: Outer., properties: {"+inner+"}}}}")))
	if len(got) > 5000 || !strings.Contains(got, "Outer.") || !strings.Contains(got, `"f59"`) {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}

func TestARepeatedSchemaIsDescribedOnce(t *testing.T) {
	got := inputSchema(imported(t, posting("{properties: {from: {$ref: '#/place'}, to: {$ref: '#/place'}}}"), "place: {properties: {zip: {description: Five digits.}}}"))
	if strings.Count(got, `"zip"`) != 2 || strings.Count(got, "Five digits.") != 1 {
		t.Errorf("got %s", got)
	}
}

func TestDateTimeIsKeptAtEveryDetail(t *testing.T) {
	const since = "{name: since, in: query, schema: {anyOf: [{type: string, format: date-time}, {type: 'null'}]}}, "
	for _, others := range []int{0, 350} {
		if got := inputSchema(imported(t, reading(since+repeat(others, "{name: p%d, in: query, description: Something that filters.}"), list))); !strings.Contains(got, `"format":"date-time"`) {
			t.Errorf("beside %d others: got %.200s", others, got)
		}
	}
}
