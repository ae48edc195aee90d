package plugin

import (
	"os"
	"slices"
)

// The framework traces every attribute of every element, for Terraform to throw away unless it is logging. Each line
// costs more than the last, as it looks for its logger through a context that grows with them. So the traces are
// written only when someone has asked for a log. This has to be settled before any server starts, a muxed one too.
func init() {
	asked := []string{"TF_LOG", "TF_LOG_PROVIDER", "TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_ACC_LOG", "TF_ACC_LOG_PATH"}
	if !slices.ContainsFunc(asked, func(name string) bool { return os.Getenv(name) != "" }) {
		_ = os.Setenv("TF_LOG_SDK_FRAMEWORK", "WARN")
	}
}
