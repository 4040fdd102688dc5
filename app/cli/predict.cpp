#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/export/predictions.h"

namespace pupil::cli {

Report predictionReport(const Prediction& answer, const QStringList& classes) {
    return {.json = {{"path", answer.path},
                     {"label", classes[answer.best()]},
                     {"labels", answer.labels},
                     {"probabilities", objectOf(classes, answer.probabilities)},
                     {"unfamiliar", answer.unfamiliar}},
            .lines = {fill("%1\t%2\t%3%4", answer.path, answer.labels.join(", "),
                           percentText(answer.probabilities[answer.best()]),
                           answer.unfamiliar ? u'\t' + tr("unlike the training pictures") : QString())}};
}

Action predictCommand(CLI::App& app) {
    struct Flags {
        std::vector<std::string> paths;
        QString table;
        QString folders;
    };
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<Flags>();
    app.add_option("PATH", flags->paths, "Pictures, or folders of them")
        ->required()
        ->check(CLI::ExistingPath);
    addText(app, "--csv", flags->table, "Also write the answers to a table");
    addText(app, "--folders", flags->folders, "Also copy the pictures into a folder for each answer");

    return [model, flags](Console& console) {
        const Classifier classifier = model->open(console.job());
        const QStringList paths = toTexts(flags->paths);
        const Predictions predictions = classifier.predict(paths, console.job(), model->looks);
        for (const QString& line : toLines(predictions.unreadable)) {
            Console::say(line);
        }
        Report report{.json = {{"predictions", Json::array()}, {"unreadable", predictions.unreadable}}};
        for (const Prediction& answer : predictions.answers) {
            const Report one = predictionReport(answer, classifier.card().classes);
            report.json["predictions"].push_back(one.json);
            report.lines << one.lines;
        }
        if (!flags->table.isEmpty()) {
            report.json["rows"] =
                exportPredictions(predictions, classifier.card(), flags->table, console.job());
        }
        if (!flags->folders.isEmpty()) {
            report.json["copies"] =
                sortPredictions(predictions, classifier.card(), paths, flags->folders, console.job());
        }
        return report;
    };
}

} // namespace pupil::cli
