package zeroize

import (
	"testing"

	"auditdesk/pipeline/shared/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }
