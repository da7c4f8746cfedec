// From a name to a Variable.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <cctype>
#include "sim/program/variable.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

using Kind = TypeInfo::Kind;

std::string without_spaces(std::string_view text) {
    std::string result(text);
    std::erase(result, ' ');
    return result;
}

/// `scope` is a function, the end of a file's path, or both as "file.c::function".
bool is_in_scope(const Program& program, const VariableInfo& variable, const std::string& scope) {
    const std::string& file = program.files.at(variable.file);
    return scope.empty() || scope == variable.function || file.ends_with("/" + scope) ||
           (file + "::" + variable.function).ends_with("/" + scope);
}

/// As in C, a name at file level is what is meant unless a function is named.
std::vector<const VariableInfo*> candidates(const Program& program, const std::string& scope, const std::string& name) {
    std::vector<const VariableInfo*> found;
    for (const VariableInfo& variable : program.variables) {
        if (variable.name == name && is_in_scope(program, variable, scope)) {
            found.push_back(&variable);
        }
    }
    if (std::ranges::any_of(found, [](const VariableInfo* variable) { return variable->function.empty(); })) {
        std::erase_if(found, [](const VariableInfo* variable) { return !variable->function.empty(); });
    }
    return found;
}

std::string shortest_name(const Program& program, const VariableInfo& variable) {
    const std::filesystem::path path = program.files.at(variable.file);
    const std::string file = path.filename();
    const std::string in_function = variable.function.empty() ? "" : "::" + variable.function;
    const std::string longest = (path.parent_path().filename() / file).string() + in_function;
    for (const std::string& scope : {std::string(), variable.function, file + in_function}) {
        if (candidates(program, scope, variable.name) == std::vector{&variable}) {
            return scope.empty() ? variable.name : scope + "::" + variable.name;
        }
    }
    return longest + "::" + variable.name;
}

/// "T1CONbits.TON" for "_TON": the name belongs to the first register that has the field, unless a variable has it.
std::optional<std::string> field_of_short_name(const Program& program, const std::string& name) {
    if (!name.starts_with('_') || !candidates(program, "", name).empty()) {
        return std::nullopt;
    }
    for (const VariableInfo& each : program.registers) {
        if (std::ranges::count(program.types[each.type].members, name.substr(1), &MemberInfo::name) != 0) {
            return each.name + "." + name.substr(1);
        }
    }
    return std::nullopt;
}

const VariableInfo& find_whole(const Program& program, const std::string& scope, const std::string& name) {
    const std::vector<const VariableInfo*> found = candidates(program, scope, name);
    if (const auto known = std::ranges::find(program.registers, name, &VariableInfo::name);
        found.empty() && scope.empty() && known != program.registers.end()) {
        return *known;
    }
    if (found.empty()) {
        std::vector<std::string> names = variable_names(program);
        if (name.size() > 1 &&
            std::isupper(static_cast<unsigned char>(name[1])) + std::isdigit(static_cast<unsigned char>(name[1])) !=
                0) {
            std::ranges::transform(program.registers, std::back_inserter(names), &VariableInfo::name);
        }
        const std::string wanted = scope.empty() ? name : scope + "::" + name;
        throw VariableError(fmt::format(
            "the firmware has no global or static variable '{}'{}", wanted,
            program.missing_symbols.empty() ? suggest_name(wanted, names) : ": " + program.missing_symbols));
    }
    if (found.size() > 1) {
        std::string choices;
        for (const VariableInfo* variable : found) {
            choices += fmt::format("{}'{}'", choices.empty() ? "" : " or ", shortest_name(program, *variable));
        }
        throw VariableError(fmt::format("{} variables are called '{}'; write {}", found.size(), name, choices));
    }
    return *found.front();
}

}  // namespace

Variable Variable::find(const Program& program, std::string_view expression) {
    const std::size_t after_scope = expression.rfind(':') + 1;  // Zero if there is no scope.
    std::string scope(expression.substr(0, after_scope));
    scope.erase(scope.find_last_not_of(':') + 1);
    std::string rest = without_spaces(expression.substr(after_scope));
    const auto take_name = [&rest] {
        std::string name = rest.substr(0, rest.find_first_of(".["));
        rest.erase(0, name.size());
        return name;
    };

    if (const std::optional<std::string> field = field_of_short_name(program, rest); field && scope.empty()) {
        rest = *field;
    }
    const VariableInfo& whole = find_whole(program, scope, take_name());
    Variable variable(program, std::string(expression.substr(0, after_scope)) + whole.name, whole.type,
                      whole.address * 8U);
    while (!rest.empty()) {
        if (rest.front() == '.') {
            rest.erase(0, 1);
            variable = variable.member(take_name());
            continue;
        }
        const std::size_t close = rest.find(']');
        const std::optional<Integer> index = parse_integer(std::string_view(rest).substr(1, close - 1));
        if (rest.front() != '[' || close == std::string::npos || !index || index->negative) {
            throw VariableError(fmt::format("cannot read '{}' in '{}'; write an index from 0, as in [3], or a .member",
                                            rest, expression));
        }
        variable = variable.element(index->magnitude);
        rest.erase(0, close + 1);
    }
    return variable;
}

Variable Variable::element(std::uint64_t index) const {
    const TypeInfo& array = type();
    if (array.kind != Kind::Array) {
        throw VariableError(fmt::format("'{}' is not an array; leave out the index", name_));
    }
    if (index >= static_cast<std::uint64_t>(array.count)) {
        throw VariableError(fmt::format("'{}' has {} elements, so [{}] is past its end; the last is '{}[{}]'", name_,
                                        array.count, index, name_, array.count - 1));
    }
    const auto offset = static_cast<std::uint32_t>(index * program_->types.at(array.element).bytes * 8);
    return {*program_, fmt::format("{}[{}]", name_, index), array.element, bit_address_ + offset};
}

Variable Variable::member(const std::string& member_name) const {
    if (type().kind != Kind::Record) {
        throw VariableError(fmt::format("'{}' is not a struct or union, so it has no member '{}'", name_, member_name));
    }
    std::vector<std::string> names;
    for (const Variable& part : parts()) {
        if (part.last_name() == member_name) {
            return part;
        }
        names.push_back(part.last_name());
    }
    throw VariableError(fmt::format("'{}' has no member '{}'{}", name_, member_name, suggest_name(member_name, names)));
}

std::vector<Variable> Variable::parts() const {
    std::vector<Variable> result;
    for (int index = 0; type().kind == Kind::Array && index < type().count; ++index) {
        result.push_back(element(index));
    }
    for (const MemberInfo& info : type().members) {
        const Variable part(*program_, info.name.empty() ? name_ : name_ + "." + info.name, info.type,
                            bit_address_ + info.bit_offset, info.bit_width);
        const std::vector<Variable> named = info.name.empty() ? part.parts() : std::vector{part};
        result.insert(result.end(), named.begin(), named.end());
    }
    return result;
}

std::vector<std::string> variable_names(const Program& program) {
    std::vector<std::string> names;
    names.reserve(program.variables.size());
    for (const VariableInfo& variable : program.variables) {
        names.push_back(shortest_name(program, variable));
    }
    return names;
}

}  // namespace boardless
