#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/worker.h"
#include "core/team/launch.h"
#include "core/training/config.h"

#include <QCoreApplication>
#include <QFile>
#include <QProcess>

#include <array>
#include <map>

namespace {

using namespace pupil;
using namespace pupil::cli;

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
    {"scan", "List a folder's pictures with their labels and split, or a table's columns", scanCommand},
    {"project", "Create a project, change its rules, or add pictures to it", projectCommand},
    {"suggest", "Suggest labels for the pictures that have none", suggestCommand},
    {"health", "List likely wrong labels, duplicates and odd pictures", healthCommand},
    {"embed", "Embed the pictures with a pretrained backbone", embedCommand, Workers::ByRestarting},
    {"export-labels", "Write the labels to CSV, or copy the pictures into class folders",
     exportLabelsCommand},
    {"inspect", "List an image file's series, axes, channels and pixel size", inspectCommand},
    {"preview", "Save a picture as training sees it", previewCommand},
    {"lr-find", "Try rising learning rates and suggest one", lrFindCommand, Workers::OwnWay},
    {"train", "Train a model on pictures, a table or ratings", trainCommand, Workers::OwnWay},
    {"predict", "Answer for pictures or rows with a trained model", predictCommand, Workers::ByRestarting},
    {"evaluate", "Measure a trained model on labelled pictures or rows", evaluateCommand,
     Workers::ByRestarting},
    {"cross-validate", "Train and measure on k folds of the pictures", crossValidateCommand, Workers::OwnWay},
    {"decide", "Give a model a goal for misses, or a confidence below which it is unsure", decideCommand},
    {"capture", "Add labelled pictures from a camera or a video file", captureCommand},
    {"live", "Answer for each frame of a camera or a video file", liveCommand},
    {"watch", "Append an answer to a table for each picture that appears in a folder", watchCommand},
    {"recommend", "List items for a user, similar items or item biases", recommendCommand},
    {"generate", "Save a generator's samples, or the steps between two", generateCommand},
    {"explain", "Draw where in a picture a model sees a class", explainCommand},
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

bool print(const QByteArray& text) {
    QFile out;
    return out.open(stdout, QIODevice::WriteOnly) && out.write(text + '\n') > 0 && out.flush();
}

QByteArray compact(const Json& json) {
    return QByteArray::fromStdString(json.dump());
}

int fail(const Error& error, bool json) {
    Console::say(fill(tr("Error: %1"), error.message()));
    if (json) {
        print(compact({{"error", error.message()}}));
    }
    return error.kind() == Error::Kind::Input ? wrongInput : EXIT_FAILURE;
}

int perform(const Action& action, Team* team, bool json) try {
    Console console;
    console.job().team = team;
    const Report report = action(console);
    if (!print(json ? compact(report.json) : report.lines.join(u'\n').toUtf8())) {
        return fail({tr("The result cannot be written."), tr("Free some space if the disk is full."),
                     Error::Kind::System},
                    false);
    }
    return EXIT_SUCCESS;
} catch (const std::exception&) {
    return fail(currentError(), json);
}

int restartAs(int workers, bool json) {
    requireWithin(tr("number of workers"), workers, 1, workerLimit);
    const QStringList command = workerCommand(workers, QCoreApplication::arguments().sliced(1));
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
    } else if (json || launcher.exitCode() != wrongInput) {
        fail({tr("The workers have failed."), tr("See the messages above, or use one worker."),
              Error::Kind::System},
             json);
    }
    return launcher.exitCode() == wrongInput ? wrongInput : EXIT_FAILURE;
}

int dispatch(const Command& command, const CLI::App& flags, const Action& action, bool json) {
    const CLI::Option* flag = flags.get_option_no_throw("--workers");
    const std::optional<int> workers =
        flag != nullptr && flag->count() > 0 ? std::optional(flag->as<int>()) : std::nullopt;
    const std::unique_ptr<Team> team =
        command.workers == Workers::None || workers == 1 ? nullptr : joinTeam();
    if (!team && command.workers == Workers::ByRestarting && workers.value_or(1) != 1) {
        return restartAs(workers.value_or(1), json);
    }
    return runInTeam(team.get(), [&] { return perform(action, team.get(), json); });
}

int run(int argc, char** argv) {
    CLI::App app("Trains and uses models of pictures, tables and ratings.", "pupil-cli");
    app.set_version_flag("--version", PUPIL_VERSION);
    app.require_subcommand(1);
    const std::string jsonHelp = "Print the result as one JSON object";
    app.add_flag("--json", jsonHelp);
    std::map<const CLI::App*, std::pair<Command, Action>> actions;
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.help);
        subcommand->add_flag("--json", jsonHelp);
        if (*command.help == '\0') {
            subcommand->group("");
        }
        if (command.workers == Workers::ByRestarting) {
            subcommand->add_option_function<int>(
                "--workers", [](int /*count*/) {}, "Processes that share the pictures");
        }
        actions[subcommand] = {command, guardOutputs(*subcommand, command.setUp(*subcommand))};
    }

    const bool json = QCoreApplication::arguments().contains("--json");
    try {
        app.parse(argc, app.ensure_utf8(argv));
        const CLI::App* chosen = app.get_subcommands().front();
        return dispatch(actions.at(chosen).first, *chosen, actions.at(chosen).second, json);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(
            {QString::fromUtf8(error.what()) + u'.', tr("--help lists the commands and their flags.")}, json);
    } catch (const std::exception&) {
        return fail(currentError(), json);
    }
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    return run(argc, argv);
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
