#include "sim/tools/replay/display_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/session/project/part_tables.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

/// The value of a --set, typed as in a project file. Text needs no quotes, since the shell removes them.
TomlValue::Scalar scalar_of(const std::string& text, const SettingSpec& spec) {
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
        return text.substr(1, text.size() - 2);
    }
    if (spec.kind == SettingSpec::Kind::Choice) {
        return text;
    }
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) {
        return number;
    }
    return text == "true" || text == "false" ? TomlValue::Scalar(text == "true") : text;
}

void apply_setting(const PartType& type, const std::string& key, const std::string& value, PartSetup& setup) {
    const auto spec = std::ranges::find(type.settings, key, &SettingSpec::key);
    if (spec == type.settings.end()) {
        throw InputError(fmt::format("--set: a {} has no key '{}'{}", type.name, key,
                                     suggest_name(key, names_of(type.settings, &SettingSpec::key))));
    }
    try {
        setup.settings[key] = read_setting(TomlValue::of(key, scalar_of(value, *spec)), *spec);
    } catch (const InputError& error) {
        throw InputError("--set: " + error.message());
    }
}

}  // namespace

const PartType& find_display_type(const std::vector<PartType>& types, const std::string& name) {
    const auto found = std::ranges::find(types, to_lower(name), &PartType::name);
    if (found != types.end() && found->is_display) {
        return *found;
    }
    std::vector<std::string> names;
    for (const PartType& type : types) {
        if (type.is_display) {
            names.push_back(type.name);
        }
    }
    if (name.empty()) {
        throw InputError(fmt::format("say which display the capture drives: --part {}", fmt::join(names, ", ")));
    }
    throw InputError(
        fmt::format("--part: there is no display of type {}{}", quote_word(name), suggest_name(name, names)));
}

PartSetup make_display_setup(const PartType& type, const std::string& id, const std::vector<std::string>& settings,
                             const SignalMap& map) {
    PartSetup setup = type.default_setup(id);
    for (const auto& [key, value] : split_assignments(settings, "--set", "KEY=VALUE")) {
        apply_setting(type, key, value, setup);
    }
    for (const auto& [pin, lines] : map) {
        std::ranges::transform(lines, std::back_inserter(setup.pins[pin]), wire_name);
    }
    if (const auto fault = type.fault_in(setup)) {
        throw InputError(*fault + " (see --set and --map)");
    }
    return setup;
}

std::string wire_name(const LineSource& source) {
    return source.bit == 0 ? source.name : fmt::format("{}[{}]", source.name, source.bit);
}

}  // namespace boardless
