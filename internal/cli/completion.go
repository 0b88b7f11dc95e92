package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"One of ${enum}."`
	// The scripts ask the binary, so that they never fall behind its flags.
	After *string `hidden:"" help:"Print what may follow these words."`
	Flags bool    `hidden:"" help:"With --after: a flag is being typed."`
}

func (*completionCommand) Help() string {
	return `Examples, each for the shell's start-up file:

  eval "$(hookcard completion bash)"
  eval "$(hookcard completion zsh)"    # after compinit
  hookcard completion fish | source
  hookcard completion powershell | Out-String | Invoke-Expression`
}

// Each script offers files when the binary offers nothing.
const (
	bashCompletion = `_hookcard() {
  local word=${COMP_WORDS[COMP_CWORD]} flags=false
  [[ $word == -* ]] && flags=true
  COMPREPLY=($(compgen -W "$(hookcard completion bash --flags=$flags --after="${COMP_WORDS[*]:0:COMP_CWORD}")" -- "$word"))
}
complete -o default -F _hookcard hookcard
`
	zshCompletion = `_hookcard() {
  local flags=false offers
  [[ $PREFIX == -* ]] && flags=true
  offers=(${(f)"$(hookcard completion zsh --flags=$flags --after="${words[1,CURRENT-1]}")"})
  if (( $#offers )); then compadd -- $offers; else _files; fi
}
compdef _hookcard hookcard
`
	fishCompletion = `function __hookcard
  set -l flags false
  string match -q -- '-*' (commandline -ct); and set flags true
  set -l typed (commandline -opc)
  set -l offers (hookcard completion fish --flags=$flags --after="$typed")
  if set -q offers[1]; printf '%s\n' $offers; else; __fish_complete_path (commandline -ct); end
end
complete -c hookcard -f -a '(__hookcard)'
`
	powershellCompletion = `Register-ArgumentCompleter -Native -CommandName hookcard -ScriptBlock {
  param($word, $command, $cursor)
  $typed = $command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor }
  hookcard completion powershell "--flags=$($word.StartsWith('-'))" "--after=$($typed -replace '"')" | Where-Object { $_.StartsWith($word) }
}
`
)

func (c *completionCommand) Run(a *app) error {
	if c.After == nil {
		scripts := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion, "powershell": powershellCompletion}
		fmt.Fprint(a.stdout, scripts[c.Shell])
		return nil
	}
	words := strings.Fields(*c.After)
	for _, offer := range completions(newParser(new(everyCommand), "").Model.Node, words[min(1, len(words)):], c.Flags) {
		fmt.Fprintln(a.stdout, offer)
	}
	return nil
}

// completions returns what may follow the words: flags, commands, or the values of an enum.
func completions(node *kong.Node, words []string, wantFlags bool) (offers []string) {
	var awaiting *kong.Flag // its value comes next
	position := 0
	for _, word := range words {
		flags := slices.Concat(node.AllFlags(true)...)
		flag := slices.IndexFunc(flags, func(f *kong.Flag) bool { return word == "--"+f.Name && !f.IsBool() })
		command := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return word == n.Name })
		switch {
		case word == "=": // bash splits --flag=value in three
		case awaiting != nil:
			awaiting = nil
		case flag >= 0:
			awaiting = flags[flag]
		case command >= 0:
			node = node.Children[command]
		case !strings.HasPrefix(word, "-"):
			position++
		}
	}
	switch {
	case awaiting != nil:
		offers = awaiting.EnumSlice()
	case wantFlags:
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			offers = append(offers, "--"+flag.Name)
		}
	case position < len(node.Positional):
		offers = node.Positional[position].EnumSlice()
	default:
		for _, command := range node.Children {
			offers = append(offers, command.Name)
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return offer == "" })
}
