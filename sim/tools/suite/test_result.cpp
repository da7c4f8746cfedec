#include "sim/tools/suite/test_result.hpp"

#include <algorithm>

#include "sim/support/archive.hpp"

namespace boardless {

BOARDLESS_MEMBERS(FileCoverage::Function, line, calls)
BOARDLESS_MEMBERS(FileCoverage, lines, functions, unlinked)
BOARDLESS_MEMBERS(Rectangle, x, y, width, height)
BOARDLESS_MEMBERS(PictureMask, region, ignore)
BOARDLESS_MEMBERS(PictureMismatch, expected_png, actual_png, mask)
BOARDLESS_MEMBERS(ReferenceUse, file, wanted_png, has_timed_out)
BOARDLESS_MEMBERS(Problem, text, mismatch, picture_png, steps, command)
BOARDLESS_MEMBERS(TestResult, name, file, project, status, problems, notes, references, output, coverage,
                  simulated_seconds, host_seconds)

bool TestResult::has_picture_problem() const {
    return std::ranges::any_of(problems, [](const Problem& problem) { return !problem.mismatch.actual_png.empty(); });
}

std::string pack_result(const TestResult& result) {
    return to_bytes(result);
}

TestResult unpack_result(const std::string& bytes) {
    TestResult result;
    from_bytes(bytes, result);
    return result;
}

}  // namespace boardless
