#include "sim/apps/dap/data_view.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cereal/external/base64.hpp>
#include <filesystem>
#include <regex>
#include "sim/support/literal.hpp"

namespace boardless::dap {
namespace {

constexpr std::int64_t kDataSpaceEnd = 0x10000;

Json source_of(const SourcePlace& place) {
    return {{"name", std::filesystem::path(place.file).filename().string()}, {"path", place.file}};
}

/// The items from `start`, and at most `count` of them unless that is 0.
template <typename Item>
std::span<const Item> page_of(const std::vector<Item>& items, const Json& arguments, const char* start,
                              const char* count) {
    const auto rest = std::span(items).subspan(std::min(arguments.value(start, std::size_t{0}), items.size()));
    const std::size_t wanted = arguments.value(count, std::size_t{0});
    return wanted != 0 && wanted < rest.size() ? rest.first(wanted) : rest;
}

}  // namespace

std::int64_t address_in(const Json& reference) {
    const std::optional<Integer> address = parse_integer(reference.get<std::string>());
    if (!address || address->negative || address->magnitude > 0xFFFFFF) {
        throw Refusal(fmt::format("{} is no address; write one such as 0x0800", reference.dump()));
    }
    return static_cast<std::int64_t>(address->magnitude);
}

Watchpoint watchpoint_of(const std::string& data_id) {
    static const std::regex kForm(R"((\d{1,6})/(\d{1,6})/(.{0,999}))");
    std::smatch parts;
    if (data_id.size() > 1024 || !std::regex_match(data_id, parts, kForm) || std::stoi(parts[2]) == 0 ||
        std::stoi(parts[1]) + std::stoi(parts[2]) > 8 * kDataSpaceEnd) {
        throw Refusal("this dataId is not one that dataBreakpointInfo gives");
    }
    return {.name = parts[3],
            .bit_address = static_cast<std::uint32_t>(std::stoi(parts[1])),
            .bits = static_cast<std::uint32_t>(std::stoi(parts[2]))};
}

void DataView::forget() {
    stack_.reset();
    containers_.clear();
}

const std::vector<StackFrame>& DataView::stack() {
    return stack_ ? *stack_ : stack_.emplace(debugger_.debuggee().stack());
}

Scope DataView::scope_of(const Json& arguments) {
    const std::size_t id = arguments.value("frameId", std::size_t{1});
    if (!arguments.contains("frameId") && stack().empty()) {
        return {};
    }
    if (id == 0 || id > stack().size()) {
        throw Refusal(fmt::format("there is no frame {}; ask for stackTrace again", id));
    }
    const StackFrame& frame = stack()[id - 1];
    return {frame.locals, frame.place.function, frame.place.file};
}

Json DataView::stack_trace(const Json& arguments) {
    Json frames = Json::array();
    for (const StackFrame& frame : page_of(stack(), arguments, "startFrame", "levels")) {
        const SourcePlace& place = frame.place;
        Json& entry = frames.emplace_back(Json{{"id", &frame - stack().data() + 1},
                                               {"name", place.function.empty() ? "?" : place.function},
                                               {"line", 0},
                                               {"column", 0}});
        if (place.line != 0) {
            entry.update({{"source", source_of(place)},
                          {"line", place.line - 1 + conventions_.first_line},
                          {"column", conventions_.first_column}});
        }
        if (frame.address) {
            entry["instructionPointerReference"] = fmt::format("0x{:06X}", *frame.address);
        }
    }
    return {{"stackFrames", frames}, {"totalFrames", stack().size()}};
}

int DataView::refer_to(Container container) {
    containers_.push_back(std::move(container));
    return static_cast<int>(containers_.size());
}

DataView::Container DataView::container_of(const Json& arguments) const {
    const std::size_t reference = arguments.at("variablesReference");
    if (reference == 0 || reference > containers_.size()) {
        throw Refusal("this variablesReference is not one of the present stop");
    }
    return containers_[reference - 1];
}

Json DataView::scopes(const Json& arguments) {
    scope_of(arguments);
    const auto scope = [&](const char* name, Container container) {
        return Json{{"name", name}, {"variablesReference", refer_to(std::move(container))}, {"expensive", false}};
    };
    Json all{scope("Locals", LocalsOf{arguments.at("frameId").get<std::size_t>() - 1}),
             scope("Globals", Group::Globals), scope("Registers", Group::Registers), scope("Time", Group::Time)};
    all[0]["presentationHint"] = "locals";
    all[2].update({{"presentationHint", "registers"}, {"expensive", true}});
    return {{"scopes", all}};
}

std::vector<DataView::Named> DataView::contents(const Container& container) {
    const Program& program = values_.program();
    std::vector<Named> items;
    if (const auto* locals = std::get_if<LocalsOf>(&container)) {
        for (const Local& local : stack()[locals->frame].locals) {
            std::erase_if(items, [&](const Named& outer) { return outer.first == local.name; });
            items.emplace_back(local.name, values_.of_local(local));
        }
    } else if (const auto* whole = std::get_if<Value>(&container)) {
        for (const Value& part : values_.parts(*whole)) {
            const bool is_member = whole->kind() == TypeInfo::Kind::Record ||
                                   part.variable.name().ends_with(")." + part.variable.last_name());
            items.emplace_back(is_member                                  ? part.variable.last_name()
                               : whole->kind() == TypeInfo::Kind::Pointer ? "*"
                                                                          : fmt::format("[{}]", items.size()),
                               part);
        }
    } else if (std::get<Group>(container) == Group::Globals) {
        for (const std::string& name : values_.global_names()) {
            items.emplace_back(name, values_.named(name));
        }
    } else if (std::get<Group>(container) == Group::Registers) {
        for (const VariableInfo& info : program.registers) {
            if (!info.name.ends_with("bits")) {
                items.emplace_back(info.name, values_.at(info.address, info.type, info.name));
            }
        }
    } else {
        const TypeId count = values_.number_type(TypeInfo::Kind::Signed, 8);
        items = {{"seconds",
                  values_.of_real(to_seconds(debugger_.moment().time), values_.number_type(TypeInfo::Kind::Float, 8))},
                 {"cycles", values_.of_integer(static_cast<std::int64_t>(debugger_.moment().cycle), count)},
                 {"cycles since the last stop", values_.of_integer(debugger_.cycles_since_last_stop(), count)}};
    }
    return items;
}

Json DataView::describe(const Value& value, const Json& arguments, const char* key_of_text) {
    const Program& program = values_.program();
    const Variable& variable = value.variable;
    const bool is_hex = arguments.value("format", Json::object()).value("hex", false);
    Json result{{key_of_text, values_.text(value, is_hex)},
                {"type", program.type_name(variable.type_id())},
                {"variablesReference", 0}};
    const bool is_register =
        value.home == Value::Home::DataSpace && variable.address() < values_.board().device().memory.ram_start;
    const auto fields = is_register
                            ? std::ranges::find(program.registers, variable.name() + "bits", &VariableInfo::name)
                            : program.registers.end();
    if (fields != program.registers.end()) {
        result["variablesReference"] = refer_to(values_.at(fields->address, fields->type, fields->name));
    } else if (values_.has_parts(value)) {
        result["variablesReference"] = refer_to(value);
    }
    if (value.kind() == TypeInfo::Kind::Array) {
        result["indexedVariables"] = variable.type().count;
    }
    if (value.home == Value::Home::DataSpace ||
        (value.home == Value::Home::Outside && value.kind() == TypeInfo::Kind::Pointer)) {
        result["memoryReference"] = fmt::format(
            "0x{:04X}", value.kind() == TypeInfo::Kind::Pointer ? values_.integer(value) : variable.address());
    }
    return result;
}

Json DataView::variables(const Json& arguments) {
    const Container container = container_of(arguments);
    const auto* whole = std::get_if<Value>(&container);
    const bool is_indexed = whole != nullptr && whole->kind() == TypeInfo::Kind::Array;
    const std::vector<Named> items = arguments.value("filter", "") == (is_indexed ? "named" : "indexed")
                                         ? std::vector<Named>()
                                         : contents(container);
    Json list = Json::array();
    for (const auto& [name, value] : page_of(items, arguments, "start", "count")) {
        Json& entry = list.emplace_back(describe(value, arguments, "value"));
        entry["name"] = name;
        if (!value.variable.name().empty()) {
            entry["evaluateName"] = value.variable.name();
        }
    }
    return {{"variables", list}};
}

Json DataView::evaluate(const Json& arguments) {
    return describe(boardless::evaluate(parse_expression(arguments.at("expression").get<std::string>()), values_,
                                        scope_of(arguments)),
                    arguments, "result");
}

Value DataView::member_of(const Json& arguments) {
    const std::string name = arguments.at("name");
    const std::vector<Named> items = contents(container_of(arguments));
    const auto found = std::ranges::find(items, name, &Named::first);
    return found != items.end() ? found->second : throw Refusal(fmt::format("there is no '{}' there", name));
}

Json DataView::assign(const Value& target, const Json& arguments) {
    const std::string text = arguments.at("value");
    Literal literal = Literal::scalar(text);
    if (text.size() > 1 && text.front() == '"' && text.back() == '"') {
        literal.text = text.substr(1, text.size() - 2);
        literal.is_quoted = true;
    } else if (!parse_number(text)) {
        const Value value = boardless::evaluate(parse_expression(text), values_, scope_of(arguments));
        literal.text = value.kind() == TypeInfo::Kind::Array   ? std::to_string(value.variable.address())
                       : value.kind() == TypeInfo::Kind::Float ? fmt::format("{}", values_.real(value))
                                                               : std::to_string(values_.integer(value));
    }
    values_.assign(target, literal);
    history_.pin();
    return describe(target, arguments, "value");
}

Json DataView::set_variable(const Json& arguments) {
    return assign(member_of(arguments), arguments);
}

Json DataView::set_expression(const Json& arguments) {
    return assign(boardless::evaluate(parse_expression(arguments.at("expression").get<std::string>()), values_,
                                      scope_of(arguments)),
                  arguments);
}

Json DataView::data_breakpoint_info(const Json& arguments) {
    const std::string name = arguments.at("name");
    const Value value = arguments.value("variablesReference", 0) != 0
                            ? member_of(arguments)
                            : boardless::evaluate(parse_expression(name), values_, scope_of(arguments));
    const Variable& variable = value.variable;
    if (value.home != Value::Home::DataSpace || variable.width() == 0 ||
        variable.bit_address() + variable.width() > 8 * kDataSpaceEnd) {
        return {{"dataId", nullptr}, {"description", name + " has no place in memory"}};
    }
    const std::string label = variable.name().empty() ? name : variable.name();
    return {{"dataId", fmt::format("{}/{}/{}", variable.bit_address(), variable.width(), label)},
            {"description", label},
            {"accessTypes", {"write"}}};
}

Json DataView::read_memory(const Json& arguments) {
    const std::int64_t start = address_in(arguments.at("memoryReference")) + arguments.value("offset", 0);
    const std::int64_t wanted = std::max(arguments.at("count").get<int>(), 0);
    const std::int64_t count = start < 0 ? 0 : std::clamp<std::int64_t>(kDataSpaceEnd - start, 0, wanted);
    const std::uint8_t* bytes = count == 0 ? nullptr : &values_.board().memory_at(start, count)[start];
    return {{"address", fmt::format("{:#06x}", start)},
            {"data", cereal::base64::encode(bytes, count)},
            {"unreadableBytes", wanted - count}};
}

Json DataView::disassemble(const Json& arguments) {
    constexpr int kMostInstructions = 10'000;
    if (!values_.program().has_instructions()) {
        throw Refusal("firmware that runs from source has no instructions; add --binary FILE.elf to the args");
    }
    const auto instruction_at = [&](std::int64_t address) {
        return address >= 0 ? debugger_.debuggee().disassemble(address) : std::nullopt;
    };
    const auto length_at = [&](std::int64_t address) {
        const std::optional<ListedInstruction> instruction = instruction_at(address);
        return instruction ? 2 * std::ssize(instruction->words) : 2;
    };
    std::int64_t address = (address_in(arguments.at("memoryReference")) + arguments.value("offset", 0)) & ~1;
    for (int offset = std::clamp(arguments.value("instructionOffset", 0), -kMostInstructions, kMostInstructions);
         offset != 0; offset += offset < 0 ? 1 : -1) {
        address += offset > 0 ? length_at(address) : length_at(address - 4) == 4 ? -4 : -2;
    }
    Json list = Json::array();
    for (int left = std::min(arguments.at("instructionCount").get<int>(), kMostInstructions); left > 0;
         --left, address += length_at(address)) {
        Json& entry = list.emplace_back(Json{
            {"address", fmt::format("{}0x{:06X}", address < 0 ? "-" : "", std::abs(address))}, {"instruction", ""}});
        const std::optional<ListedInstruction> instruction = instruction_at(address);
        if (!instruction) {
            entry["presentationHint"] = "invalid";
            continue;
        }
        const SourcePlace& place = instruction->place;
        entry.update({{"instruction", instruction->text},
                      {"instructionBytes", fmt::format("{:06X}", fmt::join(instruction->words, " "))},
                      {"symbol", place.function}});
        if (place.line != 0) {
            entry.update({{"location", source_of(place)}, {"line", place.line - 1 + conventions_.first_line}});
        }
    }
    return {{"instructions", list}};
}

}  // namespace boardless::dap
