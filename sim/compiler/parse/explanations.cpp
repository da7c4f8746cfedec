#include "sim/compiler/parse/explanations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/compiler/parse/source/rewrite.hpp"
#include "sim/compiler/parse/source/sdk_layout.hpp"
#include "sim/support/names.hpp"

namespace boardless::compiler {
namespace {

constexpr std::string_view kOtherChipMessage = "__bl_other_chip";

const std::set<std::string> kLegacyHeaders{"adc.h", "adc10.h", "adc12.h", "can.h",        "dci.h",
                                           "dma.h", "ecan.h",  "incap.h", "outcompare.h", "ports.h",
                                           "pps.h", "pwm.h",   "qei.h",   "reset.h",      "xlcd.h"};

std::string missing_header_remedy(const std::string& header) {
    if (header == "dsp.h") {
        return "the DSP library is not supported";
    }
    return std::string(kLegacyHeaders.contains(header)
                           ? "this part of the legacy peripheral library is not supported; if the header is yours, "
                           : "") +
           "add its folder with -I or to the project's include folders";
}

void reword(Message& message, const Device& device) {
    if (const std::size_t prefix = message.text.find(kEarlyCallPrefix); prefix != std::string::npos) {
        message.text.erase(prefix, kEarlyCallPrefix.size());
    }
    const std::string name = message.quoted_name();
    if (message.flag == "-Wimplicit-function-declaration") {
        message.text = fmt::format("'{}' is called before it is declared; include its header or declare it", name);
    } else if (message.text == kOtherChipMessage) {
        message.place = message.included_from;
        message.text = fmt::format("this header is for another chip; that of the {} is used instead", device.name);
    } else if (message.text.ends_with("file not found")) {
        message.text += "; " + missing_header_remedy(to_lower(name));
    } else if (message.text.starts_with("no member named") && message.text.ends_with("BITS'")) {
        message.text += fmt::format("; the {} has no such bit in this register", device.name);
    } else if (message.text.starts_with("use of undeclared identifier") && name.ends_with("bits") &&
               name.starts_with(to_upper(name.substr(0, name.size() - 4)))) {
        message.text += device.find_register(name.substr(0, name.size() - 4)) != nullptr
                            ? "; include <xc.h>"
                            : fmt::format("; the {} has no such register", device.name);
    }
}

/// Warnings about the whole program, which are given at the first place only.
bool is_said_once(const Message& message) {
    return message.text.starts_with("'long double'") || message.text.starts_with("this header is for another chip");
}

}  // namespace

void add_for_user(Message message, const Device& device, Messages& list) {
    const SdkLayout sdk(device);
    const auto is_in_sdk = [&](const Message& note) { return sdk.holds(note.place.file); };
    // Our macros are spelled differently from the vendor's, so repeating one of those is no mistake.
    if (message.flag == "-Wmacro-redefined" && (is_in_sdk(message) || std::ranges::any_of(message.notes, is_in_sdk))) {
        return;
    }
    if (message.text.starts_with("use of unknown builtin")) {
        return;  // It gets a stand-in, which has its own warning.
    }
    reword(message, device);
    std::erase_if(message.notes, [&](const Message& note) {
        return note.place.file.empty() || (is_in_sdk(note) && note.text.starts_with("expanded from"));
    });
    if (!is_said_once(message) || std::ranges::find(list, message.text, &Message::text) == list.end()) {
        list.push_back(std::move(message));
    }
}

}  // namespace boardless::compiler
