#pragma once

#include <string>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

namespace winnow::metric {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;
using prometheus::Labels;
using prometheus::Registry;

// Each of the three finds the series if it exists, and otherwise makes it. That takes a few
// microseconds, so what a statement touches is found once and kept.

inline Counter& counter(Registry& registry, const std::string& name, const std::string& help,
                        const Labels& labels = {}) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add(labels);
}

inline Gauge& gauge(Registry& registry, const std::string& name, const std::string& help,
                    const Labels& labels = {}) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels);
}

inline Histogram& histogram(Registry& registry, const std::string& name, const std::string& help,
                            const Histogram::BucketBoundaries& bounds, const Labels& labels = {}) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add(labels, bounds);
}

}  // namespace winnow::metric
