#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/flags.h"
#include "core/device/device.h"
#include "core/tasks/images/classifier.h"

namespace pupil::cli {
namespace {

QStringList whatIsLeftOut(const Dataset& dataset, const QStringList& known) {
    QStringList unknown;
    for (const ClassInfo& info : dataset.classes) {
        if (info.total() > 0 && !known.contains(info.name)) {
            unknown << info.name;
        }
    }
    QStringList warnings = toLines(dataset.unreadable);
    if (!unknown.isEmpty()) {
        warnings << fill(tr("Left out because the model has no such class: %1."), quotedList(unknown));
    }
    if (const QStringList paths = dataset.unlabelled(); !paths.isEmpty()) {
        warnings << fill(tr("Left out because they have no label: %1."), quotedList(paths));
    }
    return warnings;
}

Report multiLabelReport(const Evaluation& evaluation) {
    Json confusion = Json::array();
    QStringList lines{fill(tr("Accuracy %1 of the yes-or-no answers, F1 %2, loss %3. Every label is right on "
                              "%4 of %5 pictures."),
                           percentText(evaluation.accuracy()), evaluation.overall().f1(), evaluation.loss(),
                           evaluation.correct(), evaluation.total())};
    for (qsizetype i = 0; const auto& [found, missed, falseAlarms] : evaluation.tallies()) {
        confusion.push_back(
            {{evaluation.total() - found - missed - falseAlarms, falseAlarms}, {missed, found}});
        lines << fill(tr("  %1: %2 found, %3 missed, %4 false alarms"), evaluation.classes()[i++], found,
                      missed, falseAlarms);
    }
    return {.json = {{"metrics",
                      {{"accuracy", evaluation.accuracy()},
                       {"valid_loss", evaluation.loss()},
                       {"f1", evaluation.overall().f1()},
                       {"exact_match", static_cast<double>(evaluation.correct()) / evaluation.total()}}},
                     {"classes", evaluation.classes()},
                     {"confusion", confusion}},
            .lines = lines};
}

} // namespace

Report evaluationReport(const Evaluation& evaluation) {
    if (evaluation.isMultiLabel()) {
        return multiLabelReport(evaluation);
    }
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

    return [flags, dataFlags = addDataFlags(app)](Console& console) {
        const auto only = flags->only.isEmpty()
                              ? std::nullopt
                              : std::optional(valueOf(splitChoices, flags->only, tr("split")));
        const Classifier classifier =
            Classifier::open(flags->model, chooseDevice(flags->device, listDevices()).name);
        Job& job = console.job();
        Data data(*dataFlags, Data::Use::Read, console);
        Project& project = data.project();
        data.load();
        if (project.file().isEmpty() && !project.data().rules.labels) {
            project.setRules(rulesFor(classifier.card(), project.data().scan, project.data().rules, job),
                             job);
        }
        Dataset dataset = project.dataset();
        restoreSplits(dataset, classifier.card());
        const QStringList warnings = whatIsLeftOut(dataset, classifier.card().classes);
        Console::warn(warnings);
        Report report = evaluationReport(classifier.evaluate(dataset, only, job));
        report.json["warnings"] = warnings;
        return report;
    };
}

} // namespace pupil::cli
