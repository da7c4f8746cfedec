#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/core/time.hpp"
#include "sim/session/project/project.hpp"
#include "sim/support/literal.hpp"

namespace boardless {

/// Reads the values of a YAML map by type. Whatever is wrong throws InputError with its file and line.
class Fields {
public:
    /// `owner` names the map in messages. `record` and `file` must outlive this.
    Fields(const Literal& record, const std::filesystem::path& file, std::string owner)
        : record_(record), file_(file), owner_(std::move(owner)) {}

    void allow_only(const std::vector<std::string>& keys) const;
    bool has(std::string_view key) const { return find(key) != nullptr; }

    // A key is required unless there is a fallback.
    const Literal& value(std::string_view key) const;
    const std::string& text(std::string_view key) const;
    PlacedName name(std::string_view key) const { return {text(key), {file_, value(key).line}}; }
    Time duration(std::string_view key, std::optional<Time> fallback = {}) const;
    std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most,
                         std::optional<std::int64_t> fallback = {}) const;
    /// `true` and `false` are 1 and 0.
    double number(std::string_view key) const;
    bool flag(std::string_view key) const;
    /// Absolute.
    std::filesystem::path path(std::string_view key) const;

    // A single value counts as a list of one, and a missing key as an empty list.
    std::vector<Literal> list(std::string_view key) const;
    std::vector<std::string> texts(std::string_view key) const;
    std::vector<std::filesystem::path> paths(std::string_view key) const;
    std::vector<std::int64_t> integers(std::string_view key, std::int64_t least, std::int64_t most) const;

    /// The fields of a map that stands inside this one.
    Fields inner(const Literal& record, std::string owner) const { return {record, file_, std::move(owner)}; }
    /// At the line of `key`, or of the map if it lacks that key.
    [[noreturn]] void reject(std::string_view key, const std::string& message) const;

private:
    const Literal* find(std::string_view key) const { return record_.find(key); }
    const std::string& text_of(const Literal& item, std::string_view key) const;
    std::int64_t integer_of(const Literal& item, std::string_view key, std::int64_t least, std::int64_t most) const;
    std::filesystem::path resolve(const std::string& name) const;

    const Literal& record_;
    const std::filesystem::path& file_;
    std::string owner_;
};

}  // namespace boardless
