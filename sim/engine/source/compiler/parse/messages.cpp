#include "sim/engine/source/compiler/parse/messages.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <set>

#include "sim/engine/source/compiler/parse/source/source_text.hpp"
#include "sim/support/files.hpp"

namespace boardless::compiler {
namespace {

using Severity = Message::Severity;

constexpr std::size_t kLongestQuotedLine = 200;
constexpr std::size_t kMostErrors = 20;
constexpr std::size_t kMostNotes = 30;

/// Empty if there is none.
std::string source_line(const SourcePlace& place) {
    std::error_code ignored;
    if (place.line <= 0 || !std::filesystem::is_regular_file(place.file, ignored)) {
        return "";
    }
    const std::string text = normalise_source(read_file(place.file));
    llvm::StringRef rest = text;
    for (int line = 1; line < place.line; ++line) {
        rest = rest.split('\n').second;
    }
    return rest.split('\n').first.str();
}

std::string heading(const Message& message, const std::string& file) {
    const char* severity = message.severity == Severity::Note      ? "note"
                           : message.severity == Severity::Warning ? "warning"
                                                                   : "error";
    std::string place = file.empty() ? "boardless" : file;
    for (const int number : {message.place.line, message.place.column}) {
        place += number > 0 ? fmt::format(":{}", number) : "";
    }
    return fmt::format("{}: {}: {}\n", place, severity, message.text);
}

std::string quotation(const SourcePlace& place) {
    const std::string text = source_line(place);
    const llvm::StringRef line = text;
    if (line.empty() || line.size() > kLongestQuotedLine) {
        return "";
    }
    std::string result = fmt::format("{:5} | {}\n", place.line, line.str());
    if (place.column > 0 && static_cast<std::size_t>(place.column) <= line.size() + 1) {
        result += "      | ";
        for (const char c : line.take_front(static_cast<std::size_t>(place.column) - 1)) {
            result += c == '\t' ? '\t' : ' ';
        }
        result += "^\n";
    }
    return result;
}

std::string heading_for_now(const Message& message) {
    return heading(message, message.place.file.empty() ? "" : display_path(message.place.file));
}

}  // namespace

std::string print_warnings(const Messages& messages) {
    std::size_t notes = 0;
    std::string text;
    std::set<std::string> printed;
    for (const Message& message : messages) {
        const std::string line = heading(message, message.place.file);
        if (printed.insert(message.is_about_program ? message.text : line).second) {
            text += message.severity != Severity::Note || ++notes <= kMostNotes ? line : "";
        }
    }
    return notes > kMostNotes ? text + fmt::format("boardless: note: and {} more notes\n", notes - kMostNotes) : text;
}

std::string print_errors(const Messages& messages) {
    std::string text;
    std::set<std::string> printed;
    for (const Message& message : messages) {
        const std::string line = heading_for_now(message);
        if (!message.is_error() || !printed.insert(line).second || printed.size() > kMostErrors) {
            continue;
        }
        text += line + quotation(message.place);
        for (const Message& note : message.notes) {
            text += heading_for_now(note);
        }
    }
    if (printed.size() > kMostErrors) {
        text += fmt::format("and {} more errors\n", printed.size() - kMostErrors);
    }
    return llvm::StringRef(text).rtrim('\n').str();
}

}  // namespace boardless::compiler
