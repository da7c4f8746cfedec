#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/support/picture/compare.hpp"
#include "sim/tools/scenario/outcome.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// A reference picture, as its file is now.
class Reference {
public:
    Reference(std::filesystem::path file, PictureMask mask);

    const std::filesystem::path& file() const { return file_; }
    bool matches(const Picture& actual) const;
    /// Says how `actual` differs, or why there is nothing to compare it with.
    std::string describe(const Picture& actual) const;
    /// As describe(), and leaves `actual` and a side-by-side beside the reference.
    Failure report(const Picture& actual) const;

private:
    std::filesystem::path file_;
    PictureMask mask_;
    std::optional<Picture> picture_;
    std::string problem_;
};

/// Whether Reference::report() could leave a file of that name.
bool is_leftover_name(const std::filesystem::path& file);
/// Removes what Reference::report() left in an earlier run.
void remove_leftovers(const std::filesystem::path& reference);
void remove_leftovers(const Scenario& scenario);

}  // namespace boardless
