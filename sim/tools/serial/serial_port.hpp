#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace boardless {

/// A terminal device of the host in raw mode. No call waits for the other end, except drain() for a moment.
class SerialPort {
public:
    /// A new pseudo-terminal. Programs may open and close path() as often as they like.
    SerialPort();
    /// A real serial port, set to 8 data bits without parity. Throws InputError.
    explicit SerialPort(const std::filesystem::path& device);
    ~SerialPort();
    SerialPort(const SerialPort&) = delete;
    SerialPort& operator=(const SerialPort&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// Sets the standard rate nearest to `baud`, and returns it.
    unsigned set_baud(double baud);

    /// What has arrived, up to `most` bytes.
    std::string read(std::size_t most);
    /// Bytes that the other end has no room for are kept for the next call, up to a limit; beyond it they are lost.
    void write(std::string_view bytes);
    /// Gives the other end a moment to take what was written: closing a pseudo-terminal discards it.
    void drain();

private:
    int descriptor_ = -1;
    int far_end_ = -1;  // The pseudo-terminal's slave. It is held open, so that output waits for a program to connect.
    std::filesystem::path path_;
    std::string backlog_;
};

}  // namespace boardless
