#include "sim/tools/scenario/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"
#include "sim/support/quantities.hpp"
#include "sim/support/windows_paths.hpp"

namespace boardless {
namespace {

std::optional<bool> parse_flag(const std::string& text) {
    const std::string word = to_lower(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    return word == "false" || word == "no" || word == "off" || word == "0" ? std::optional(false) : std::nullopt;
}

}  // namespace

void Fields::reject(std::string_view key, const std::string& message) const {
    throw InputError(file_, (has(key) ? *find(key) : record_).line, message);
}

void Fields::allow_only(const std::vector<std::string>& keys) const {
    for (const std::string& key : record_.keys) {
        if (std::ranges::find(keys, key) == keys.end()) {
            reject(key, fmt::format("{} has no key '{}'{}", owner_, key,
                                    keys.empty() ? "; it takes none" : suggest_name(key, keys)));
        }
    }
}

const Literal& Fields::value(std::string_view key) const {
    if (!has(key)) {
        reject(key, fmt::format("{} needs the key '{}'; add it", owner_, key));
    }
    return *find(key);
}

const std::string& Fields::text_of(const Literal& item, std::string_view key) const {
    if (item.kind != Literal::Kind::Scalar) {
        throw InputError(file_, item.line,
                         fmt::format("'{}' of {} takes a plain value, with no [ ] or {{ }}", key, owner_));
    }
    if (item.text.empty()) {
        throw InputError(file_, item.line, fmt::format("'{}' of {} is empty; give it a value", key, owner_));
    }
    return item.text;
}

const std::string& Fields::text(std::string_view key) const {
    return text_of(value(key), key);
}

Time Fields::duration(std::string_view key, std::optional<Time> fallback) const {
    if (fallback && !has(key)) {
        return *fallback;
    }
    const std::string& written = text(key);
    if (const std::optional<Time> time = parse_duration(written)) {
        return *time;
    }
    if (parse_duration(written + "ns") && parse_number(written)) {
        reject(key, fmt::format("the time '{0}' has no unit; did you mean '{0}ms'? The units are ns, us, ms and s",
                                written));
    }
    reject(key,
           fmt::format("'{}' is not a time; write a number with ns, us, ms or s, such as 50ms, of at most 100 days",
                       written));
}

std::int64_t Fields::integer_of(const Literal& item, std::string_view key, std::int64_t least,
                                std::int64_t most) const {
    const std::optional<Integer> parsed = parse_integer(text_of(item, key));
    if (parsed && parsed->magnitude <= INT64_MAX) {
        const std::int64_t number = static_cast<std::int64_t>(parsed->magnitude) * (parsed->negative ? -1 : 1);
        if (number >= least && number <= most) {
            return number;
        }
    }
    throw InputError(file_, item.line,
                     fmt::format("'{}' of {} takes a whole number from {}{}, not '{}'", key, owner_, least,
                                 most == INT64_MAX ? " up" : fmt::format(" to {}", most), item.text));
}

std::int64_t Fields::integer(std::string_view key, std::int64_t least, std::int64_t most,
                             std::optional<std::int64_t> fallback) const {
    return fallback && !has(key) ? *fallback : integer_of(value(key), key, least, most);
}

double Fields::number(std::string_view key) const {
    if (const std::optional<bool> truth = parse_flag(text(key))) {
        return *truth ? 1 : 0;
    }
    const std::optional<double> parsed = parse_number(text(key));
    if (!parsed || !std::isfinite(*parsed)) {
        reject(key, fmt::format("'{}' of {} takes a number, not '{}'", key, owner_, text(key)));
    }
    return *parsed;
}

bool Fields::flag(std::string_view key) const {
    const std::optional<bool> truth = has(key) ? parse_flag(text(key)) : false;
    if (!truth) {
        reject(key, fmt::format("'{}' of {} takes true or false, not '{}'", key, owner_, text(key)));
    }
    return *truth;
}

std::filesystem::path Fields::resolve(const std::string& name) const {
    return (file_.parent_path() / portable_path(name)).lexically_normal();
}

std::filesystem::path Fields::path(std::string_view key) const {
    return resolve(text(key));
}

std::vector<Literal> Fields::list(std::string_view key) const {
    const Literal* found = find(key);
    if (found == nullptr || found->is_blank()) {
        return {};
    }
    return found->kind == Literal::Kind::List ? found->items : std::vector{*found};
}

std::vector<std::string> Fields::texts(std::string_view key) const {
    std::vector<std::string> result;
    for (const Literal& item : list(key)) {
        result.push_back(text_of(item, key));
    }
    return result;
}

std::vector<std::filesystem::path> Fields::paths(std::string_view key) const {
    std::vector<std::filesystem::path> result;
    for (const std::string& name : texts(key)) {
        result.push_back(resolve(name));
    }
    return result;
}

std::vector<std::int64_t> Fields::integers(std::string_view key, std::int64_t least, std::int64_t most) const {
    std::vector<std::int64_t> result;
    for (const Literal& item : list(key)) {
        result.push_back(integer_of(item, key, least, most));
    }
    return result;
}

}  // namespace boardless
