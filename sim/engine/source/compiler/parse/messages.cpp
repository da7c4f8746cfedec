#include "sim/engine/source/compiler/parse/messages.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "sim/engine/source/compiler/parse/source/c_tokens.hpp"
#include "sim/support/files.hpp"

namespace boardless::compiler {
namespace {

using Severity = Message::Severity;
using Groups = llvm::SmallVector<llvm::StringRef>;

constexpr std::size_t kLongestQuotedLine = 200;
constexpr std::size_t kMostErrors = 20;
constexpr std::size_t kMostNotes = 30;

SourcePlace place_of(llvm::StringRef file, llvm::StringRef line, llvm::StringRef column = "") {
    SourcePlace place;
    if (file.starts_with("/")) {
        place.file = std::filesystem::path(file.str()).lexically_normal();
        llvm::to_integer(line, place.line, 10);
        llvm::to_integer(column, place.column, 10);
    }
    return place;
}

Message message_of(SourcePlace place, llvm::StringRef severity, llvm::StringRef text) {
    Message message{.place = std::move(place)};
    message.severity = severity == "note"      ? Severity::Note
                       : severity == "warning" ? Severity::Warning
                                               : Severity::Error;
    if (const std::size_t flag = text.rfind(" [-W"); flag != llvm::StringRef::npos && text.ends_with("]")) {
        message.flag = text.drop_back().drop_front(flag + 2).str();
        text = text.take_front(flag);
    }
    message.text = text.str();
    return message;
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

std::string Message::quoted_name() const {
    return llvm::StringRef(text).split('\'').second.split('\'').first.str();
}

Messages read_clang_messages(std::string_view output) {
    static const llvm::Regex include("^In file included from (.*):([0-9]+):$");
    static const llvm::Regex placed("^(.*):([0-9]+):([0-9]+): (fatal error|error|warning|note): (.*)$");
    static const llvm::Regex unplaced("^(clang[^ ]*: )?(fatal error|error): (.*)$");
    Messages messages;
    SourcePlace includer;
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(output), '\n')) {
        Groups groups;
        if (include.match(line, &groups)) {
            includer = place_of(groups[1], groups[2]);
        } else if (placed.match(line, &groups)) {
            Message message = message_of(place_of(groups[1], groups[2], groups[3]), groups[4], groups[5]);
            message.included_from = includer;
            const bool is_note = message.severity == Severity::Note && !messages.empty();
            (is_note ? messages.back().notes : messages).push_back(std::move(message));
        } else if (unplaced.match(line, &groups)) {
            messages.push_back(message_of({}, groups[2], groups[3]));
        }
    }
    return messages;
}

std::string print_warnings(const Messages& messages) {
    std::size_t notes = 0;
    std::string text;
    std::set<std::string> printed;
    for (const Message& message : messages) {
        if (const std::string line = heading(message, message.place.file); printed.insert(line).second) {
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
