#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/support/picture/compare.hpp"
#include "sim/tools/scenario/outcome.hpp"
#include "sim/tools/scenario/reference_options.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// A reference picture, as its file or its draft is now.
class Reference {
public:
    Reference(std::filesystem::path file, PictureMask mask, const ReferenceOptions& options);

    const std::filesystem::path& file() const { return file_; }
    bool is_readable() const { return picture_.has_value(); }
    bool matches(const Picture& actual) const;
    /// Whether the file itself, and no draft, holds that picture dot for dot.
    bool is_stored_as(const Picture& actual) const { return !is_draft_ && picture_ == actual; }
    /// Says how `actual` differs, or why there is nothing to compare it with.
    std::string describe(const Picture& actual) const;
    /// As describe(), and leaves `actual` and a side-by-side beside the reference.
    Failure report(const Picture& actual) const;

private:
    std::filesystem::path file_;
    PictureMask mask_;
    std::optional<Picture> picture_;
    std::string problem_;
    std::string label_;
    bool is_draft_ = false;
};

/// "a.label.png" for "a.png". An empty label changes nothing.
std::filesystem::path labelled(std::filesystem::path picture, const std::string& label);

/// Whether Reference::report() could leave a file of that name.
bool is_leftover_name(const std::filesystem::path& file);
/// Removes what Reference::report() left in an earlier run.
void remove_leftovers(const std::filesystem::path& reference, const std::string& label = "");
void remove_leftovers(const Scenario& scenario, const std::string& label = "");

}  // namespace boardless
