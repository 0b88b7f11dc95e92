package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	atomicfile "github.com/natefinch/atomic"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/internal/importer"
)

type importCommand struct {
	Source  string   `arg:"" help:"A file, a URL, or - for stdin."`
	Output  string   `short:"o" placeholder:"FILE" help:"Write the card here, not to stdout."`
	Force   bool     `help:"Replace FILE if it exists, and keep the old one as FILE.bak."`
	BaseURL string   `name:"base-url" placeholder:"URL" help:"Where the API is, in place of what the source says."`
	Prefix  string   `placeholder:"WORD" help:"Put this before each tool's name."`
	Include []string `placeholder:"PATTERN" help:"Only the operations with this OpenAPI tag or id, Postman folder or name, or path. * matches anything."`
	Exclude []string `placeholder:"PATTERN" help:"Leave out the operations that match."`
	Name    string   `help:"The route's name, for curl and ElevenLabs; the card's, for OpenAPI and Postman."`

	EgressAllow string `var:"AGENT_EGRESS_ALLOW" kong:"-"`
	HTTPSOnly   bool   `var:"HOOKCARD_HTTPS_ONLY" name:"https-only" help:"Refuse to fetch the source over http://."`
}

func (*importCommand) Help() string {
	return `The source is an OpenAPI document (2.0 or 3), a Postman collection (2.0 or 2.1), a curl command or an ElevenLabs tool.
A summary on stderr names what was left out and the variables to set. Credentials in the source are not written.

Examples:

  hookcard import openapi.yaml --include orders -o cards/shop.yaml
  echo "curl https://api.example.com/orders/{id}" | hookcard import - --name get_order`
}

// generatedComment opens every card that the command writes.
const generatedComment = `# Made by hookcard import, and replaced whole by the next one. To tune it, write a second card with only the changes:
#   extends: NAME-OF-THIS-FILE
#   config: {routes: [{name: ROUTE, whenToUse: ...}]}
`

func (c *importCommand) Run(a *app) error {
	if strings.EqualFold(filepath.Ext(c.Output), ".json") {
		return usagef("the card is YAML; give -o a name that ends in .yaml")
	}
	toStdout := c.Output == "" || c.Output == "-"
	if !toStdout && namesFolder(c.Output) {
		return usagef("%s is a folder; give -o a file, such as %s", c.Output, filepath.Join(c.Output, "api.yaml"))
	}
	if _, err := os.Lstat(c.Output); err == nil && !toStdout && !c.Force {
		return c.alreadyThere()
	}
	result, err := c.convertWithProgress(a)
	if err != nil {
		return errors.New(printable(err.Error())) // it may quote the source
	}
	card := append([]byte(generatedComment), result.YAML...)
	var changes string
	if toStdout {
		_, err = a.stdout.Write(card)
	} else {
		changes, err = c.write(card)
	}
	if err != nil {
		return err
	}
	fmt.Fprint(a.stderr, result.String(), changes)
	if !toStdout {
		fmt.Fprintf(a.stderr, "Wrote %s. Next: hookcard check %[1]s\n", c.Output)
	}
	if !toStdout && !cards.IsCardFile(c.Output) {
		a.note("serving its folder will skip %s, as its name does not end in .yaml", c.Output)
	}
	return nil
}

func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

// convertWithProgress also lets an interrupt end the command while it waits for stdin or parses.
func (c *importCommand) convertWithProgress(a *app) (*importer.Result, error) {
	var (
		result      *importer.Result
		done, total atomic.Int64
	)
	finished := make(chan error, 1)
	go func() {
		var err error
		result, err = c.convert(a, func(n, of int) {
			done.Store(int64(n))
			total.Store(int64(of))
		})
		finished <- err
	}()

	var next <-chan time.Time
	if isTerminal(a.stderr) && (c.Source != "-" || !isTerminal(a.stdin)) { // else it would write over what is being typed
		next = time.After(time.Second)
	}
	width := 0
	defer func() {
		if width > 0 {
			fmt.Fprintf(a.stderr, "\r%*s\r", width, "")
		}
	}()
	for {
		select {
		case err := <-finished:
			return result, err
		case <-a.ctx.Done():
			return nil, errors.New("interrupted; nothing was written")
		case <-next:
			line := "Reading the source..."
			if total.Load() > 0 {
				line = fmt.Sprintf("Importing operation %d of %d", done.Load()+1, total.Load())
			}
			width = max(width, len(line))
			next = time.After(100 * time.Millisecond)
			fmt.Fprintf(a.stderr, "\r%-*s", width, line)
		}
	}
}

func (c *importCommand) convert(a *app, progress func(done, total int)) (*importer.Result, error) {
	options := importer.Options{
		Source: c.Source, Name: c.Name, BaseURL: c.BaseURL, Prefix: c.Prefix, Include: c.Include, Exclude: c.Exclude, Progress: progress,
	}
	var data []byte
	var err error
	lower := strings.ToLower(c.Source)
	switch {
	case c.Source == "-":
		options.Source = "stdin"
		data, err = importer.ReadSource(options.Source, a.stdin)
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
		data, options.URL, err = c.fetch(a)
		options.Source = options.URL
	case strings.HasPrefix(c.Source, "curl ") && strings.Contains(c.Source, "://"):
		return nil, errors.New("SOURCE is a file, a URL or -; run hookcard import - and paste the command there")
	default:
		data, err = readSourceFile(c.Source)
		// A root keeps a $ref inside the folder, through links too. Without one, no $ref leaves the file.
		if folder, err := os.OpenRoot(filepath.Dir(c.Source)); err == nil {
			defer folder.Close()
			options.Folder = folder.FS()
			options.File = filepath.Base(c.Source)
		}
	}
	if err != nil {
		return nil, err
	}
	return importer.Import(a.ctx, data, options)
}

func (c *importCommand) fetch(a *app) (data []byte, from string, err error) {
	guard, err := newGuard(config.Loading{EgressAllow: c.EgressAllow, HTTPSOnly: c.HTTPSOnly})
	if err != nil {
		return nil, "", err
	}
	return importer.Fetch(a.ctx, guard.Client(), c.Source)
}

func readSourceFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s; a URL must start with https:// or http://", path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return importer.ReadSource(path, file)
}

func (c *importCommand) alreadyThere() error {
	return fmt.Errorf("%s is already there; name another file, or add --force to replace it", c.Output)
}

// write leaves either the whole card or what was there before. It returns what to tell of a file that it replaced.
func (c *importCommand) write(card []byte) (changes string, err error) {
	if err := os.MkdirAll(filepath.Dir(c.Output), 0o755); err != nil {
		return "", err
	}
	err = createFile(c.Output, card)
	if !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if !c.Force {
		return "", c.alreadyThere()
	}
	return c.replace(card)
}

func (c *importCommand) replace(card []byte) (changes string, err error) {
	if info, err := os.Stat(c.Output); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file; name one, such as card.yaml", c.Output)
	}
	old, err := os.ReadFile(c.Output)
	if err != nil {
		return "", err
	}
	changes = importer.Compare(old, card).String()
	backup := c.Output + ".bak"
	if _, err := os.Lstat(backup); err == nil && bytes.Equal(old, card) { // a second run must not cost the earlier version
		return changes, nil
	}
	if err := atomicfile.WriteFile(backup, bytes.NewReader(old)); err != nil {
		return "", fmt.Errorf("keeping the old file: %w", err)
	}
	return changes + "The old file is kept as " + backup + ".\n", replaceFile(c.Output, card)
}
