//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"
)

// results holds every figure of a run, in the order first measured.
type results struct {
	Subjects []string  `json:"subjects"`
	Rows     []*row    `json:"rows"`
	Failures []failure `json:"failures"`
}

// A failure is a check that a subject did not pass.
type failure struct {
	Subject string `json:"subject"`
	Case    string `json:"case"`
	Error   string `json:"error"`
}

// A row is one metric of one case. Its maps are keyed by subject name.
type row struct {
	Case    string               `json:"case"`
	Metric  string               `json:"metric"`
	Median  map[string]float64   `json:"median"`
	Samples map[string][]float64 `json:"samples"`
}

func (r *results) add(subject, label, metric string, value float64) {
	i := slices.IndexFunc(r.Rows, func(w *row) bool { return w.Case == label && w.Metric == metric })
	if i < 0 {
		i = len(r.Rows)
		r.Rows = append(r.Rows, &row{label, metric, map[string]float64{}, map[string][]float64{}})
	}
	w := r.Rows[i]
	w.Samples[subject] = append(w.Samples[subject], value)
	sorted := slices.Sorted(slices.Values(w.Samples[subject]))
	w.Median[subject] = (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// ok records err, if there is one, as a failure.
func (r *results) ok(subject, label string, err error) bool {
	if err != nil {
		r.Failures = append(r.Failures, failure{subject, label, err.Error()})
	}
	return err == nil
}

// printTable prints the medians, each with its ratio to the first subject's.
func (r *results) printTable(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "case\tmetric")
	for _, subject := range r.Subjects {
		fmt.Fprint(table, "\t", subject)
	}
	fmt.Fprintln(table)
	for _, w := range r.Rows {
		fmt.Fprint(table, w.Case, "\t", w.Metric)
		first := w.Median[r.Subjects[0]]
		for i, subject := range r.Subjects {
			value, ok := w.Median[subject]
			switch {
			case !ok:
				fmt.Fprint(table, "\t-")
			case i == 0 || first == 0:
				fmt.Fprint(table, "\t", number(value))
			default:
				fmt.Fprintf(table, "\t%s (%.2fx)", number(value), value/first)
			}
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for _, f := range r.Failures {
		fmt.Fprintf(out, "FAILED %s, %s: %s\n", f.Subject, f.Case, f.Error)
	}
}

func number(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func (r *results) writeJSON(path string) error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}
