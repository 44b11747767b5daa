package importer

import "slices"

// Role is what a sheet's column holds. Its values are the subjects of decisions.
type Role string

// The roles that the user can give a column.
const (
	RoleTitle       Role = "title"
	RoleSeverity    Role = "severity"
	RoleDescription Role = "description"
	RoleStatus      Role = "status"
	RoleAuditor     Role = "auditor"
	RoleID          Role = "id"
)

// Roles lists them in the order in which they are asked.
func Roles() []Role {
	return []Role{RoleTitle, RoleSeverity, RoleDescription, RoleStatus, RoleAuditor, RoleID}
}

// NoColumn stands for a role that the sheet lacks.
const NoColumn = "none"

// Columns is how a sheet was read, and the means to read it another way.
type Columns struct {
	All []Column
	// Roles has the name of the column that was taken for each role.
	Roles map[Role]string
	// Known is set where the header's own names give a severity, and a title or a description.
	Known bool
	// Statuses are the words that we do not know in a status column that the user chose.
	Statuses []string
	With     func(Mapping) *Report
}

// Column is one column of a sheet.
type Column struct {
	// Name is its header or, where that does not tell it apart, "column 3".
	Name string
	// Samples are its first few different cells.
	Samples []string
}

// Mapping is what the user has said of a sheet.
type Mapping struct {
	// Roles has a column's name, or NoColumn.
	Roles    map[Role]string
	Statuses map[string]Status
}

// RoleOf returns the role of the named column, or "".
func (c *Columns) RoleOf(name string) Role {
	for _, role := range Roles() {
		if c.Roles[role] == name {
			return role
		}
	}
	return ""
}

// Spare lists the columns that have no role.
func (c *Columns) Spare() []Column {
	return slices.DeleteFunc(slices.Clone(c.All), func(column Column) bool { return c.RoleOf(column.Name) != "" })
}
