package importer_test

import (
	"os"
	"testing"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

// Whatever is imported must load without a fault.
func FuzzImport(f *testing.F) {
	for _, name := range []string{"docs.curl.sh", "browser.curl.sh", "shop.openapi.yaml", "forge.swagger.json", "agent.elevenlabs.json"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Add(`curl -G "example.com/{a}/$B?c" -d d=1 -H "E: $F" -u g`)
	f.Add(`curl example.com -F a=@b -F 'c=d;type=text/plain'`)
	f.Add(`curl example.com -u :`)
	f.Add(`curl -G 'example.com/a?c' -d c=0`)
	f.Add(`curl.exe example.com -H "A: $env:B" -d "{""c"":<d>,""e"":{{f}}}" --aws-sigv4 aws:amz:g:h`)
	f.Fuzz(func(t *testing.T, source string) {
		if result, err := importer.Import(t.Context(), []byte(source), importer.Options{BaseURL: "https://example.com/v"}); err == nil {
			importtest.Load(t, result)
		}
	})
}
