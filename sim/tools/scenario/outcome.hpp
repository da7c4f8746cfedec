#pragma once

#include <string>
#include <vector>

#include "peripherals/core/diagnostic_log.hpp"
#include "peripherals/core/time.hpp"
#include "sim/support/picture/compare.hpp"

namespace boardless {

struct StepStart {
    int line = 0;
    Time time = 0;
};

/// A display that is not as its reference, with both as PNG files.
struct PictureMismatch {
    std::string expected_png;  ///< Empty if the reference is missing or cannot be read.
    std::string actual_png;    ///< Empty if the failure is not about a picture.
    PictureMask mask;
};

struct Failure {
    std::string step;  ///< Its kind.
    int line = 0;
    Time time = 0;
    std::string message;  ///< With no place. Further lines are indented.
    PictureMismatch mismatch;
    std::string picture_png;       ///< The first display at that moment; empty if there is none.
    std::vector<StepStart> steps;  ///< The last few, up to this one.
};

/// What a step has found out about a reference, while references are updated.
struct ReferenceUse {
    std::string file;            ///< Its real path.
    std::string wanted_png;      ///< Empty if the display showed just what the file holds.
    bool has_timed_out = false;  ///< The later steps then ran later than they will with the new picture.
};

/// What playing steps has brought so far.
struct Outcome {
    std::vector<Failure> failures;
    std::vector<Diagnostic> notes;  ///< Remarks on steps that passed, each at its line of the scenario.
    std::vector<ReferenceUse> references;
};

}  // namespace boardless
