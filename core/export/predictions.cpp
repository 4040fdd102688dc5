#include "core/export/predictions.h"

#include "core/base/csv.h"
#include "core/base/sorted_copy.h"

namespace pupil {

qsizetype exportPredictions(const Predictions& predictions, const ModelCard& card, const QString& path,
                            Job& job) {
    QStringList headers{"path", "label", "confidence", "unfamiliar", "problem"};
    for (const QString& name : card.classes) {
        headers << fill("p(%1)", name);
    }
    QByteArray lines = csvLine(headers);
    for (qsizetype done = 0; const Prediction& answer : predictions.answers) {
        job.report(tr("Writing the table"), done++, predictions.answers.size());
        QStringList cells{answer.path,
                          answer.labels.join(u';'),
                          QString::number(answer.probabilities[answer.best()]),
                          answer.unfamiliar ? "1" : "0",
                          {}};
        for (const double probability : answer.probabilities) {
            cells << QString::number(probability);
        }
        lines += csvLine(cells);
    }
    for (const Unreadable& file : predictions.unreadable) {
        lines += csvLine(QStringList{file.path, {}, {}, {}, file.reason} + QStringList(card.classes.size()));
    }
    writeTable(path, spreadsheetMark + lines);
    return predictions.answers.size() + predictions.unreadable.size();
}

qsizetype sortPredictions(const Predictions& predictions, const ModelCard& card, const QStringList& sources,
                          const QString& target, Job& job) {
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

} // namespace pupil
