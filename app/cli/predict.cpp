#include "app/cli/command.h"
#include "app/cli/subject_flags.h"
#include "core/export/predictions.h"

namespace pupil::cli {
namespace {

struct PredictFlags {
    std::vector<std::string> paths;
    QString table;
    QString folders;
    Notation notation;
};

Report predictPictures(const Classifier& classifier, const PredictFlags& flags, Looks looks, Job& job) {
    const QStringList paths = toTexts(flags.paths);
    const Predictions predictions = classifier.predict(paths, job, looks);
    for (const QString& line : toLines(predictions.unreadable)) {
        Console::say(line);
    }
    Report report{.json = {{"predictions", Json::array()}, {"unreadable", predictions.unreadable}}};
    for (const Prediction& answer : predictions.answers) {
        const Report one = predictionReport(answer, classifier.card().classes);
        report.json["predictions"].push_back(one.json);
        report.lines << one.lines;
    }
    Console::warn(notesOf(predictions));
    if (!flags.table.isEmpty()) {
        report.json["rows"] = exportPredictions(predictions, classifier.card(), flags.table, job);
    }
    if (!flags.folders.isEmpty()) {
        report.json["copies"] = sortPredictions(predictions, classifier.card(), paths, flags.folders, job);
    }
    return report;
}

Report predictRows(const TableModel& model, const PredictFlags& flags, Job& job) {
    if (!flags.folders.isEmpty() || (!flags.table.isEmpty() && flags.paths.size() > 1)) {
        throw Error(
            tr("A table's answers cannot be sorted into folders, nor several tables' written to one."),
            tr("Use --csv, with one table at a time."));
    }
    Report report{.json = {{"predictions", Json::array()}}};
    for (const QString& path : toTexts(flags.paths)) {
        std::ignore = meansTable(path, model.card().task);
        const SheetPointer sheet = readSheet(path, job);
        Console::warn(sheet->warnings);
        const QList<RowAnswer> answers = model.predict(*sheet, job, flags.notation);
        for (qsizetype row = 0; const RowAnswer& answer : answers) {
            Json json = predictionReport(answer, model.card().target.classes).json;
            json["line"] = sheet->rows[row].line;
            json["unknown"] = answer.unknown;
            report.json["predictions"].push_back(json);
            report.lines << fill(
                "%1\t%2\t%3%4", sheet->rows[row++].line, answer.labels.first(), answer.confidenceText(),
                answer.unfamiliar ? u'\t' + fill(tr("unknown: %1"), answer.unknown.join(", ")) : QString());
        }
        if (!flags.table.isEmpty()) {
            report.json["rows"] = exportRowAnswers(*sheet, answers, model.card(), flags.table, job);
        }
    }
    return report;
}

} // namespace

Report predictionReport(const Prediction& answer, const QStringList& classes) {
    Json json{{"path", answer.path},
              {"label", answer.value || answer.ruling ? answer.labels.first() : classes[answer.best()]},
              {"labels", answer.labels},
              {"probabilities", objectOf(answer.value ? QStringList() : classes, answer.probabilities)},
              {"unfamiliar", answer.unfamiliar}};
    if (answer.value) {
        json["value"] = *answer.value;
    }
    QStringList cells{answer.path, answer.labels.join(", "), answer.confidenceText()};
    if (answer.ruling) {
        json.update({{"unsure", answer.isUnsure()}, {"alarm", answer.isAlarm()}});
        cells << QStringList(answer.isAlarm() ? 1 : 0, tr("alarm"));
    }
    if (const QRect& tile = answer.tile; !tile.isNull()) {
        json["tile"] = {tile.x(), tile.y(), tile.width(), tile.height()};
        cells << fill(tr("tile %1"), regionText(tile));
    }
    if (!answer.note.isEmpty()) {
        json["note"] = answer.note;
    }
    cells << QStringList(answer.unfamiliar ? 1 : 0, tr("unlike the training pictures"));
    return {.json = json, .lines = {cells.join(u'\t')}};
}

Action predictCommand(CLI::App& app) {
    const auto model = addModelFlags(app, ModelUse::Answers);
    const auto flags = std::make_shared<PredictFlags>();
    app.add_option("PATH", flags->paths, "Pictures or folders of them, or tables")
        ->required()
        ->check(CLI::ExistingPath);
    addText(app, "--csv", flags->table, "Also write the answers to a table");
    addText(app, "--folders", flags->folders, "Also copy the pictures into a folder for each answer");
    addNotationFlags(app, flags->notation);

    return [model, flags](Console& console) {
        const Model opened = model->openAny(console.job());
        const auto* classifier = std::get_if<Classifier>(&opened);
        return classifier != nullptr ? predictPictures(*classifier, *flags, model->looks, console.job())
                                     : predictRows(std::get<TableModel>(opened), *flags, console.job());
    };
}

} // namespace pupil::cli
