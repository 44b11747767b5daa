package sarif

import (
	"encoding/json"
	"strings"
)

// These are the parts of a log that we read. A fault in any other part refuses nothing.

type log struct {
	Version string `json:"version"`
	Runs    []*run `json:"runs"`
}

type run struct {
	Tool struct {
		Driver     component   `json:"driver"`
		Extensions []component `json:"extensions"`
	} `json:"tool"`
	Invocations []invocation `json:"invocations"`
	// Results is nil, not empty, where the scan never came to any.
	Results   []*result `json:"results"`
	Artifacts []struct {
		Location artifactLocation `json:"location"`
	} `json:"artifacts"`
	Bases           map[string]artifactLocation `json:"originalUriBaseIds"`
	FlowLocations   []flowLocation              `json:"threadFlowLocations"`
	VersionControls []struct {
		RevisionID string `json:"revisionId"`
	} `json:"versionControlProvenance"`
}

type component struct {
	Name     string          `json:"name"`
	Rules    []*rule         `json:"rules"`
	Messages map[string]text `json:"globalMessageStrings"`
}

type rule struct {
	ID               string          `json:"id"`
	Name             string          `json:"name"`
	ShortDescription text            `json:"shortDescription"`
	FullDescription  text            `json:"fullDescription"`
	Help             text            `json:"help"`
	Messages         map[string]text `json:"messageStrings"`
	Default          configuration   `json:"defaultConfiguration"`
	Properties       properties      `json:"properties"`
}

type configuration struct {
	Level string `json:"level"`
}

// properties holds a scanner's own ratings, each of which may be a word or a number.
type properties struct {
	SecuritySeverity scalar   `json:"security-severity"`
	Severity         scalar   `json:"severity"`
	IssueSeverity    scalar   `json:"issue_severity"`
	Tags             []scalar `json:"tags"`
}

// scalar is a string or a number as text. Any other value is empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var word string
	var number json.Number
	if json.Unmarshal(data, &word) == nil {
		*s = scalar(strings.TrimSpace(word))
	} else if json.Unmarshal(data, &number) == nil {
		*s = scalar(number)
	}
	return nil
}

type text struct {
	Text string `json:"text"`
}

type message struct {
	Text      string   `json:"text"`
	Markdown  string   `json:"markdown"`
	ID        string   `json:"id"`
	Arguments []scalar `json:"arguments"`
}

type invocation struct {
	Successful *bool `json:"executionSuccessful"`
	Overrides  []struct {
		Descriptor    ruleReference `json:"descriptor"`
		Configuration configuration `json:"configuration"`
	} `json:"ruleConfigurationOverrides"`
	ExecutionNotes     []notification `json:"toolExecutionNotifications"`
	ConfigurationNotes []notification `json:"toolConfigurationNotifications"`
	ExitReason         string         `json:"exitCodeDescription"`
	StartFailure       string         `json:"processStartFailureMessage"`
}

type notification struct {
	Level   string  `json:"level"`
	Message message `json:"message"`
}

type ruleReference struct {
	ID        string `json:"id"`
	Index     *int   `json:"index"`
	Component struct {
		Index *int `json:"index"`
	} `json:"toolComponent"`
}

type result struct {
	RuleID    string        `json:"ruleId"`
	RuleIndex *int          `json:"ruleIndex"`
	Rule      ruleReference `json:"rule"`
	Kind      string        `json:"kind"`
	Level     string        `json:"level"`
	Message   message       `json:"message"`
	Locations []*location   `json:"locations"`
	Related   []*location   `json:"relatedLocations"`
	CodeFlows []struct {
		ThreadFlows []struct {
			Locations []flowLocation `json:"locations"`
		} `json:"threadFlows"`
	} `json:"codeFlows"`
	Suppressions []struct {
		Status string `json:"status"`
	} `json:"suppressions"`
	BaselineState string     `json:"baselineState"`
	Properties    properties `json:"properties"`
}

type flowLocation struct {
	Index    *int      `json:"index"`
	Location *location `json:"location"`
}

type location struct {
	ID       scalar `json:"id"`
	Physical struct {
		Artifact artifactLocation `json:"artifactLocation"`
		Region   region           `json:"region"`
	} `json:"physicalLocation"`
	Logical []struct {
		Name          string `json:"name"`
		QualifiedName string `json:"fullyQualifiedName"`
	} `json:"logicalLocations"`
	Message text `json:"message"`
}

type artifactLocation struct {
	URI   string `json:"uri"`
	Base  string `json:"uriBaseId"`
	Index *int   `json:"index"`
}

type region struct {
	StartLine  int  `json:"startLine"`
	EndLine    int  `json:"endLine"`
	ByteOffset *int `json:"byteOffset"`
	ByteLength int  `json:"byteLength"`
	CharOffset *int `json:"charOffset"`
	CharLength int  `json:"charLength"`
	Snippet    text `json:"snippet"`
}

// at returns the item at an index that may be missing or out of range.
func at[T any](items []T, index *int) (item T) {
	if index == nil || *index < 0 || *index >= len(items) {
		return item
	}
	return items[*index]
}
