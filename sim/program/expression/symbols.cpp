#include "sim/program/expression/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>

#include "sim/support/names.hpp"

namespace boardless {
namespace {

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

std::optional<Type> builtin_type(const std::multiset<std::string>& words, int double_bytes) {
    using enum TypeInfo::Kind;
    static const std::map<std::string, Type> kOneWord{
        {"int8_t", Type::number(Signed, 1)},  {"uint8_t", Type::number(Unsigned, 1)},
        {"int16_t", Type::number(Signed, 2)}, {"uint16_t", Type::number(Unsigned, 2)},
        {"int32_t", Type::number(Signed, 4)}, {"uint32_t", Type::number(Unsigned, 4)},
        {"int64_t", Type::number(Signed, 8)}, {"uint64_t", Type::number(Unsigned, 8)},
        {"bool", Type::number(Bool, 1)},      {"_Bool", Type::number(Bool, 1)},
        {"float", Type::number(Float, 4)},    {"size_t", Type::number(Unsigned, 2)}};
    if (words.size() == 1 && kOneWord.contains(*words.begin())) {
        return kOneWord.at(*words.begin());
    }
    const std::size_t longs = words.count("long");
    if (words.contains("double") && words.size() == 1 + longs) {
        return Type::number(Float, longs > 0 ? 8 : double_bytes);
    }
    static const std::set<std::string> kIntegerWords{"char", "int", "long", "short", "signed", "unsigned"};
    if (words.empty() || longs > 2 ||
        !std::ranges::all_of(words, [](const auto& word) { return kIntegerWords.contains(word); })) {
        return std::nullopt;
    }
    return Type::number(words.contains("unsigned") ? Unsigned : Signed, words.contains("char") ? 1 : 2 << longs);
}

}  // namespace

const VariableInfo* find_variable(const Program& program, const std::string& name) {
    const std::size_t after_scope = name.rfind(':') + 1;  // Zero if there is no scope.
    const std::string bare = name.substr(after_scope);
    std::string scope = name.substr(0, after_scope);
    scope.erase(scope.find_last_not_of(':') + 1);

    const std::vector<const VariableInfo*> found = candidates(program, scope, bare);
    if (found.size() > 1) {
        const auto choices = names_of(found, [&](const VariableInfo* each) { return shortest_name(program, *each); });
        throw ExpressionError(
            fmt::format("{} variables are called '{}'; write '{}'", found.size(), bare, fmt::join(choices, "' or '")));
    }
    if (!found.empty()) {
        return found.front();
    }
    const auto known = std::ranges::find(program.registers, name, &VariableInfo::name);
    return known != program.registers.end() ? &*known : nullptr;
}

std::optional<std::int64_t> find_constant(const Program& program, const std::string& name) {
    std::optional<std::int64_t> found;
    for (const TypeInfo& type : program.types) {
        if (const auto constant = type.values.find(name); constant != type.values.end()) {
            if (found.value_or(constant->second) != constant->second) {
                throw ExpressionError(fmt::format("'{}' is {} in one enum and {} in another; write the number", name,
                                                  *found, constant->second));
            }
            found = constant->second;
        }
    }
    return found;
}

ExpressionError unknown_name(const Program& program, const std::string& name) {
    auto names = names_of(program.variables, [&](const VariableInfo& each) { return shortest_name(program, each); });
    const auto second = static_cast<unsigned char>(name.c_str()[1]);
    if (std::isupper(second) != 0 || std::isdigit(second) != 0) {
        std::ranges::transform(program.registers, std::back_inserter(names), &VariableInfo::name);
    }
    return ExpressionError(
        fmt::format("the firmware has no global or static variable '{}'{}", name,
                    program.missing_symbols.empty() ? suggest_name(name, names) : ": " + program.missing_symbols));
}

std::optional<Type> find_type(const Program& program, const std::string& words) {
    const std::vector<TypeInfo>& types = program.types;
    std::istringstream stream(words);
    const std::multiset<std::string> each{std::istream_iterator<std::string>(stream), {}};
    const auto wide = std::ranges::find(types, "double", &TypeInfo::name);
    const auto named = std::ranges::find_if(types, [&](const TypeInfo& type) {
        const bool has_tag = !type.name.empty() && (type.kind == TypeInfo::Kind::Record || !type.values.empty());
        return type.typedefs.contains(words) ||
               (has_tag &&
                (words == "struct " + type.name || words == "union " + type.name || words == "enum " + type.name));
    });
    return named != types.end() ? Type(program, named - types.begin())
                                : builtin_type(each, wide != types.end() && wide->bytes == 8 ? 8 : 4);
}

std::vector<VariableInfo> user_variables(const Program& program) {
    std::map<FileId, bool> has_user_code;
    for (const FunctionInfo& function : program.functions) {
        has_user_code[function.file] |= !function.is_library;
    }
    std::vector<VariableInfo> variables;
    for (const VariableInfo& variable : program.variables) {
        if (!variable.name.starts_with("__") && has_user_code.try_emplace(variable.file, true).first->second) {
            variables.emplace_back(variable).name = shortest_name(program, variable);
        }
    }
    std::ranges::sort(variables, {}, [](const VariableInfo& variable) { return to_lower(variable.name); });
    return variables;
}

}  // namespace boardless
