package cli

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/config"
)

type checkCommand struct {
	CardPaths
	JSON bool `name:"json" help:"Print the report as JSON."`
}

func (*checkCommand) Help() string {
	return `Exits with 1 when there is a fault. Warnings do not fail it.
With --clients, it names each client that lacks a variable which its tools need.

Example:

  hookcard check cards --env-file .env`
}

type checkReport struct {
	Tools    int                `json:"tools"`
	Faults   int                `json:"faults"`
	Warnings int                `json:"warnings"`
	Problems []document.Problem `json:"problems"`
	Notes    []string           `json:"notes,omitempty"`
}

func (c *checkCommand) Run(a *app) error {
	runner, err := a.load(c.CardPaths, config.Listing{Blocking: true})
	if err != nil {
		return err
	}
	report := checkReport{Tools: len(runner.Tools(nil).Tools), Faults: len(faultsOf(runner)), Problems: runner.Problems()}
	report.Notes = slices.Concat(runner.Notes(), runner.SharedLogins())
	if c.Clients != "" {
		gate, err := a.readClients(c.Loading)
		if err != nil {
			return err
		}
		report.Problems = slices.Concat(report.Problems, missingVariables(gate, runner, c.Loading))
	}
	report.Warnings = len(report.Problems) - report.Faults
	if c.JSON {
		if err := json.MarshalWrite(a.stdout, report, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout)
	} else {
		for _, problem := range report.Problems {
			fmt.Fprintln(a.stdout, oneLine(problem.Error()))
		}
		for _, note := range report.Notes {
			fmt.Fprintln(a.stdout, oneLine(note))
		}
		fmt.Fprintf(a.stdout, "%s in %s: %s, %s\n",
			count(report.Tools, "tool"), count(len(runner.Files()), "file"), count(report.Faults, "fault"), count(report.Warnings, "warning"))
	}
	if report.Faults > 0 {
		return errReported
	}
	return nil
}
