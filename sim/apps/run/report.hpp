#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "sim/program/expression/expression.hpp"
#include "sim/tools/run/run.hpp"

namespace boardless {

struct PrintedVariable {
    std::string label;  ///< As the user wrote it.
    Expression expression;
};

/// The keys that every report has. They hold no host time and no path of the checkout.
nlohmann::ordered_json make_report(Run& run, const std::vector<PrintedVariable>& variables);

/// Bytes that are not UTF-8 become U+FFFD.
std::string format_report(const nlohmann::ordered_json& report);

}  // namespace boardless
