#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/device/device.h"
#include "core/tasks/images/classifier.h"

namespace pupil::cli {
namespace {

Report predictionReport(const Predictions& predictions, const QStringList& classes) {
    Json answers = Json::array();
    QStringList lines;
    for (const Prediction& answer : predictions.answers) {
        const qsizetype best = answer.best();
        answers.push_back({{"path", answer.path},
                           {"label", classes[best]},
                           {"labels", answer.labels},
                           {"probabilities", objectOf(classes, answer.probabilities)}});
        lines << fill("%1\t%2\t%3", answer.path, answer.labels.join(", "),
                      percentText(answer.probabilities[best]));
    }
    return {.json = {{"predictions", answers}, {"unreadable", predictions.unreadable}}, .lines = lines};
}

} // namespace

Action predictCommand(CLI::App& app) {
    struct Flags {
        QString model;
        std::vector<std::string> paths;
        QString device = "auto";
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "MODEL", flags->model, "A model file")->required();
    app.add_option("PATH", flags->paths, "Pictures, or folders of them")
        ->required()
        ->check(CLI::ExistingPath);
    addText(app, "--device", flags->device, "auto|cpu|cuda:N|mps|xpu");

    return [flags](Console& console) {
        const Classifier classifier =
            Classifier::open(flags->model, chooseDevice(flags->device, listDevices()).name);
        const Predictions predictions = classifier.predict(toTexts(flags->paths), console.job());
        for (const QString& line : toLines(predictions.unreadable)) {
            Console::say(line);
        }
        return predictionReport(predictions, classifier.card().classes);
    };
}

} // namespace pupil::cli
