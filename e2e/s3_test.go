package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hookcard/hookcard/internal/needs"
)

// MinIO checks each signature as S3 does.
func TestTheS3CardWorksOnMinIO(t *testing.T) {
	t.Parallel()
	const accessKey, secretKey = "test-access-key", "test/secret+key"
	data, address := t.TempDir(), freeAddress(t)
	if err := os.Mkdir(filepath.Join(data, "shop"), 0o700); err != nil { // a folder is a bucket
		t.Fatal(err)
	}
	minio := exec.Command(needs.Program(t, "minio"), "server", data, "--quiet", "--address", address)
	minio.Env = append(environment(t), "MINIO_ROOT_USER="+accessKey, "MINIO_ROOT_PASSWORD="+secretKey, "MINIO_UPDATE=off", "MINIO_BROWSER=off")
	minio.Stderr = t.Output()
	start(t, minio)
	awaitOK(t, "http://"+address+"/minio/health/cluster")

	serve := func(secretKey string) *mcp.ClientSession {
		cmd := hookcard(t, "serve", "../examples/apis/s3.yaml")
		cmd.Env = append(cmd.Env, "S3_URL=http://"+address, "AWS_ACCESS_KEY_ID="+accessKey, "AWS_SECRET_ACCESS_KEY="+secretKey)
		return connect(t, &mcp.CommandTransport{Command: cmd}, handshakeRevision, nil)
	}
	session := serve(secretKey)
	call := func(tool string, arguments map[string]string) string {
		arguments["bucket"] = "shop"
		text, _ := json.Marshal(arguments)
		got := callTool(t, session, tool, string(text))
		if got.IsError {
			t.Errorf("%s %s: %s", tool, text, got.Text)
		}
		return got.Text
	}
	for _, key := range []string{"plain.txt", "reports/week 1.txt", "a+b.txt", "größe/日本語.txt", "50% (a=b;c),$@!*'~.txt", "what?#.txt"} {
		call("s3_put_object", map[string]string{"key": key, "text": "text of " + key})
		expectText(t, call("s3_get_object", map[string]string{"key": key}), "text of "+key)
		expectText(t, call("s3_list_objects", map[string]string{"prefix": key}), `"key":"`+key)
	}
	expectText(t, callTool(t, serve("another-secret"), "s3_list_objects", `{"bucket":"shop"}`).Text, "SignatureDoesNotMatch")
}
