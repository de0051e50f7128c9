package views

import _ "embed"

// Provisioned returns a query's plan and actuals together on a provisioned cluster.
//
//go:embed provisioned.sql
var Provisioned string

// Serverless does the same from the SYS views, which Serverless has, and which cover concurrency scaling.
//
//go:embed serverless.sql
var Serverless string
