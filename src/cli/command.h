#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "machine/load.h"
#include "page/page.h"

namespace CLI {
class App;
}

namespace gemello {

/// One start of the program.
struct Invocation {
    std::vector<std::string> words;  ///< As they were typed.
    int status = 0;
};

/// Declares one subcommand's arguments. It keeps CLI11, which is slow to compile, out of the subcommands' files.
/// A `name` without dashes is positional, and the variables that it fills must outlive the parsing: see `state`.
class Command {
public:
    using Sift = std::function<std::vector<std::string>(const std::vector<std::string>&)>;

    /// Adds a subcommand of `parent`, with `--machine` and `--set`.
    Command(CLI::App& parent, const std::string& name, const std::string& summary, Invocation& invocation,
            std::shared_ptr<MachineChoice> machine = std::make_shared<MachineChoice>());

    /// Adds a subcommand of this one, which then needs one of them.
    Command& subcommand(const std::string& name, const std::string& summary);

    /// A `T` that lives as long as the command line.
    template <class T>
    T& state() {
        auto value = std::make_shared<T>();
        kept_.push_back(value);
        return *value;
    }

    [[nodiscard]] MachineChoice& machine() { return *machine_; }

    void flag(const std::string& name, bool& value, const std::string& help);
    void required(const std::string& name, std::string& value, const std::string& placeholder, const std::string& help);
    void option(const std::string& name, std::string& value, const std::string& placeholder, const std::string& help);
    void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                const std::string& help);
    void required_choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                         const std::string& help);
    void number(const std::string& name, std::int64_t& value, std::int64_t least, std::int64_t most,
                const std::string& help);
    void number(const std::string& name, double& value, double least, double most, const std::string& help);
    /// One that can be given several times, or with commas between its values.
    void list(const std::string& name, std::vector<std::string>& values, const std::string& placeholder,
              const std::string& help);
    /// Short for `--set ASSIGNMENT`.
    void override_flag(const std::string& name, const std::string& assignment, const std::string& help);
    /// Short for `--set KEY=VALUE` and, unless it is empty, `--set IMPLIED`.
    void override_option(const std::string& name, const std::string& key, const std::string& implied,
                         const std::string& placeholder, const std::string& help);
    /// `--state`, for a subcommand that acts on a twin.
    void twin_folder(std::string& folder);
    /// `--html`, which `draws` something.
    void page(PageRequest& request, const std::string& draws);
    /// All the remaining words, such as those after `--`.
    void rest(const std::string& name, std::vector<std::string>& words, const std::string& help);
    /// For a subcommand that also takes another program's options. `sift` gets its words first, and returns its own.
    void foreign_words(const std::string& help, Sift sift);
    /// Leaves only those words of the whole command line that are to be parsed.
    void sift(std::vector<std::string>& words) const;
    /// What the subcommand does. It returns the exit status, or throws `Error`.
    void action(std::function<int()> run);

private:
    void override_once(const std::string& assignment);

    CLI::App* app_;
    Invocation& invocation_;
    std::shared_ptr<MachineChoice> machine_;
    Sift sift_;
    std::vector<std::shared_ptr<void>> kept_;
};

/// Parses `gemello`'s own command line, and runs the subcommand.
int run_command_line(int argc, char** argv);

}  // namespace gemello
