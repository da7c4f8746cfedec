#pragma once

#include <filesystem>
#include <istream>
#include <string>

namespace boardless {

/// Splits a stream at white space, and counts its lines.
class WordReader {
public:
    WordReader(std::istream& stream, std::filesystem::path path) : source_(*stream.rdbuf()), path_(std::move(path)) {}

    /// Empty at the end of the stream. The next call overwrites it.
    const std::string& next();
    /// The line of the last word.
    int line() const { return word_line_; }
    /// Whether the stream ended with no white space after the last word, which may then be only a part of one.
    bool at_end() const { return at_end_; }
    const std::filesystem::path& path() const { return path_; }

    /// Throws InputError at the last word's line.
    [[noreturn]] void fail(const std::string& message) const;

private:
    std::streambuf& source_;
    std::filesystem::path path_;
    std::string word_;
    int line_ = 1;
    int word_line_ = 1;
    bool at_end_ = false;
};

/// A word from a file, made short and printable, in quotes.
std::string quote_word(std::string_view word);

}  // namespace boardless
