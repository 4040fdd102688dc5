// The head of Linux's single file. An archive of Pupil follows it, and then that archive's MD5 and its length
// in 20 digits. The first start unpacks it among the user's data. With --cli first, the arguments go to
// pupil-cli.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr const char* self = "/proc/self/exe";
constexpr std::streamoff nameLength = 32;
constexpr std::streamoff tailLength = nameLength + 20;

fs::path dataFolder() {
    const char* chosen = std::getenv("XDG_DATA_HOME"); // NOLINT(concurrency-mt-unsafe): there is one thread
    const char* home = std::getenv("HOME");            // NOLINT(concurrency-mt-unsafe)
    if (chosen != nullptr && fs::path(chosen).is_absolute()) {
        return chosen;
    }
    return home != nullptr ? fs::path(home) / ".local/share" : throw std::runtime_error("HOME is not set.");
}

bool succeeds(std::vector<std::string> command, int input = STDIN_FILENO) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0) {
        waitpid(child, &status, 0);
    }
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

/// Whole or not at all, even if two start at once.
void unpack(std::streamoff length, const fs::path& folder) {
    const fs::path draft = folder.string() + ".unpacking-" + std::to_string(getpid());
    fs::create_directories(draft);
    const int archive = open(self, O_RDONLY | O_CLOEXEC);
    const bool isWhole =
        lseek(archive, -length - tailLength, SEEK_END) > 0 &&
        succeeds(
            {"/bin/sh", "-c",
             R"(PATH=$PATH:/usr/bin:/bin; head -c "$0" | tar -xJf - --strip-components 1 --no-same-owner -C "$1")",
             std::to_string(length), draft},
            archive);
    close(archive);
    std::error_code ignored;
    if (isWhole) {
        fs::rename(draft, folder, ignored);
    }
    fs::remove_all(draft, ignored);
    if (!fs::exists(folder)) {
        throw std::runtime_error("It cannot be unpacked into " + folder.string() +
                                 ". Free 1 GB there, or download the file again.");
    }
}

fs::path unpackedFolder(bool isCommand) {
    std::ifstream file(self, std::ios::binary);
    std::string name(nameLength, '\0');
    std::streamoff length = 0;
    file.seekg(-tailLength, std::ios::end).read(name.data(), nameLength) >> length;
    if (!file || length <= 0) {
        throw std::runtime_error("This file is not whole. Download it again.");
    }
    fs::path folder = dataFolder() / "pupil" / ("program-" PUPIL_VERSION "-" + name.substr(0, 8));
    if (!fs::exists(folder)) {
        if (!isCommand) {
            succeeds({"notify-send", "Pupil is unpacking itself", "That takes a few seconds, once."});
        }
        unpack(length, folder);
    }
    return folder;
}

} // namespace

int main(int argc, char** argv) {
    const bool isCommand = argc > 1 && std::string_view(argv[1]) == "--cli";
    try {
        std::string program = unpackedFolder(isCommand) / "bin" / (isCommand ? "pupil-cli" : "pupil");
        char** arguments = argv + (isCommand ? 1 : 0);
        arguments[0] = program.data();
        execv(program.c_str(), arguments);
        throw std::system_error(errno, std::generic_category(), program);
    } catch (const std::exception& error) {
        std::cerr << "Pupil cannot start. " << error.what() << '\n';
        if (!isCommand) { // after a double-click nobody sees that
            succeeds({"notify-send", "--urgency=critical", "Pupil cannot start", error.what()});
        }
    }
    return EXIT_FAILURE;
}
