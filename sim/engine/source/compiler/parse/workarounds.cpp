#include "sim/engine/source/compiler/parse/workarounds.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <climits>

#include "sim/support/files.hpp"

namespace boardless::compiler {
namespace {

/// XC16 knows the types of the standard functions, so a call to sqrt() works without <math.h>.
std::string built_in_prototype(const std::string& function, const SdkLayout& sdk) {
    for (const char* header : {"math.h", "stdio.h", "stdlib.h", "string.h"}) {
        const std::string text = read_file(sdk.standard_headers / header);
        for (const llvm::StringRef line : llvm::split(text, '\n')) {
            const bool needs_header = line.contains("FILE") || line.contains("va_list") || line.contains("div_t");
            if (line.contains(' ' + function + '(') && line.ends_with(");") && !needs_header) {
                return "#define size_t unsigned\n" + line.str() + "\n#undef size_t";
            }
        }
    }
    return "";
}

/// The header of the SDK in which the message, or one of its notes, lies.
std::string sdk_header_of(const Message& message, const SdkLayout& sdk) {
    if (sdk.holds(message.place.file)) {
        return message.place.file_name();
    }
    const auto note = std::ranges::find_if(message.notes, [&](const Message& n) { return sdk.holds(n.place.file); });
    return note == message.notes.end() ? "" : note->place.file_name();
}

}  // namespace

bool Workarounds::learn_from(const Messages& messages, const SdkLayout& sdk, SourceTree& tree) {
    bool is_changed = false;
    for (const Message& message : messages) {
        is_changed |= learn_from(message, sdk, tree);
    }
    return is_changed;
}

bool Workarounds::learn_from(const Message& message, const SdkLayout& sdk, SourceTree& tree) {
    const std::string name = message.quoted_name();
    if (message.flag == "-Wimplicit-function-declaration") {
        return add(built_in_prototype(name, sdk));
    }
    if (!message.is_error()) {
        return false;
    }
    // The attribute's name came out of a macro, where rewriting could not see it.
    if ((name == "interrupt" || name == "__interrupt__") && message.text.find("attribute") != std::string::npos) {
        return add(fmt::format("#define {} __bl_attribute_interrupt", name));
    }
    if (message.text.starts_with("conflicting types") && !message.notes.empty() &&
        message.notes.back().text.starts_with("previous implicit declaration")) {
        const SourcePlace& call = message.notes.back().place;
        return tree.allow_early_calls(call.file, name, call.file == message.place.file ? message.place.line : INT_MAX);
    }
    const std::string header = sdk_header_of(message, sdk);
    if (header == "stdint.h") {
        return add("#define __BL_OWN_INTEGER_TYPES");
    }
    return (header == "stdlib.h" || header == "string.h" || header == "math.h") &&
           add("#define __BL_ONLY_STANDARD_NAMES");
}

std::string Workarounds::preamble() const {
    return llvm::join(lines_, "\n") + '\n';
}

}  // namespace boardless::compiler
