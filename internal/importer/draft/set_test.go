package draft_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/internal/importer/draft"
)

func addGet(t *testing.T, set *draft.Set, name, path string) *draft.Route {
	t.Helper()
	route := set.NewRoute("shop")
	route.Method = http.MethodGet
	route.Name = name
	route.Path = path
	if err := set.Add(route); err != nil {
		t.Fatal(err)
	}
	return route
}

func TestToolNamesFitAndStayDistinct(t *testing.T) {
	const long = "list_core_v1_namespaced_horizontal_pod_autoscaler_for_all_namespaces"
	names := []string{long, long, strings.Replace(long, "v1", "v2", 1), strings.Repeat("a", 49), strings.Repeat("a", 49), strings.Repeat("b", 200), "jq_query"}
	for _, prefix := range []string{"", "staging"} {
		set := draft.NewSet(prefix)
		for _, name := range names {
			addGet(t, set, name, "/a")
		}
		card := set.Finish()[0]
		taken := map[string]bool{"jq_query": true}
		for _, route := range card.Config.Routes {
			name := card.ToolName(route.Name)
			if len(name) > 49 || taken[name] {
				t.Errorf("%s is too long, or taken", name)
			}
			taken[name] = true
		}
	}
}

func TestALongNameKeepsItsEnds(t *testing.T) {
	set := draft.NewSet("")
	if got := set.FitName("list_core_v1_namespaced_horizontal_pod_autoscaler_for_all_namespaces"); !strings.HasPrefix(got, "list_pod_autoscaler_for_all_namespaces_") {
		t.Errorf("got %s", got)
	}
	if fits := strings.Repeat("a", 49); set.FitName(fits) != fits {
		t.Error("a name of 49 characters was changed")
	}
}

func TestAGetNamedForAChangeIsAWrite(t *testing.T) {
	for route, isWrite := range map[string]bool{
		"send_message /a": true, "trigger_build /a": true, "a /bot/sendMessage": true, "a /chat.postMessage": true,
		"a /jobs/{{id}}/cancel/": true, "a /v1/{{name}}:restart": true, "a /delete.php": true,
		"settings /updates": false, "post_list /post": false, "a /add-ons": false, "a /address/{{delete}}": false, "get_merge /pulls/merge": false,
	} {
		name, path, _ := strings.Cut(route, " ")
		set := draft.NewSet("")
		added := addGet(t, set, name, path)
		set.Finish()
		isNamed := strings.Contains(set.String(), "only reads: "+name)
		if (added.ReadOnly != nil && !*added.ReadOnly) != isWrite || isNamed != isWrite {
			t.Errorf("%s: want a write: %v; got %s", route, isWrite, set)
		}
	}
}
