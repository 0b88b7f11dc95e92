package curl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/internal/importer/draft"
)

// takeSigning reads --aws-sigv4 provider1[:provider2[:region[:service]]], and removes the options that give its keys.
func (r *request) takeSigning(setting string) error {
	fields := append(strings.Split(setting, ":"), "", "", "")
	if !strings.EqualFold(fields[0], "aws") || !strings.EqualFold(cmp.Or(fields[1], "amz"), "amz") {
		return fmt.Errorf("a card signs only as aws:amz, not as %s:%s", fields[0], fields[1])
	}
	aws := draft.AWS{Region: fields[2], Service: fields[3]}
	// curl takes what is missing from a host of the form service.region.domain.
	if labels := strings.Split(r.url.Host, "."); len(labels) > 3 && !draft.IsMarked(r.url.Host) {
		aws.Service = cmp.Or(aws.Service, labels[0])
		aws.Region = cmp.Or(aws.Region, labels[1])
	}
	r.options = slices.DeleteFunc(slices.Clone(r.options), func(o option) bool {
		name, value, _ := strings.Cut(o.text, ":")
		header := strings.ToLower(strings.TrimSpace(name))
		switch {
		case o.name == "user":
			aws.AccessKey = name
			aws.SecretKey = value
		case o.name == "header" && header == "x-amz-security-token":
			aws.SessionToken = strings.TrimSpace(value)
		default:
			return o.name == "header" && draft.IsAWSSigningHeader(header)
		}
		return true
	})
	return r.SetAWS(aws)
}
