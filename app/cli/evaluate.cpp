#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/device/device.h"
#include "core/tasks/images/classifier.h"

namespace pupil::cli {
namespace {

QStringList whatIsLeftOut(const Dataset& dataset, const QStringList& known) {
    QStringList unknown;
    for (const ClassInfo& info : dataset.classes) {
        if (!known.contains(info.name)) {
            unknown << info.name;
        }
    }
    QStringList warnings = toLines(dataset.unreadable);
    if (!unknown.isEmpty()) {
        warnings << fill(tr("Left out because the model has no such class: %1."), quotedList(unknown));
    }
    if (const QStringList paths = dataset.unlabelled(); !paths.isEmpty()) {
        warnings << fill(tr("Left out because the rule gives them no label: %1."), quotedList(paths));
    }
    return warnings;
}

} // namespace

Report evaluationReport(const Evaluation& evaluation) {
    const QStringList& classes = evaluation.classes();
    Json confusion = Json::array();
    for (int actual = 0; actual < classes.size(); ++actual) {
        QList<int> row;
        for (int predicted = 0; predicted < classes.size(); ++predicted) {
            row << evaluation.count(actual, predicted);
        }
        confusion.push_back(row);
    }
    QStringList lines{fill(tr("Accuracy %1 (%2 of %3), loss %4."), percentText(evaluation.accuracy()),
                           evaluation.correct(), evaluation.total(), evaluation.loss())};
    for (const Evaluation::Mistake& mistake : evaluation.mistakes().mid(0, 5)) {
        lines << fill(tr("  %1 x %2 taken for %3"), mistake.count, classes[mistake.actual],
                      classes[mistake.predicted]);
    }
    return {.json = {{"metrics", {{"accuracy", evaluation.accuracy()}, {"valid_loss", evaluation.loss()}}},
                     {"classes", classes},
                     {"confusion", confusion}},
            .lines = lines};
}

Action evaluateCommand(CLI::App& app) {
    struct Flags {
        QString model;
        QString only;
        QString device = "auto";
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "MODEL", flags->model, "A model file")->required();
    addText(app, "--only", flags->only, "train|valid|test; by default every labelled picture counts");
    addText(app, "--device", flags->device, "auto|cpu|cuda:N|mps|xpu");

    return [flags, data = addDataFlags(app)](Console& console) {
        const auto only = flags->only.isEmpty()
                              ? std::nullopt
                              : std::optional(valueOf(splitChoices, flags->only, tr("split")));
        const Classifier classifier =
            Classifier::open(flags->model, chooseDevice(flags->device, listDevices()).name);
        Job& job = console.job();
        const Dataset dataset =
            datasetFor(classifier.card(), scanFolder(data->folder, job), data->rules, job);
        const QStringList warnings = whatIsLeftOut(dataset, classifier.card().classes);
        for (const QString& warning : warnings) {
            console.sink()(NoticeEvent{warning});
        }
        Report report = evaluationReport(classifier.evaluate(dataset, only, job));
        report.json["warnings"] = warnings;
        return report;
    };
}

} // namespace pupil::cli
