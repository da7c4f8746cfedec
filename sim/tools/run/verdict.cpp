#include "sim/tools/run/verdict.hpp"

#include <algorithm>

namespace boardless {

bool Verdict::allows(const Diagnostic& diagnostic) const {
    return diagnostic.severity != Severity::Error && std::ranges::count(allowed_codes, name_of(diagnostic.code)) != 0;
}

bool Verdict::rejects(const Diagnostic& diagnostic) const {
    return diagnostic.severity >= least_failing && !allows(diagnostic);
}

bool Verdict::has_passed() const {
    return failures.empty() && std::ranges::none_of(diagnostics, [&](const auto& each) { return rejects(each); });
}

}  // namespace boardless
