#include "sim/tools/profile/output/disassembly.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/tools/profile/output/text.hpp"

namespace boardless {
namespace {

std::string source_line(const Profile& profile, const SourcePlace& place) {
    const auto source = std::ranges::find(profile.sources, std::filesystem::path(place.file), &SourceProfile::path);
    if (source == profile.sources.end()) {
        return fmt::format("{}:{}", place.file_name(), place.line);
    }
    const bool has_text = place.line <= std::ssize(source->text);
    return fmt::format("{}:{}  {}", source->file, place.line, has_text ? source->text[place.line - 1] : "");
}

}  // namespace

std::string format_disassembly(const Profile& profile) {
    std::string text = fmt::format("{:>12} {:>10}  address\n", "cycles", "count");
    SourcePlace last;
    for (const InstructionCost& instruction : profile.instructions) {
        const SourcePlace& place = instruction.place;
        if (place.function != last.function) {
            text += fmt::format("\n{}:\n", printable(place.function));
        }
        if (place.line > 0 && place != last) {
            text += fmt::format("{:24} ; {}\n", "", printable(source_line(profile, place)));
        }
        last = place;
        text += fmt::format("{:>12} {:>10}  {:06X}  {}\n", instruction.cycles != 0 ? grouped(instruction.cycles) : "",
                            instruction.count != 0 ? grouped(instruction.count) : "", instruction.address,
                            instruction.text);
    }
    return text;
}

}  // namespace boardless
