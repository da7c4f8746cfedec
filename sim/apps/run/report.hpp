#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "sim/program/expression/expression.hpp"
#include "sim/session/board/board.hpp"
#include "sim/tools/scenario/outcome.hpp"

namespace boardless {

enum class StopReason { Time, Returned, Scenario, Closed, Fault };

struct PrintedVariable {
    std::string label;  ///< As the user wrote it.
    Expression expression;
};

/// The keys that every report has. They hold no host time and no path of the checkout.
nlohmann::ordered_json make_report(Board& board, StopReason stop, const std::vector<PrintedVariable>& variables,
                                   const std::vector<Failure>& failures);

/// Bytes that are not UTF-8 become U+FFFD.
std::string format_report(const nlohmann::ordered_json& report);

}  // namespace boardless
