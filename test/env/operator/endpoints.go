package operator

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Probe returns nil if the health endpoint at path, /healthz or /readyz, answers 200.
func (o *Operator) Probe(ctx context.Context, path string) error {
	r := o.lastRun()
	if r == nil {
		return errNeverStarted
	}
	_, err := get(ctx, r.healthAddress, path)
	return err
}

// Metrics is one scrape of the operator's metrics.
type Metrics struct {
	Text    string
	Samples model.Vector
}

// Metrics scrapes the operator.
func (o *Operator) Metrics(ctx context.Context) (Metrics, error) {
	r := o.lastRun()
	if r == nil {
		return Metrics{}, errNeverStarted
	}
	text, err := get(ctx, r.metricsAddress, "/metrics")
	if err != nil {
		return Metrics{}, err
	}
	return parseMetrics(text)
}

func parseMetrics(text string) (Metrics, error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		return Metrics{}, fmt.Errorf("parse the metrics: %w", err)
	}
	metrics := Metrics{Text: text}
	for name, family := range families {
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		if err != nil {
			return Metrics{}, fmt.Errorf("read metric %s: %w", name, err)
		}
		metrics.Samples = append(metrics.Samples, samples...)
	}
	return metrics, nil
}

// Sum adds up the series of that name that have all the given labels. It is 0 if there are none.
func (m Metrics) Sum(name string, labels model.LabelSet) float64 {
	var sum float64
	for _, sample := range m.Samples {
		series := model.LabelSet(sample.Metric)
		if string(series[model.MetricNameLabel]) == name && series.Merge(labels).Equal(series) {
			sum += float64(sample.Value)
		}
	}
	return sum
}

func get(ctx context.Context, address, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", path, response.Status, body)
	}
	return string(body), err
}
