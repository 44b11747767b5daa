package analyze

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"

	"auditdesk/configs"
	"auditdesk/model"
)

// program changes with every build of auditdesk, and so with the rules and the format of the cache.
var program = sync.OnceValue(func() string {
	name, _ := os.Executable() // Opening fails too, then.
	file, err := os.Open(name)
	if err != nil {
		return fmt.Sprint("process ", os.Getpid())
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return fmt.Sprint(size, sum.Sum32(), err)
})

// RulesDigest covers this program and the settings that bear on what a unit's analysis finds.
func RulesDigest(config configs.Config) string {
	analysis, z := config.Analysis, config.Zeroize
	// These say how the work is done. The compiler has a digest of its own.
	analysis.Clang = ""
	analysis.Jobs, analysis.UnitTimeout = 0, 0
	switches := fmt.Sprint(z.EnableASM, z.EnableSemanticIR, z.EnableCFG)
	lists := [][]string{z.OptLevels, z.SensitiveNameRegex, z.ExplicitSensitiveMarkers, z.ApprovedWipeFuncs, z.SecureHeapAllocFuncs}
	return model.Hash(program(), fmt.Sprintf("%#v %q", analysis, lists), switches)
}
