package cards

import "github.com/hookcard/hookcard/cards/credential"

// IsCredentialName reports whether a name says that its value is or may be a credential.
func IsCredentialName(name string) bool { return credential.OfName(name) != credential.No }
