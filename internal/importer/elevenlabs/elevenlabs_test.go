package elevenlabs_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

func TestAnAgentsToolsSendTheirRequests(t *testing.T) {
	agent, err := os.ReadFile("../testdata/agent.elevenlabs.json")
	if err != nil {
		t.Fatal(err)
	}
	api := importtest.NewAPI(t)
	api.Call(t, string(agent), "book_table", `{"place":"p","guests":2,"name":"n"}`).HasLines(t,
		"POST /v/places/p/7?source=voice&api_key=api-key&lang=en", "X-Caller: 7", `body: {"guests":2,"customer":{"name":"n","id":7}}`)
	api.Call(t, string(agent), "leave_note", `{"text":"t"}`).HasLines(t, "X-Note: ${HOME}", "body: text=t&priority=2&user_id=7")
}

func TestAParameterThatSharesAQueryValueIsRequired(t *testing.T) {
	const tool = `{"name": "t", "api_schema": {"url": "https://example.com/a?where=draft AND day<{day}",
		"path_params_schema": {"day": {"type": "string", "required": false}}}}`
	result := importtest.Import(t, tool, importer.Options{})
	importtest.Load(t, result)
	if day := result.Cards[0].Config.Routes[0].Parameters[0]; !day.IsRequired() {
		t.Errorf("got\n%s", result.YAML)
	}
}

func TestAResponseFilterHidesTheRest(t *testing.T) {
	const tool = `{"name": "t", "api_schema": {"url": "https://example.com", "response_filter": {"mode": "allow", "filters": ["booking.id", "booking.id.0"]}}}`
	answer := importtest.NewAPI(t).Call(t, tool, "t", "{}").Answer
	if !strings.Contains(strings.ReplaceAll(answer, " ", ""), `"booking.id":5`) || strings.Contains(answer, "cost") {
		t.Errorf("got %s", answer)
	}
}

func TestSettings(t *testing.T) {
	for setting, want := range map[string]string{
		`"response_timeout_secs": 45`:        "timeout: 45s",
		`"response_timeout_secs": "n/a"`:     `is "n/a", not 1 or more seconds`,
		`"execution_mode": "async"`:          "executionMode: background",
		`"tool_error_handling_mode": "hide"`: "errorHandling: hide",
		`"assignments": [{}]`:                "its assignments are not carried over",
	} {
		tool := `{"type": "Webhook", "name": "t", "api_schema": {"url": "https://example.com"}, ` + setting + "}"
		importtest.Says(t, importtest.Import(t, tool, importer.Options{}), want)
	}
}
