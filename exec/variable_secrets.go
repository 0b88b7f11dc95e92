package exec

import "github.com/hookcard/hookcard/cards/credential"

// JudgeVariable says whether a variable holds a credential, by its name and by where the cards send it.
func (r *Runner) JudgeVariable(name string) credential.Verdict {
	verdict := credential.OfName(name)
	for _, tool := range r.Catalog() {
		if tool.request != nil {
			verdict = max(verdict, tool.request.JudgeVariable(name))
		}
	}
	return verdict
}
