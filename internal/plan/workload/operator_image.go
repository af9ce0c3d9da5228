package workload

// DefaultOperatorImage is the chart's default too.
const DefaultOperatorImage = "netbird-operator:0.1.0"
