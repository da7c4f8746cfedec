// The only file that includes toml++.

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "sim/session/project/toml_value.hpp"
#include "sim/support/cache/input_log.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

constexpr std::size_t kMostBytes = 256U << 10U;
constexpr int kMostLevels = 8;
constexpr int kMostDots = 8192;

std::string too_deep() {
    return fmt::format("keys and values are nested more than {} deep; no project needs that", kMostLevels);
}

// toml++ bounds the nesting of values but not that of dotted keys, over which it recurses.
void limit_dotted_keys(std::string_view text, const std::filesystem::path& file) {
    int line = 1;
    int dots = 0;
    for (std::size_t i = 1; i < text.size(); ++i) {
        line += text[i - 1] == '\n' ? 1 : 0;
        if (text[i] == '.' && text[i - 1] != '.' && ++dots > kMostDots) {
            throw InputError(
                file, line,
                fmt::format("more than {} dots in keys and names; shorten the file, as with \"*.c\"", kMostDots));
        }
    }
}

std::string_view remedy_for(std::string_view description) {
    if (description.find("utf-8") != std::string_view::npos) {
        return "; save the file as UTF-8";
    }
    if (description.find("after '\\r'") != std::string_view::npos) {
        return "; save the file with LF or CRLF line ends";
    }
    if (description.find("escape sequence") != std::string_view::npos) {
        return "; write paths with / or in 'single quotes'";
    }
    if (description.find("inline table") != std::string_view::npos) {
        return "; a { table } stands on one line, with commas between its keys and none after the last";
    }
    if (description.find("redefine") != std::string_view::npos) {
        return "; remove or rename one of the two";
    }
    return "; this is not TOML, in which a line is [table] or key = value, and text goes in \"straight quotes\"";
}

}  // namespace

struct TomlConverter {
    std::shared_ptr<const std::filesystem::path> file;

    TomlValue convert(const toml::node& node, const std::string& name, const std::string& key, int level) const {
        TomlValue value;
        value.file_ = file;
        value.line_ = level == 0 ? 0 : static_cast<int>(node.source().begin.line);
        value.column_ = static_cast<int>(node.source().begin.column);
        value.name_ = name;
        value.key_ = key;
        if (level > kMostLevels) {
            throw InputError(*file, value.line_, too_deep());
        }
        if (const toml::table* table = node.as_table()) {
            value.shape_ = TomlValue::Shape::Table;
            for (const auto& [its_key, child] : *table) {
                const std::string its_name(its_key.str());
                value.children_.push_back(
                    convert(child, its_name, level == 0 ? its_name : key + "." + its_name, level + 1));
            }
            std::ranges::sort(value.children_, {}, [](const TomlValue& v) { return std::pair(v.line_, v.column_); });
        } else if (const toml::array* array = node.as_array()) {
            value.shape_ = TomlValue::Shape::Array;
            for (const toml::node& child : *array) {
                value.children_.push_back(convert(child, name, key, level + 1));
            }
        } else if (node.is_boolean()) {
            value.scalar_ = node.as_boolean()->get();
        } else if (node.is_integer()) {
            value.scalar_ = node.as_integer()->get();
        } else if (node.is_floating_point()) {
            value.scalar_ = node.as_floating_point()->get();
        } else if (node.is_string()) {
            value.scalar_ = node.as_string()->get();
        }
        return value;
    }
};

TomlValue TomlValue::read(const std::filesystem::path& file) {
    log_file(file);
    return parse(read_file(file, kMostBytes), file);
}

TomlValue TomlValue::parse(std::string_view text, const std::filesystem::path& file) {
    limit_dotted_keys(text, file);
    try {
        return TomlConverter{std::make_shared<std::filesystem::path>(file)}.convert(toml::parse(text), "", "", 0);
    } catch (const toml::parse_error& error) {
        const std::string_view description = error.description();
        const bool is_too_deep = description.find("nested value depth") != std::string_view::npos;
        throw InputError(file, static_cast<int>(error.source().begin.line),
                         is_too_deep ? too_deep() : fmt::format("{}{}", description, remedy_for(description)));
    }
}

}  // namespace boardless
