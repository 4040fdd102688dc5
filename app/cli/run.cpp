#include "app/cli/run.h"

#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "core/api/worker.h"
#include "core/distributed/launch.h"
#include "core/training/training_settings.h"

#include <QProcess>

#include <array>
#include <map>
#include <ostream>
#include <ranges>

namespace pupil::cli {
namespace {

constexpr int wrongInput = 2;

/// How a command comes by its workers. Under mpirun or srun, all but the first kind use those that it starts.
enum class Workers { None, OwnWay, ByRestarting };

struct Command {
    const char* name;
    const char* help; ///< Empty for one that is not for people.
    Action (*setUp)(CLI::App&);
    Workers workers = Workers::None;
};

constexpr auto commands = std::to_array<Command>({
    {"scan", "List a folder's images with their labels and split, or a table's columns", scanCommand},
    {"project", "Create a project, change its rules, or add images to it", projectCommand},
    {"suggest", "Suggest labels for the images that have none", suggestCommand},
    {"health", "List likely wrong labels, duplicates and odd images", healthCommand},
    {"embed", "Embed the images with a pretrained backbone", embedCommand, Workers::ByRestarting},
    {"export-labels", "Write the labels to CSV, or copy the images into class folders", exportLabelsCommand},
    {"inspect", "List an image file's series, axes, channels and pixel size", inspectCommand},
    {"preview", "Save an image as training sees it", previewCommand},
    {"lr-find", "Try rising learning rates and suggest one", lrFindCommand, Workers::OwnWay},
    {"plan", "Show what train would choose, and why", planCommand},
    {"train", "Train a model on images or on tabular data", trainCommand, Workers::OwnWay},
    {"predict", "Answer for images or rows with a trained model", predictCommand, Workers::ByRestarting},
    {"evaluate", "Measure a trained model on labelled images or rows", evaluateCommand,
     Workers::ByRestarting},
    {"cross-validate", "Train and evaluate on k folds of the images", crossValidateCommand, Workers::OwnWay},
    {"decide", "Give a model a goal for misses, or a confidence below which it is unsure", decideCommand},
    {"capture", "Add labelled images from a camera or a video file", captureCommand},
    {"live", "Answer for each frame of a camera or a video file", liveCommand},
    {"watch", "Append an answer to a table for each image that appears in a folder", watchCommand},
    {"recommend", "List items for a user, similar items or item biases", recommendCommand},
    {"generate", "Save a generator's samples, or the steps between two", generateCommand},
    {"explain", "Draw where in an image a model sees a class", explainCommand},
    {"outline", "Outline the object at some points or in a box", outlineCommand},
    {"export", "Write a model as ONNX or as weights for timm", exportCommand},
    {"runs", "List, compare, rename or delete runs", runsCommand},
    {"report", "Write a run's report as one HTML file", reportCommand},
    {"models", "List the backbones with their sizes, licences and speeds", modelsCommand},
    {"summary", "List a model's stages, shapes and parameters", summaryCommand},
    {"sample", "Draw a small dataset and train on it, with no network", sampleCommand},
    {"download", "List the well-known datasets, or download one", downloadCommand},
    {"caches", "Show the caches' sizes and places, or clear them", cachesCommand},
    {"doctor", "Check each device, and the libraries and drivers", doctorCommand},
    {"probe", "", probeCommand},
    {"work", "", workCommand, Workers::OwnWay},
});

/// One call of the command line.
class Invocation {
public:
    Invocation(const QStringList& arguments, std::ostream& out, std::ostream& errors)
        : m_arguments(arguments), m_isJson(arguments.contains("--json")), m_out(out), m_console(errors) {}

    int dispatch(const Command& command, const CLI::App& flags, const Action& action);
    int fail(const Error& error);

private:
    bool print(const QByteArray& text);
    int perform(const Action& action, ProcessGroup* processGroup);
    int restartAs(int workers);

    QStringList m_arguments;
    bool m_isJson;
    std::ostream& m_out;
    Console m_console;
};

bool Invocation::print(const QByteArray& text) {
    return (m_out << text.toStdString() + '\n' << std::flush).good();
}

int Invocation::fail(const Error& error) {
    m_console.say(fill(tr("Error: %1"), error.message()));
    if (m_isJson) {
        QJsonObject json{{"error", error.message()}, {"kind", error.kindKey()}};
        if (!error.file().isEmpty()) {
            json["file"] = error.file();
        }
        print(jsonText(json));
    }
    return error.isAboutInput() ? wrongInput : EXIT_FAILURE;
}

int Invocation::perform(const Action& action, ProcessGroup* processGroup) try {
    m_console.job().processGroup = processGroup;
    const Summary report = action(m_console);
    m_console.warn(report.warnings);
    if (!print(m_isJson ? jsonText(report.json) : report.lines.join(u'\n').toUtf8())) {
        return fail({tr("The result cannot be written."), tr("Free some space if the disk is full."),
                     Error::Kind::Disk});
    }
    return EXIT_SUCCESS;
} catch (const std::exception&) {
    return fail(currentError());
}

int Invocation::restartAs(int workers) {
    requireWithin(tr("number of workers"), workers, 1, workerLimit);
    const QStringList command = workerCommand(workers, m_arguments);
    QProcess launcher;
    launcher.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    launcher.start(command.first(), command.sliced(1));
    const bool ended = launcher.waitForFinished(-1) && launcher.exitStatus() == QProcess::NormalExit;
    const QByteArray output = launcher.readAllStandardOutput();
    if (ended && launcher.exitCode() == EXIT_SUCCESS) {
        return print(output.chopped(1)) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    // The first worker has told of its own failure. What follows that is the launcher's.
    if (const QByteArray told = output.left(output.indexOf('\n')); told.startsWith("{\"error\"")) {
        print(told);
    } else if (m_isJson || launcher.exitCode() != wrongInput) {
        fail({tr("The workers have failed."), tr("See the messages above, or use one worker."),
              Error::Kind::Failure});
    }
    return launcher.exitCode() == wrongInput ? wrongInput : EXIT_FAILURE;
}

int Invocation::dispatch(const Command& command, const CLI::App& flags, const Action& action) {
    const CLI::Option* flag = flags.get_option_no_throw("--workers");
    const std::optional<int> workers =
        flag != nullptr && flag->count() > 0 ? std::optional(flag->as<int>()) : std::nullopt;
    const std::unique_ptr<ProcessGroup> processGroup =
        command.workers == Workers::None || workers == 1 ? nullptr : joinProcessGroup();
    if (!processGroup && command.workers == Workers::ByRestarting && workers.value_or(1) != 1) {
        return restartAs(workers.value_or(1));
    }
    return runInProcessGroup(processGroup.get(), [&] { return perform(action, processGroup.get()); });
}

using Actions = std::map<const CLI::App*, std::pair<Command, Action>>;

Actions addCommands(CLI::App& app) {
    const std::string jsonHelp = "Print the result as one JSON object";
    app.add_flag("--json", jsonHelp);
    Actions actions;
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.help);
        subcommand->add_flag("--json", jsonHelp);
        if (*command.help == '\0') {
            subcommand->group("");
        }
        if (command.workers == Workers::ByRestarting) {
            subcommand->add_option_function<int>(
                "--workers", [](int /*count*/) {}, "Processes that share the images");
        }
        actions[subcommand] = {command, guardOutputs(*subcommand, command.setUp(*subcommand))};
    }

    return actions;
}

} // namespace

int run(const QStringList& arguments, std::ostream& out, std::ostream& errors) {
    Invocation invocation(arguments, out, errors);
    CLI::App app("Trains and uses models of images, tables and ratings.", "pupil-cli");
    app.set_version_flag("--version", PUPIL_VERSION);
    app.require_subcommand(1);
    const Actions actions = addCommands(app);
    std::vector<std::string> reversed;
    std::ranges::transform(arguments | std::views::reverse, std::back_inserter(reversed),
                           &QString::toStdString);
    try {
        app.parse(reversed);
        const CLI::App* chosen = app.get_subcommands().front();
        return invocation.dispatch(actions.at(chosen).first, *chosen, actions.at(chosen).second);
    } catch (const CLI::Success& request) {
        return app.exit(request, out, errors);
    } catch (const CLI::ParseError& error) {
        return invocation.fail(
            {QString::fromUtf8(error.what()) + u'.', tr("--help lists the commands and their flags.")});
    } catch (const std::exception&) {
        return invocation.fail(currentError());
    }
}

} // namespace pupil::cli
