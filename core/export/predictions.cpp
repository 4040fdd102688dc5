#include "core/export/predictions.h"

#include "core/base/csv.h"
#include "core/base/sorted_copy.h"

#include <QFileInfo>

namespace pupil {
namespace {

QStringList probabilityHeaders(const QStringList& classes) {
    QStringList headers;
    for (const QString& name : classes) {
        headers << fill("p(%1)", name);
    }
    return headers;
}

QStringList probabilityCells(const Prediction& answer) {
    QStringList cells;
    for (const double probability : answer.probabilities) {
        cells << QString::number(probability);
    }
    return cells;
}

/// The answer, and the confidence in it.
QStringList answerCells(const Prediction& answer) {
    return answer.value
               ? QStringList{QString::number(*answer.value, 'g', 9), {}}
               : QStringList{answer.labels.join(u';'), QString::number(answer.probabilities[answer.best()])};
}

} // namespace

qsizetype exportPredictions(const Predictions& predictions, const ModelCard& card, const QString& path,
                            Job& job) {
    const QStringList classes = card.scale ? QStringList() : card.classes;
    QByteArray lines =
        csvLine(QStringList{"path", card.scale ? "value" : "label", "confidence", "unfamiliar", "problem"} +
                probabilityHeaders(classes));
    for (qsizetype done = 0; const Prediction& answer : predictions.answers) {
        job.report(tr("Writing the table"), done++, predictions.answers.size());
        lines += csvLine(QStringList{answer.path} + answerCells(answer) +
                             QStringList{answer.unfamiliar ? "1" : "0", {}} + probabilityCells(answer),
                         card.scale ? Negatives::AreNumbers : Negatives::AreText);
    }
    for (const Unreadable& file : predictions.unreadable) {
        lines += csvLine(QStringList{file.path, {}, {}, {}, file.reason} + QStringList(classes.size()));
    }
    writeTable(path, spreadsheetMark + lines);
    return predictions.answers.size() + predictions.unreadable.size();
}

qsizetype sortPredictions(const Predictions& predictions, const ModelCard& card, const QStringList& sources,
                          const QString& target, Job& job) {
    if (card.scale) {
        throw Error(tr("This model predicts a number, so there are no classes to sort into."),
                    tr("Save the answers as a table."));
    }
    QList<SortedFile> files;
    for (const Prediction& answer : predictions.answers) {
        const QList<int> labels = answerOf(answer.probabilities, card.threshold);
        for (const int label : labels.isEmpty() ? QList{static_cast<int>(card.classes.size())} : labels) {
            files.append({.file = answer.path, .folder = label});
        }
    }
    copySorted(files, card.classes + QStringList{tr("none of the classes")}, target, sources,
               [&](qsizetype done) { job.report(tr("Copying pictures"), done, files.size()); });
    return files.size();
}

qsizetype exportRowAnswers(const Sheet& sheet, const QList<RowAnswer>& answers, const TableCard& card,
                           const QString& path, Job& job) {
    if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(sheet.path)) {
        throw Error(tr("The answers would overwrite their own table."), tr("Choose another name."))
            .about(path);
    }
    QByteArray lines = csvLine(sheet.names + QStringList{"prediction", "confidence", "unknown"} +
                               probabilityHeaders(card.target.classes));
    for (qsizetype row = 0; const RowAnswer& answer : answers) {
        job.report(tr("Writing the table"), row, answers.size());
        lines += csvLine(sheet.rows[row++].cells + answerCells(answer) +
                             QStringList{answer.unknown.join(u';')} + probabilityCells(answer),
                         Negatives::AreNumbers);
    }
    writeTable(path, spreadsheetMark + lines);
    return answers.size();
}

} // namespace pupil
