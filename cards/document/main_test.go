package document_test

import (
	"flag"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases in every run, unless the command line says otherwise
	os.Exit(m.Run())
}
