#include "sim/session/pack/vendor_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/literal.hpp"
#include "sim/support/names.hpp"

namespace boardless::pack {
namespace {

constexpr std::uintmax_t kLargestFile = 16U << 20U;
constexpr const char* kRemedy = "use the file as it comes in Microchip's pack";

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Splits a header or linker script into lines of words. Both are generated, one fact to a line, so that is enough.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& file)
        : file_(file), text_(read_file(file, kLargestFile)), rest_(text_) {}

    bool next() {
        if (rest_.empty()) {
            return false;
        }
        line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        ++number_;
        words.clear();
        for (const auto* at = line.begin(); (at = std::find_if(at, line.end(), is_name_letter)) != line.end();) {
            const auto* start = std::exchange(at, std::find_if_not(at, line.end(), is_name_letter));
            words.emplace_back(start, at);
        }
        return true;
    }
    std::string_view word(std::size_t index) const { return index < words.size() ? words[index] : ""; }
    bool has(std::string_view text) const { return line.find(text) != std::string_view::npos; }
    std::uint32_t number(std::size_t index, std::uint32_t most) const {
        const std::optional<Integer> value = parse_integer(word(index));
        if (!value || value->magnitude > most) {
            fail(fmt::format("'{}' stands where a number up to 0x{:X} belongs", word(index), most));
        }
        return value->magnitude;
    }
    [[noreturn]] void fail(const std::string& problem) const {
        throw InputError(file_, number_, problem + "; " + kRemedy);
    }

    std::string_view line;
    std::vector<std::string_view> words;

private:
    std::filesystem::path file_;
    std::string text_;
    std::string_view rest_;
    int number_ = 0;
};

/// From the line after `typedef struct tagXBITS {` to its end.
std::vector<RegisterField> read_fields(LineReader& lines) {
    constexpr int kWordBits = 16;
    std::vector<RegisterField> fields;
    int position = 0;
    while (lines.next()) {
        if (lines.has("}") && lines.word(0).ends_with("BITS")) {
            return fields;
        }
        if (lines.has("{")) {
            position = 0;
        } else if (lines.has(":") && lines.has(";") && lines.words.size() >= 2) {
            const int width = static_cast<int>(lines.number(lines.words.size() - 1, kWordBits));
            const std::string name(lines.words[lines.words.size() - 2]);
            const bool is_padding = lines.words.size() == 2 || name == "int";
            if (!is_padding && position + width <= kWordBits &&
                std::ranges::count(fields, name, &RegisterField::name) == 0) {
                fields.push_back({name, position, width});
            }
            position += width;
        } else if (!lines.words.empty()) {
            lines.fail("this is not a bit field, such as 'unsigned TON:1;'");
        }
    }
    lines.fail("the file ends inside a register's fields");
}

constexpr std::string_view kOutputPrefix = "_RPOUT_";

/// The models' SCK1 and SS1 are SCK1OUT and SS1OUT in some headers. A macro that names another is a second name.
void add_remapped_output(const LineReader& lines, std::string& outputs) {
    std::string_view signal = lines.word(1).substr(kOutputPrefix.size());
    if ((signal.starts_with("SCK") || signal.starts_with("SS")) && signal.ends_with("OUT")) {
        signal.remove_suffix(3);
    }
    if (!signal.empty() && parse_integer(lines.word(2))) {
        outputs += fmt::format("{}{}={}", outputs.empty() ? "" : " ", signal, lines.number(2, 0xFF));
    }
}

/// A comment lists a word's macros field by field, and their definitions follow in the same order.
class ConfigReader {
public:
    explicit ConfigReader(std::vector<VendorHeader::ConfigWord>& words) : words_(words) {}

    void take(const LineReader& lines) {
        if (lines.word(0) == "define" && lines.has("section(\"__")) {
            words_.push_back({std::string(lines.word(1).substr(1))});
            field_sizes_.clear();
        } else if (words_.empty()) {
            return;
        } else if (lines.line.starts_with("**     ") && !field_sizes_.empty() && !lines.words.empty()) {
            ++field_sizes_.back();
        } else if (lines.line.starts_with("**   ") && trimmed(lines.line).ends_with(':')) {
            field_sizes_.push_back(0);
        } else if (lines.word(0) == "define" && lines.word(2).starts_with("0x")) {
            add_macro(lines);
        }
    }

private:
    void add_macro(const LineReader& lines) {
        std::erase(field_sizes_, 0);
        auto& fields = words_.back().fields;
        if (fields.empty() || fields.back().size() == field_sizes_[fields.size() - 1]) {
            if (fields.size() == field_sizes_.size()) {
                return;
            }
            fields.emplace_back();
        }
        fields.back().push_back({std::string(lines.word(1)), static_cast<std::uint16_t>(lines.number(2, 0xFFFFFF))});
    }

    std::vector<VendorHeader::ConfigWord>& words_;
    std::vector<std::size_t> field_sizes_;
};

}  // namespace

VendorHeader read_vendor_header(const std::filesystem::path& file) {
    VendorHeader header;
    ConfigReader config(header.config);
    std::map<std::string, std::size_t> places;
    const auto register_named = [&](std::string_view name) -> RegisterInfo& {
        const auto [place, is_new] = places.emplace(name, header.registers.size());
        return is_new ? header.registers.emplace_back(RegisterInfo{.name = place->first})
                      : header.registers[place->second];
    };
    for (LineReader lines(file); lines.next();) {
        if (lines.has("typedef struct tag") && lines.words.back().ends_with("BITS")) {
            const std::string_view tag = lines.words.back();
            RegisterInfo& info = register_named(tag.substr(3, tag.size() - 7));
            info.fields = read_fields(lines);
        } else if (lines.word(0) == "extern" && lines.has("__sfr__") &&
                   (lines.word(2) == "unsigned" || lines.word(2).starts_with("uint"))) {
            register_named(*std::prev(std::ranges::find(lines.words, "__attribute__")));
        } else if (lines.word(0) == "define" && lines.word(1).starts_with(kOutputPrefix)) {
            add_remapped_output(lines, header.remapped_outputs);
        } else {
            config.take(lines);
        }
    }
    if (!places.contains("SR")) {
        throw InputError(file, 1,
                         fmt::format("this header declares no status register, so it is no chip's; {}", kRemedy));
    }
    return header;
}

VendorScript read_vendor_script(const std::filesystem::path& file) {
    constexpr std::uint32_t kLastAddress = 0xFFFFFF;
    VendorScript script;
    bool is_in_vectors = false;
    bool is_skipped = false;
    for (LineReader lines(file); lines.next();) {
        // No macro is defined, so a chip with two partitions is read as one.
        if (trimmed(lines.line).starts_with('#')) {
            is_skipped = lines.word(0) == "ifdef" || lines.word(1) == "defined";
        } else if (is_skipped) {
            continue;
        } else if (lines.has("ORIGIN") && lines.has("LENGTH")) {
            const std::size_t origin = std::ranges::find(lines.words, "ORIGIN") - lines.words.begin();
            const std::uint32_t start = lines.number(origin + 1, kLastAddress);
            script.regions.emplace(lines.word(0),
                                   VendorScript::Region{start, start + lines.number(origin + 3, kLastAddress)});
        } else if (lines.line.starts_with(".ivt")) {
            is_in_vectors = script.handlers.empty();
        } else if (is_in_vectors && lines.word(1) == "DEFINED" && lines.word(2).size() > 2) {
            script.handlers.emplace_back(lines.word(2).substr(1));
        } else if (lines.has("}")) {
            is_in_vectors = false;
        } else if (lines.line.starts_with('_') && lines.has("=") && lines.word(1).starts_with("0x")) {
            script.symbols[std::string(lines.word(0).substr(1))] = lines.number(1, UINT32_MAX);
        }
    }
    if (!script.regions.contains("data") || !script.regions.contains("program") || script.handlers.empty()) {
        throw InputError(file, 1,
                         fmt::format("this linker script lacks the memories or the vector table; {}", kRemedy));
    }
    return script;
}

}  // namespace boardless::pack
