package names_test

import (
	"testing"

	"auditdesk/configs"
	"auditdesk/pipeline/zeroize/analyze/names"
)

func TestSensitiveName(t *testing.T) {
	judge := names.New(configs.Default())
	for name, want := range map[string]bool{
		"aes_key": true, "AESKey2": true, "round_keys": true, "ctx->seed": true, "file_key": true, "auth_token": true,
		"monkey": false, "public_key": false, "key_file": false, "key->size": false, "token": false,
		"k1": true, "aes256_k": true, "aes256key": true, "secp256k1_base": false, "buf4k": false, "k_table": false,
	} {
		if judge.Of(name).Sensitive() != want {
			t.Errorf("%s is not judged %v", name, want)
		}
	}
}
