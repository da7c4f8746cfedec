// The encoding tests check this against the words of XC16's assembler.

#include "tests/sim/engine/binary/assembler.hpp"

#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "sim/engine/binary/isa/operand_fields.hpp"
#include "sim/engine/binary/vector_table.hpp"
#include "sim/support/names.hpp"
#include "tests/harness/pieces.hpp"

namespace boardless::test {
namespace {

using Texts = std::vector<std::string>;

/// -1 if it is not there.
int index_of(const Texts& texts, const std::string& text) {
    const auto found = std::ranges::find(texts, text);
    return found == texts.end() ? -1 : static_cast<int>(found - texts.begin());
}

int w_number(const std::string& text) {
    const bool is_w = text.size() > 1 && text[0] == 'w' && text.find_first_not_of("0123456789", 1) == std::string::npos;
    return is_w ? std::stoi(text.substr(1)) : -1;
}

/// Tries to fill the fields of one encoding.
class Attempt {
public:
    Attempt(const isa::Encoding& encoding, int address, const Symbols& symbols)
        : encoding_(encoding), address_(address), symbols_(symbols) {}

    std::optional<std::vector<std::uint32_t>> fit(const std::string& mnemonic, const Texts& operands) {
        const std::vector<std::string_view> names = isa::names_in(encoding_.syntax);
        const bool is_file_bit = encoding_.bits.ends_with('h');
        is_byte_ = !names.empty() && mnemonic == std::string(names[0]) + ".b" && (is_file_bit || set('B', 1));
        if (names.empty() || (mnemonic != names[0] && !is_byte_)) {
            return std::nullopt;
        }
        operands_ = operands;
        const bool fits =
            std::all_of(names.begin() + 1, names.end(), [&](std::string_view name) { return take(std::string(name)); });
        if (!fits || !operands_.empty()) {
            return std::nullopt;
        }
        std::vector<std::uint32_t> words{0};
        unsigned position = 0;
        for (auto bit = encoding_.bits.rbegin(); bit != encoding_.bits.rend(); ++bit) {
            if (*bit != ' ') {
                words[0] |= (*bit == '1' ? 1U : fields_[*bit] & 1U) << position++;
                fields_[*bit] >>= 1;
            }
        }
        if (second_word_) {
            words.push_back(*second_word_);
        }
        return words;
    }

private:
    bool set(char letter, int value, bool is_signed = false) {
        const int range = 1 << std::ranges::count(encoding_.bits, letter);
        const int lowest = is_signed ? -range / 2 : 0;
        return value >= lowest && value < lowest + range && fields_.emplace(letter, value).first->second == value;
    }

    std::optional<int> number(const std::string& text) const {
        if (symbols_.contains(text)) {
            return symbols_.at(text);
        }
        const bool is_relative = text.starts_with('.');
        char* end = nullptr;
        const long value = std::strtol(text.c_str() + (is_relative ? 1 : 0), &end, 0);
        return !text.empty() && *end == 0 ? std::optional<int>(value + (is_relative ? address_ : 0)) : std::nullopt;
    }

    std::string peek() const { return operands_.empty() ? "" : operands_.front(); }
    std::string pop() {
        std::string text = peek();
        operands_.erase(operands_.begin(), operands_.begin() + (operands_.empty() ? 0 : 1));
        return text;
    }

    bool take(const std::string& name) {
        if (name == "fD") {
            return set('D', peek() == "wreg" && !pop().empty() ? 0 : 1);
        }
        if (name == "#r" && !peek().starts_with('#')) {
            return encoding_.operation != isa::Operation::ShiftAccumulator;
        }
        if (name == "X" || name == "Y") {
            const char letter = name == "X" ? 'i' : 'j';
            const int code = prefetch_code(peek(), name == "X" ? 8 : 10);
            return code < 0 ? set(letter, 4) : set(letter, code) && !pop().empty() && set(name[0], w_number(pop()) - 4);
        }
        const std::string text = pop();
        if (name == "[Wx]" || name == "[Wy]") {
            return name == "[Wx]" ? set('i', prefetch_code(text, 8)) : set('j', prefetch_code(text, 10));
        }
        if (name == "AWB" || name == "Acc" || name == "page") {
            return name == "AWB"   ? set('a', index_of({"w13", "[w13]+=2", ""}, text))
                   : name == "Acc" ? set('A', index_of({"a", "b"}, text))
                                   : set('P', index_of({"dsrpag", "dswpag", "tblpag"}, text));
        }
        if (name == "Wm*Wn") {
            return encoding_.bits.find('M') != std::string_view::npos
                       ? set('M', index_of({"w4*w4", "w5*w5", "w6*w6", "w7*w7"}, text))
                       : set('m', index_of({"w4*w5", "w4*w6", "w4*w7", "-", "w5*w6", "w5*w7", "w6*w7"}, text));
        }
        if (name == "cond") {
            const Texts conditions{"ov",  "c",  "z",  "n",  "le", "lt", "leu", "-",
                                   "nov", "nc", "nz", "nn", "gt", "ge", "gtu"};
            return encoding_.cores == isa::Cores::Dsp ? set('C', index_of({"oa", "ob", "sa", "sb"}, text))
                                                      : set('c', index_of(conditions, text == "geu"   ? "c"
                                                                                      : text == "ltu" ? "nc"
                                                                                                      : text));
        }
        if (name == "Wb" && encoding_.operation == isa::Operation::Divide && (encoding_.traits & isa::kDouble) != 0) {
            set('x', w_number(text) + 1);
        }
        if (name == "WREG" || name == "Wxd" || name == "Wb") {
            return name == "WREG" ? text == "wreg"
                   : name == "Wb" ? set('w', w_number(text))
                                  : set('X', w_number(text) - 4);
        }
        if (name.starts_with("Wn")) {
            const int unit = name.ends_with('2') ? 2 : 1;
            const bool names_pair = encoding_.syntax.find(".l ") != std::string_view::npos;
            return w_number(text) >= 0 && set(name[2], w_number(text) / unit) &&
                   (!names_pair || set('w', w_number(text) + 1));
        }
        if (name[0] == '#' || (name == "Wk" && text.starts_with('#'))) {
            const std::optional<int> value = text.starts_with('#') ? number(text.substr(1)) : std::nullopt;
            return value && take_literal(name, *value);
        }
        if (name[0] == 'W' || name[0] == '[') {
            return take_addressed(name, text);
        }
        return number(text) && take_address(name, *number(text));
    }

    static int prefetch_code(const std::string& text, int first) {
        Texts forms;
        for (const int w : {first, first + 1}) {
            for (const char* rest : {"]", "]+=2", "]+=4", "]+=6", "+w12]", "]-=6", "]-=4", "]-=2"}) {
                forms.push_back("[w" + std::to_string(w) + rest);
            }
        }
        return index_of(forms, text);
    }

    bool take_literal(const std::string& name, int value) {
        if (name == "Wk") {
            return set('p', 6 + value / 16) && set('s', value % 16);
        }
        if (name == "#b" && encoding_.bits.ends_with('h')) {
            return set('b', value % 8) && set('h', value / 8 + odd_byte_);
        }
        return name == "#F"   ? set('f', value / 2)
               : name == "#r" ? set('r', value, true)
                              : set(name[1], value < 0 ? value + 0x10000 : value);
    }

    bool take_addressed(const std::string& name, const std::string& text) {
        const bool is_source = name.find('d') == std::string::npos;
        const Texts parts = split(text, "[]+-");
        const int w = parts.empty() ? -1 : w_number(parts[0]);
        if (!set(is_source ? 's' : 'd', w)) {
            return false;
        }
        if (name[0] == '[') {
            const std::optional<int> offset =
                parts.size() == 2 ? number(text.substr(parts[0].size() + 1, text.size() - parts[0].size() - 2))
                                  : std::nullopt;
            return offset && set('k', *offset / (is_byte_ ? 1 : 2), true);
        }
        const std::string& r = parts[0];
        const bool is_indexed =
            name.ends_with('o') && parts.size() == 2 && w_number(parts[1]) >= 0 && set('w', w_number(parts[1]));
        return set(is_source ? 'p' : 'q', is_indexed ? 6
                                                     : index_of({r, "[" + r + "]", "[" + r + "--]", "[" + r + "++]",
                                                                 "[--" + r + "]", "[++" + r + "]"},
                                                                text));
    }

    bool take_address(const std::string& name, int value) {
        if (name == "far" || name == "end") {
            second_word_ = name == "far" ? value >> 16 : (value - address_ - 4) / 2 & 0xFFFF;
            return name == "end" || set('n', value % 0x10000 / 2);
        }
        odd_byte_ = value % 2;
        return name == "near" ? set('n', (value - address_ - 2) / 2, true) : set('f', name == "F" ? value / 2 : value);
    }

    const isa::Encoding& encoding_;
    int address_;
    const Symbols& symbols_;
    Texts operands_;
    bool is_byte_ = false;
    int odd_byte_ = 0;
    std::map<char, int> fields_;
    std::optional<std::uint32_t> second_word_;
};

}  // namespace

std::vector<std::uint32_t> assemble_line(const std::string& line, std::uint32_t address, const Device& device,
                                         const Symbols& symbols) {
    const Texts words = split(to_lower(line), " ,");
    for (const isa::Encoding& encoding : isa::encodings()) {
        if (encoding.syntax.starts_with(words.at(0).substr(0, 2)) &&
            encoding.cores != (device.core.has_extended_instructions ? isa::Cores::Classic : isa::Cores::Enhanced)) {
            if (const auto result = Attempt(encoding, static_cast<int>(address), symbols)
                                        .fit(words[0], {words.begin() + 1, words.end()})) {
                return *result;
            }
        }
    }
    throw std::invalid_argument("cannot assemble '" + line + "'");
}

FlashImage assemble(const std::string& text, const Device& device) {
    Symbols symbols;
    for (const RegisterInfo& info : device.registers) {
        symbols[to_lower(info.name)] = info.address;
    }
    FlashImage image{{0, 0x040200}, {2, 0}, {0xF8000A, 0x7F}};
    for (const bool is_final : {false, true}) {
        std::uint32_t address = 0x200;
        for (const std::string& line : split(to_lower(text), ";\n")) {
            Texts parts = split(line, " ,");
            if (!parts.empty() && parts[0].ends_with(':')) {
                symbols[parts[0].substr(0, parts[0].size() - 1)] = static_cast<int>(address);
                parts.erase(parts.begin());
            }
            std::vector<std::uint32_t> words;
            if (parts.empty() || parts[0] == ".org") {
                address = parts.empty() ? address : std::stoi(parts[1], nullptr, 0);
            } else if (parts[0] == ".pword" || parts[0] == "halt") {
                words = parts[0] == "halt" ? std::vector<std::uint32_t>{0xDA4000, 0xFE0000}
                                           : std::vector<std::uint32_t>(1, std::stoi(parts[1], nullptr, 0));
            } else if (is_final) {
                words = assemble_line(line.substr(line.find(':') + 1), address, device, symbols);
            } else {
                words.resize(
                    parts[0] == "do" || ((parts[0] == "call" || parts[0] == "goto") && w_number(parts[1]) < 0) ? 2 : 1);
            }
            for (const std::uint32_t word : words) {
                image[std::exchange(address, address + 2)] = word;
            }
        }
    }
    for (const VectorInfo& vector : device.vectors) {
        if (const auto handler = symbols.find(to_lower(vector.handler)); handler != symbols.end()) {
            image[binary::vector_address(device, vector.irq, false)] = handler->second;
        }
    }
    return image;
}

}  // namespace boardless::test
