#include "app/cli/command.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QFile>

#include <array>
#include <map>

namespace {

using namespace pupil;
using namespace pupil::cli;

constexpr int wrongInput = 2;

struct Command {
    const char* name;
    const char* help;
    Action (*setUp)(CLI::App&);
};

constexpr auto commands = std::to_array<Command>({
    {"scan", "List a folder's pictures with their labels and split", scanCommand},
    {"project", "Create a project, change its rules, or add pictures to it", projectCommand},
    {"suggest", "Suggest labels for the pictures that have none", suggestCommand},
    {"health", "List likely wrong labels, duplicates and odd pictures", healthCommand},
    {"embed", "Embed the pictures with a pretrained backbone", embedCommand},
    {"export-labels", "Write the labels to CSV, or copy the pictures into class folders",
     exportLabelsCommand},
    {"preview", "Save a picture as training sees it", previewCommand},
    {"lr-find", "Try rising learning rates and suggest one", lrFindCommand},
    {"train", "Train a classifier", trainCommand},
    {"predict", "Classify pictures with a trained model", predictCommand},
    {"evaluate", "Measure a trained model on labelled pictures", evaluateCommand},
    {"explain", "Draw where in a picture a model sees a class", explainCommand},
    {"export", "Write a model as ONNX or as weights for timm", exportCommand},
    {"runs", "List, compare, rename or delete runs", runsCommand},
    {"report", "Write a run's report as one HTML file", reportCommand},
    {"summary", "List a model's stages, shapes and parameters", summaryCommand},
    {"sample", "Draw a small dataset and train on it, with no network", sampleCommand},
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

int run(int argc, char** argv) {
    CLI::App app("Trains and uses picture classifiers.", "pupil-cli");
    app.set_version_flag("--version", PUPIL_VERSION);
    app.require_subcommand(1);
    const std::string jsonHelp = "Print the result as one JSON object";
    app.add_flag("--json", jsonHelp);
    std::map<const CLI::App*, Action> actions;
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.help);
        subcommand->add_flag("--json", jsonHelp);
        actions[subcommand] = command.setUp(*subcommand);
    }

    const bool json = QCoreApplication::arguments().contains("--json");
    try {
        app.parse(argc, app.ensure_utf8(argv));
        Console console;
        const Report report = actions.at(app.get_subcommands().front())(console);
        if (!print(json ? compact(report.json) : report.lines.join(u'\n').toUtf8())) {
            return fail({tr("The result cannot be written."), tr("Free some space if the disk is full."),
                         Error::Kind::System},
                        false);
        }
        return EXIT_SUCCESS;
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
