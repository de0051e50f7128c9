package views

import _ "embed"

// Workload returns the plans and actuals of many queries, from the SYS views.
//
//go:embed workload.sql
var Workload string
