#include "sim/engine/source/compiler/parse/explanations.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include <fmt/format.h>
#include <llvm/Support/Regex.h>
#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/parse/clang_flags.hpp"
#include "sim/engine/source/compiler/parse/source/c_tokens.hpp"
#include "sim/engine/source/compiler/parse/source/rewrite.hpp"
#include "sim/engine/source/compiler/parse/source/sdk_layout.hpp"
#include "sim/support/files.hpp"
#include "sim/support/names.hpp"

namespace boardless::compiler {
namespace {

constexpr std::string_view kOtherChipMessage = "__bl_other_chip";

const std::set<std::string> kMissingLegacyHeaders{"can.h", "dci.h", "dma.h",   "ecan.h",
                                                  "pwm.h", "qei.h", "reset.h", "xlcd.h"};
const std::map<std::string, std::string> kMissingLibraries{
    {"dsp.h", "the DSP library"}, {"libq.h", "the fixed-point library"}, {"signal.h", "signal()"}};

std::string missing_header_remedy(const std::string& header) {
    if (const auto library = kMissingLibraries.find(header); library != kMissingLibraries.end()) {
        return library->second + " is not supported; write this part in plain C, or " + kBinaryRemedy;
    }
    return std::string(kMissingLegacyHeaders.contains(header)
                           ? "this part of the legacy peripheral library is not supported; if the header is yours, "
                           : "") +
           "add its folder with -I or to the project's include folders";
}

bool has_field(const Device& device, std::string_view name) {
    return std::ranges::any_of(device.registers, [&](const RegisterInfo& info) { return info.find_field(name); });
}

/// For LATB, LATBbits and _LATB3. Empty for a name that does not look like the chip's.
std::string undeclared_name_remedy(llvm::StringRef name, const Device& device) {
    const bool is_register = name.consume_back("bits");
    const bool is_field = !is_register && name.consume_front("_");
    if (name.empty() || !llvm::isAlpha(name.front()) || name != name.upper()) {
        return "";
    }
    if (is_field ? has_field(device, name) : device.find_register(name) != nullptr) {
        return "include <xc.h>, and check that no #if for another chip leaves it out";
    }
    if (is_register || (is_field && !name.contains('_'))) {
        return fmt::format("the {} has no such {}", device.name, is_register ? "register" : "register bit");
    }
    return "";
}

/// For `_CONFIG1(...)` on a chip whose words have other names.
std::string config_macro_remedy(const SourcePlace& place, const Device& device) {
    std::smatch parts;
    const std::string line = source_line(place);
    if (!std::regex_search(line, parts, std::regex(R"(^\s*_(CONFIG\d|F[A-Z]+)\s*\()"))) {
        return "";
    }
    std::set<std::string> words;
    for (const ConfigSetting& setting : device.config) {
        words.insert("_" + setting.word);
    }
    return words.contains("_" + parts.str(1)) ? "include <xc.h> before this configuration word"
                                              : fmt::format(
                                                    "the {} has no configuration word _{}, only {}; is the firmware "
                                                    "for another chip? Name that with --device",
                                                    device.name, parts.str(1), fmt::join(words, ", "));
}

/// Clang's guess at a misspelling gives way, since a register with a similar name is another register.
void give_remedy(Message& message, const std::string& remedy) {
    if (remedy.empty()) {
        return;
    }
    if (const std::size_t guess = message.text.find("; did you mean"); guess != std::string::npos) {
        message.text.erase(guess);
        std::erase_if(message.notes, [](const Message& note) { return note.text.ends_with("declared here"); });
    }
    message.text += "; " + remedy;
}

void reword(Message& message, const Device& device) {
    if (const std::size_t prefix = message.text.find(kEarlyCallPrefix); prefix != std::string::npos) {
        message.text.erase(prefix, kEarlyCallPrefix.size());
    }
    const std::string name = message.quoted_name();
    if (message.flag == "-Wimplicit-function-declaration") {
        message.text = fmt::format("'{}' is called before it is declared; include its header or declare it", name);
    } else if (message.flag == "-Winteger-overflow") {
        // Clang writes -5536 as -5'536.
        message.text = std::regex_replace(message.text, std::regex("([0-9])'(?=[0-9])"), "$1");
    } else if (message.text == kOtherChipMessage) {
        message.place = message.included_from;
        message.text = fmt::format("this header is for another chip; that of the {} is used instead", device.name);
    } else if (message.text.ends_with("file not found")) {
        give_remedy(message, missing_header_remedy(to_lower(name)));
    } else if (message.text.starts_with("no member named") && message.text.find("BITS'") != std::string::npos) {
        give_remedy(message, fmt::format("the {} has no such bit in this register", device.name));
    } else if (message.text.starts_with("use of undeclared identifier")) {
        give_remedy(message, undeclared_name_remedy(name, device));
    } else if (message.text == "expected parameter declarator" || message.text.starts_with("unknown type name")) {
        if (const std::string remedy = config_macro_remedy(message.place, device); !remedy.empty()) {
            message.text = remedy;
            message.notes.clear();
        }
    }
}

/// Clang treats `main` like any other function here, but C99 lets it end without a `return`.
bool is_end_of_main(const Message& message) {
    if (std::error_code ignored;
        message.flag != "-Wreturn-type" || !std::filesystem::is_regular_file(message.place.file, ignored)) {
        return false;
    }
    const std::string text = normalise_source(read_file(message.place.file));
    const std::vector<Token> tokens = tokenize(text);
    auto token = std::ranges::adjacent_find(
        tokens, [](const Token& name, const Token& next) { return name.is("main") && next.is("("); });
    for (int depth = 0; token != tokens.end(); ++token) {
        depth += token->is("{") ? 1 : token->is("}") ? -1 : 0;
        if (depth == 0 && token->is("}")) {
            const std::string_view before(text.data(), token->text.data());
            const bool is_on_line =
                1 + std::ranges::count(before, '\n') == message.place.line || before.find("#line") != before.npos;
            return is_on_line;
        }
    }
    return false;
}

/// Warnings about the whole program, which are given at the first place only.
bool is_said_once(const Message& message) {
    return message.text.starts_with("'long double'") || message.text.starts_with("this header is for another chip");
}

}  // namespace

/// As 0xA1 in a `char` does. GCC says nothing where all the bits fit.
static bool only_changes_sign(const Message& message) {
    static const llvm::Regex kChange("changes value from ([0-9]+) to -([0-9]+)$");
    llvm::SmallVector<llvm::StringRef> parts;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    return kChange.match(message.text, &parts) && llvm::to_integer(parts[1], from) && llvm::to_integer(parts[2], to) &&
           (from + to == 0x100 || from + to == 0x10000) && from >= to &&
           (from + to == 0x100 || message.text.find("char'") == std::string::npos);
}

void add_for_user(Message message, const Device& device, Messages& list) {
    const SdkLayout sdk;
    const auto is_in_sdk = [&](const Message& note) { return sdk.holds(note.place.file); };
    // Our macros are spelled differently from the vendor's, so repeating one of those is no mistake.
    if (message.flag == "-Wmacro-redefined" && (is_in_sdk(message) || std::ranges::any_of(message.notes, is_in_sdk))) {
        return;
    }
    if (message.text.starts_with("use of unknown builtin")) {
        return;  // It gets a stand-in, which has its own warning.
    }
    if (!message.is_error() && is_suspicion(message.flag)) {
        const bool is_spare_helper = message.flag == "-Wunused-function" && !message.place.file.ends_with(".c");
        if (is_in_sdk(message) || sdk.is_generated(message.place.file) || is_spare_helper || is_end_of_main(message) ||
            only_changes_sign(message)) {
            return;
        }
        message.severity = Message::Severity::Note;
        message.text += " [" + message.flag + "]";
    }
    reword(message, device);
    std::erase_if(message.notes, [&](const Message& note) {
        return note.place.file.empty() || sdk.is_generated(note.place.file) ||
               (is_in_sdk(note) && note.text.starts_with("expanded from"));
    });
    // Clang goes on with the name that it has guessed, and so finds more faults on the line.
    const bool follows_guess = !list.empty() && list.back().place.file == message.place.file &&
                               list.back().place.line == message.place.line && message.is_error() &&
                               (list.back().text.find("has no such register") != std::string::npos ||
                                list.back().text.find("configuration word") != std::string::npos);
    if (follows_guess) {
        return;
    }
    if (!is_said_once(message) || std::ranges::find(list, message.text, &Message::text) == list.end()) {
        list.push_back(std::move(message));
    }
}

}  // namespace boardless::compiler
