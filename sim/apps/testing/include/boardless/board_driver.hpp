#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace boardless {

/// Later versions add members only at the end.
struct DriverSetup {
    std::filesystem::path project = ".";  ///< As on the command line: a folder, a project file or a C file.
    std::filesystem::path board;          ///< As --board.
    std::optional<int> level;             ///< As -O: 0, 1, 2 or 's'.
    std::vector<std::string> defines;     ///< As -D.
    std::vector<std::string> allow;       ///< The codes of warnings that are no problem.
    std::vector<std::string> measure;     ///< Functions for worst_cycles(), besides the project's `[profile] watch`.
    std::uint64_t seed = 1;
    bool rtl = false;
    std::filesystem::path binary;  ///< As --binary.
};

/// What a display shows.
struct Screen {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;  ///< 0xRRGGBB, row by row from the top left.

    /// Throws std::out_of_range for a place off the display.
    std::uint32_t color(int x, int y) const {
        if (x < 0 || x >= width || y < 0 || y >= height) {
            throw std::out_of_range("(" + std::to_string(x) + ", " + std::to_string(y) + ") is off the display");
        }
        return pixels.at(static_cast<std::size_t>(y) * width + x);
    }
    /// For a monochrome part.
    bool is_on(int x, int y) const { return color(x, y) == 0; }
};

/// The file and line of a call, for its errors. Leave it out: later versions may put new parameters before it.
struct Caller {
    Caller(const char* its_file = __builtin_FILE(), int its_line = __builtin_LINE()) : file(its_file), line(its_line) {}
    Caller(const char*) = delete;  ///< Or one argument too many would pass for a file name.

    const char* file;
    int line;
};

/// Runs firmware on a simulated board from C++. One may exist at a time. The methods that share a name with a scenario
/// step do what it does. A wrong name, a wait that times out or a fault of the firmware throws std::runtime_error.
class BoardDriver {
public:
    using Duration = std::chrono::nanoseconds;
    static constexpr Duration kUsualPress = std::chrono::milliseconds(50);
    static constexpr Duration kUsualTimeout = std::chrono::seconds(10);

    /// Compiles the firmware, or takes it from the cache, and powers the board. Paths are relative to `folder`.
    BoardDriver(const DriverSetup& setup, const std::filesystem::path& folder);
    ~BoardDriver();
    BoardDriver(const BoardDriver&) = delete;
    BoardDriver& operator=(const BoardDriver&) = delete;

    void run_for(Duration duration, Caller caller = {});
    void wait_call(const std::string& function, Duration timeout = kUsualTimeout, Caller caller = {});
    void wait_frames(int count, Duration timeout = kUsualTimeout, Caller caller = {});
    void wait_serial(const std::string& text, Duration timeout = kUsualTimeout, Caller caller = {});
    /// Any steps, as YAML: "- touch: {x: 10, y: 20}".
    void play(const std::string& steps, Caller caller = {});

    void press(const std::string& part, const std::string& control, Duration duration = kUsualPress,
               Caller caller = {});
    void set_control(const std::string& part, const std::string& control, double value, Caller caller = {});
    void write_serial(const std::string& bytes, Caller caller = {});
    /// An empty `function` means reads anywhere.
    void feed_register(const std::string& name, const std::string& function, const std::vector<int>& values,
                       Caller caller = {});
    void reset(Caller caller = {});

    /// A variable or a C expression, such as "lines", "piece.rows[i]" or "q->x + 1".
    template <typename T = std::int64_t>
    T get(const std::string& name) const {
        return std::is_floating_point_v<T> ? static_cast<T>(read_number(name)) : static_cast<T>(read_integer(name));
    }
    template <typename T = std::int64_t>
    std::vector<T> get_array(const std::string& name) const {
        std::vector<T> values;
        for (const std::string& element : part_names(name)) {
            values.push_back(get<T>(element));
        }
        return values;
    }
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
    void set(const std::string& name, T value, Caller caller = {}) {
        set(name, std::is_floating_point_v<T> ? exact_text(static_cast<double>(value)) : std::to_string(+value),
            caller);
    }
    /// `value` is YAML: "PLAYING", "[1, 2, 3]" or "{x: 1}".
    void set(const std::string& name, const std::string& value, Caller caller = {});

    /// The level of a pin of the chip, such as "RG1".
    bool pin(const std::string& name) const;
    /// All that the UARTs have sent.
    const std::string& serial_output() const;
    Duration elapsed() const;
    std::uint64_t worst_cycles(const std::string& function) const;

    /// The picture as it is now, even in mid-redraw. An empty `part` means the first display.
    Screen screen(const std::string& part = "") const;
    /// Lets the display settle and compares it with a PNG file. Says how they differ; empty if they do not.
    /// With BOARDLESS_UPDATE=1 in the environment, it writes the file in place of failing.
    std::string compare_screen(const std::string& reference, const std::string& part = "", Caller caller = {});

    /// Adds the warnings and notes that only the end of a run allows. Call it after the last step.
    void conclude();
    /// Those so far that are not allowed, as they would be printed.
    std::vector<std::string> warnings() const;
    std::vector<std::string> notes() const;
    /// How often the diagnostic with that code has come up, allowed or not.
    std::uint64_t count_diagnostics(const std::string& code) const;

private:
    struct State;

    std::int64_t read_integer(const std::string& name) const;
    double read_number(const std::string& name) const;
    std::vector<std::string> part_names(const std::string& name) const;
    static std::string exact_text(double value);

    std::unique_ptr<State> state_;
};

}  // namespace boardless
