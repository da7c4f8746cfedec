#include <gmock/gmock.h>

#include <random>

#include "sim/support/input_error.hpp"
#include "tests/harness/intel_hex.hpp"
#include "tests/harness/workspace.hpp"
#include "tests/sim/engine/binary/assembly_run.hpp"
#include "tests/sim/engine/binary/table.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

std::string small_hex(const std::string& program = "halt") {
    return intel_hex(assemble(program, classic_chip()));
}

ProcessResult run_file(const std::string& name, const std::string& contents, std::vector<std::string> options = {}) {
    const Workspace workspace;
    options.insert(options.begin(), {"run", "--headless", workspace.write(name, contents)});
    return workspace.boardless(options);
}

TEST(Loading, HexReadsAlikeHoweverItIsSaved) {
    const std::string clean = read_file(linked("firmware/tetris.O1.hex"));
    std::string saved = "\xEF\xBB\xBF\r\n";
    for (const char letter : clean) {
        saved += letter == '\n' ? " \r\n\r\n" : std::string(1, static_cast<char>(std::toupper(letter)));
    }
    EXPECT_EQ(read_hex(saved, "a.hex").words, read_hex(clean, "a.hex").words);
    EXPECT_EQ(read_hex(clean, "a.hex").words, read_linked_file(linked("firmware/tetris.O1.elf"), ".").words);
}

TEST(Loading, JoinedHexFilesLoadWhole) {
    const std::string boot = intel_hex({{0, 0x040200}, {0xF80006, 3}});
    // With no address record of its own, this one starts at 0 again.
    const std::string application = ":0820000040232100FFFF37001F\n:00000001FF\n";
    const FlashImage both{{0, 0x040200}, {0x1000, 0x212340}, {0x1002, 0x37FFFF}, {0xF80006, 3}};
    for (const std::string& joined :
         {boot + application, boot.substr(0, boot.size() - 1) + application, boot + "\xEF\xBB\xBF" + application,
          application + boot + boot, boot + "; a comment: text\n" + application + "\x1A"}) {
        EXPECT_EQ(read_hex(joined, "a.hex").words, both) << joined;
    }
}

TEST(Loading, ABadFileIsRefusedWithTheCause) {
    const std::string elf = read_file(linked("firmware/tetris.O1.elf"));
    const std::string hex = small_hex();
    std::string wrong_sum = hex;
    wrong_sum[hex.find('\n') + 10] ^= 1;
    const std::vector<std::array<std::string, 3>> cases{
        {"a.hex", wrong_sum, "a.hex:2: error"},
        {"a.hex", wrong_sum, "checksum"},
        {"a.hex", hex.substr(0, hex.rfind(':')), "cut"},
        {"a.hex", hex + hex.substr(0, hex.rfind(':')), "cut"},
        {"a.hex", intel_hex({{0, 1}}) + intel_hex({{0, 2}}), "a.hex:5: error: this record and that of line 2 disagree"},
        {"a.hex", "int main(void) {}\n", "a.hex:1: error"},
        {"a.hex", small_hex("halt; .org 0x2AC00; nop"), "too large"},
        {"a.hex", intel_hex({{0x400, 0}}), "address 0"},
        {"a.elf", elf.substr(0, elf.size() / 2), "cut"},
        {"a.elf", read_file("/bin/true"), "another"},
        {"a.elf", "", "a.elf: error"},
    };
    for (const auto& [name, contents, words] : cases) {
        const ProcessResult result = run_file(name, contents);
        EXPECT_EQ(result.exit_code, 2) << words;
        EXPECT_THAT(result.errors, HasSubstr(words));
    }
}

TEST(Loading, WithoutConfigurationWordsTheErasedOnesApply) {
    FlashImage words = assemble("halt", classic_chip());
    words.erase(0xF8000A);
    const ProcessResult result = run_file("a.hex", intel_hex(words));
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_THAT(result.errors, HasSubstr("the erased ones apply"));
}

TEST(Loading, AHexGivesAddressesAndAsksForTheElfForNames) {
    EXPECT_THAT(run_file("a.hex", small_hex("nop; mov #1, w1; mov [w1], w0")).errors,
                HasSubstr("a.hex:0x000204: error"));
    const ProcessResult result = run_file("a.hex", small_hex(), {"--print", "score"});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, HasSubstr(".elf"));
}

TEST(Loading, BrokenDwarfLosesOnlyTheNames) {
    std::string elf = read_file(linked("cycles/blend_channels.O0.elf"));
    const std::size_t producer = elf.find(std::string("G\0N\0U\0", 6));
    elf.replace(producer - 24, 24, 24, '\xFF');
    const ProcessResult result = run_file("a.elf", elf);
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_THAT(result.errors, HasSubstr("note:"));
}

TEST(Loading, AnMplabFolderMeansItsNewestBuild) {
    const Workspace workspace;
    const auto now = std::filesystem::file_time_type::clock::now();
    const auto write = [&](const std::string& name, const std::string& contents, int hours_ago) {
        std::filesystem::last_write_time(workspace.write(name, contents), now - std::chrono::hours(hours_ago));
    };
    write("a.X/dist/old/production/a.X.production.hex", small_hex(".pword 0x3F0000"), 3);
    write("a.X/dist/default/production/a.X.production.hex", small_hex(), 2);
    write("main.c", "int main(void) { return 0; }", 1);
    write("boardless.toml", "[firmware]\nsources = [\"main.c\"]\n", 1);
    const ProcessResult result = workspace.boardless({"run", "--headless", "--binary", "a.X"});
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_THAT(result.errors, HasSubstr("dist/default/production"));
    EXPECT_THAT(result.errors, HasSubstr("newer"));
}

TEST(Loading, DamagedFilesLoadOrAreRefused) {
    std::mt19937 random(3);
    const std::string elf = read_file(linked("cycles/menu_tables.O2.elf"));
    const std::string hex = small_hex("nop; rcall f; halt; f: return; _T1Interrupt: retfie");
    int loaded = 0;
    int refused = 0;
    const char* asked = std::getenv("BOARDLESS_FUZZ_ROUNDS");
    for (int round = 0; round < (asked != nullptr ? std::atoi(asked) : 600); ++round) {
        const bool is_elf = round % 4 != 0;
        std::string bytes = is_elf ? elf : hex;
        for (unsigned changes = 1 + random() % (is_elf ? 40 : 2); changes > 0; --changes) {
            bytes[random() % bytes.size()] = is_elf ? static_cast<char>(random()) : "0F:\n x"[random() % 6];
        }
        try {
            make_binary_engine(is_elf ? read_elf(bytes, "a.elf", ".") : read_hex(bytes, "a.hex"), classic_chip(),
                               Probes::None);
            ++loaded;
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(loaded, 0);
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace boardless::test
