#include "sim/tools/scenario/reference.hpp"

#include <fmt/core.h>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/outputs.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/support/windows_paths.hpp"
#include "sim/tools/scenario/fields.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

fs::path actual_file(fs::path reference) {
    return reference.replace_extension(".actual.png");
}

fs::path diff_file(fs::path reference) {
    return reference.replace_extension(".diff.png");
}

void leave_picture(const fs::path& file, std::string_view png) {
    check_replaceable({"the picture of a failure", file, OutputKind::Picture});
    write_file(file, png);
}

}  // namespace

Reference::Reference(fs::path file, PictureMask mask, const ReferenceOptions& options)
    : file_(std::move(file)), mask_(std::move(mask)), label_(options.label) {
    std::error_code ignored;
    if (const auto draft = options.drafts.find(real_path(file_)); draft != options.drafts.end()) {
        picture_ = decode_png(draft->second, file_);
        is_draft_ = true;
    } else if (!fs::exists(file_, ignored)) {
        problem_ = "the reference is missing";
        if (const auto other = find_ignoring_case(file_.root_path(), file_.relative_path().string())) {
            problem_ += fmt::format(", but {} differs only in letter case; correct the name", display_path(*other));
        }
    } else if (!fs::is_regular_file(file_, ignored)) {
        problem_ = "the reference is not a file";
    } else {
        try {
            picture_ = read_png(file_);
        } catch (const InputError& error) {
            problem_ = error.message();
        }
    }
}

bool Reference::matches(const Picture& actual) const {
    return picture_ && picture_->width == actual.width && picture_->height == actual.height &&
           compare_pictures(*picture_, actual, mask_).dots == 0;
}

std::string Reference::describe(const Picture& actual) const {
    return fmt::format("{}: {}", display_path(file_),
                       picture_ ? describe_difference(*picture_, actual, mask_).value_or("no dot differs") : problem_);
}

Failure Reference::report(const Picture& actual) const {
    Failure failure{.message = describe(actual)};
    failure.mismatch = {picture_ ? encode_png(*picture_) : "", encode_png(actual), mask_};
    const fs::path name = labelled(file_, label_);
    try {
        leave_picture(actual_file(name), failure.mismatch.actual_png);
        if (picture_) {
            leave_picture(diff_file(name), encode_png(draw_difference(*picture_, actual, mask_)));
        }
        failure.message += "\n    see " + display_path(picture_ ? diff_file(name) : actual_file(name));
    } catch (const InputError& error) {
        failure.message += fmt::format("\n    {}", error.what());
    }
    return failure;
}

fs::path labelled(fs::path picture, const std::string& label) {
    return label.empty() ? picture : picture.replace_extension("." + label + picture.extension().string());
}

bool is_leftover_name(const fs::path& file) {
    return file == actual_file(file.parent_path() / file.stem()) || file == diff_file(file.parent_path() / file.stem());
}

void remove_leftovers(const fs::path& reference, const std::string& label) {
    const fs::path name = labelled(reference, label);
    for (const fs::path& file : {actual_file(name), diff_file(name)}) {
        if (std::error_code ignored; holds_output(file, OutputKind::Picture)) {
            fs::remove(file, ignored);
        }
    }
}

void remove_leftovers(const Scenario& scenario, const std::string& label) {
    for (const Step& step : scenario.steps) {
        const Literal* name = step.find("compare-with");
        if (name != nullptr && !name->text.empty()) {
            remove_leftovers(Fields(step.arguments, scenario.file, step.kind).path("compare-with"), label);
        }
    }
}

}  // namespace boardless
