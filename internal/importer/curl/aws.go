package curl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// takeSigning reads --aws-sigv4 provider1[:provider2[:region[:service]]], and removes the options that give its keys.
func (r *request) takeSigning(setting string) error {
	fields := append(strings.Split(setting, ":"), "", "", "")
	if !strings.EqualFold(fields[0], "aws") || !strings.EqualFold(cmp.Or(fields[1], "amz"), "amz") {
		return fmt.Errorf("a card signs only as aws:amz, not as %s:%s", fields[0], fields[1])
	}
	region, service := scopeOf(r.url.Host)
	aws := draft.AWS{Region: cmp.Or(fields[2], region), Service: cmp.Or(fields[3], service)}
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

var (
	awsRegion = lazyregexp.New(`^[a-z]{2,4}(?:-[a-z]+)+-\d+$`)
	awsLabel  = lazyregexp.New(`^[a-z][a-z\d-]*$`)
)

// signingNames are those of the services that sign under another name than their host's.
var signingNames = map[string]string{"lambda-url": "lambda", "appsync-api": "appsync", "bedrock-runtime": "bedrock", "email": "ses"}

// scopeOf returns the region and the service that a host names, or "" for each that it does not.
// The region is found by its form, since an id or a bucket may stand before the service.
func scopeOf(host string) (region, service string) {
	host, _, _ = strings.Cut(strings.ToLower(host), ":")
	labels := strings.Split(host, ".")
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == "dualstack" })
	for i, label := range slices.Backward(labels) {
		if i == 0 || !awsRegion().MatchString(label) {
			continue
		}
		service = labels[i-1]
		if i+2 < len(labels) && labels[i+2] == "amazonaws" { // OpenSearch has it after the region
			service = labels[i+1]
		}
		if !awsLabel().MatchString(service) {
			return label, ""
		}
		service = strings.TrimSuffix(service, "-fips")
		return label, cmp.Or(signingNames[service], service)
	}
	return "", ""
}
