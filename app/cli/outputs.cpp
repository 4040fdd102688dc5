#include "app/cli/outputs.h"

#include "core/base/files.h"

#include <QDir>

namespace pupil::cli {
namespace {

/// What a flag may name besides a file that is written whole.
enum class Destination {
    Log,    ///< A table that is appended to, and whose writer checks its columns.
    Copies, ///< A folder for sorted images.
    Run,
    Other, ///< Its writer names the files, or replaces nothing.
};

struct OutputFlag {
    std::string_view command;
    const char* name; ///< Empty if no flag says where the command writes.
    std::variant<OutputKind, Destination> target;
};

constexpr auto outputFlags = std::to_array<OutputFlag>({
    {"project", "--out", Destination::Other},
    {"embed", "--out", OutputKind::Embeddings},
    {"export-labels", "--csv", OutputKind::Labels},
    {"export-labels", "--folders", Destination::Copies},
    {"export-labels", "--coco", OutputKind::Labels},
    {"export-labels", "--yolo", Destination::Copies},
    {"export-labels", "--voc", Destination::Copies},
    {"export-labels", "--masks", Destination::Copies},
    {"outline", "--out", OutputKind::Mask},
    {"preview", "--out", OutputKind::Preview},
    {"train", "--out", Destination::Run},
    {"predict", "--csv", OutputKind::Predictions},
    {"predict", "--folders", Destination::Copies},
    {"predict", "--coco", OutputKind::Predictions},
    {"predict", "--counts", OutputKind::Predictions},
    {"predict", "--annotated", Destination::Copies},
    {"predict", "--masks", Destination::Copies},
    {"evaluate", "--report", OutputKind::Report},
    {"cross-validate", "--report", OutputKind::Report},
    {"decide", "--out", OutputKind::ModelFile},
    {"capture", "", Destination::Other},
    {"live", "", Destination::Other},
    {"watch", "--csv", Destination::Log},
    {"generate", "--grid", OutputKind::Generated},
    {"generate", "--out", Destination::Other},
    {"explain", "--out", OutputKind::HeatMap},
    {"export", "--onnx", OutputKind::Onnx},
    {"export", "--web", Destination::Copies},
    {"export", "--safetensors", OutputKind::Weights},
    {"export", "--pupil", OutputKind::ModelFile},
    {"report", "--out", OutputKind::Report},
    {"sample", "--out", Destination::Run},
    {"download", "--out", Destination::Other},
});

QList<OutputFlag> outputFlagsOf(const CLI::App& command) {
    QList<OutputFlag> own;
    std::ranges::copy_if(outputFlags, std::back_inserter(own),
                         [&](const OutputFlag& flag) { return flag.command == command.get_name(); });
    return own;
}

/// Any other flag that names a file counts, so that a new one cannot be forgotten. Not so for folders, as a
/// class may be named like one.
QStringList inputsOf(const CLI::App& command) {
    const QList<OutputFlag> outputs = outputFlagsOf(command);
    QStringList inputs;
    for (const CLI::Option* option : command.get_options()) {
        const std::string name = option->get_name();
        if (std::ranges::contains(outputs, name, &OutputFlag::name)) {
            continue;
        }
        for (const QString& value : toTexts(option->results())) {
            if (option->get_positional() || name == "--continue" || QFileInfo(value).isFile()) {
                inputs << value;
            }
            if (name == "--config") {
                inputs << readJson(value, 1 << 20).value("weights").toString();
            }
        }
    }
    inputs.removeAll({});
    return inputs;
}

void checkOutput(const OutputFlag& flag, const QString& path, const OverwriteRule& rule, Job& job) {
    if (const auto* kind = std::get_if<OutputKind>(&flag.target)) {
        requireSafeOutputs({path}, *kind, rule, job);
        return;
    }
    switch (std::get<Destination>(flag.target)) {
    case Destination::Log:
        requireUnprotected({path}, rule.inputs, job);
        break;
    case Destination::Copies:
        requireNewFolder(path);
        break;
    case Destination::Run:
        requireNoInputInRun(path, rule.inputs);
        break;
    case Destination::Other:
        break;
    }
}

} // namespace

OverwriteRule overwriteRuleOf(const CLI::App& command) {
    return {.inputs = inputsOf(command), .overwrites = command.count("--overwrite") > 0};
}

Action guardOutputs(CLI::App& command, Action action) {
    if (outputFlagsOf(command).isEmpty()) {
        return action;
    }
    command.add_flag("--overwrite", "Replace a file that is not this kind of output; never an input, a "
                                    "dataset's image, a project or a run's file");
    return [&command, action = std::move(action)](Console& console) {
        const OverwriteRule rule = overwriteRuleOf(command);
        for (const OutputFlag& flag : outputFlagsOf(command)) {
            const QString path =
                *flag.name == '\0' ? QString() : toTexts(command.get_option(flag.name)->results()).value(0);
            if (!path.isEmpty()) {
                checkOutput(flag, path, rule, console.job());
            }
        }
        return action(console);
    };
}

CLI::Option* addFileNamesFlag(CLI::App& command, FileNames& names) {
    return command.add_flag_callback(
        "--file-names", [&names] { names = FileNames::Shown; },
        "Name images, groups, the data's folder and the weights file in the report");
}

} // namespace pupil::cli
