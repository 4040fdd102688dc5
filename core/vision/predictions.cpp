#include "core/vision/predictions.h"

#include "core/base/files.h"
#include "core/base/sorted_copy.h"
#include "core/imaging/stack_part.h"

namespace pupil {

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

QStringList answerCells(const Prediction& answer) {
    return answer.value
               ? QStringList{QString::number(*answer.value, 'g', 9), {}}
               : QStringList{answer.labels.join(u';'), QString::number(answer.probabilities[answer.best()])};
}

QStringList predictionHeaders(const ModelCard& card) {
    return QStringList{"path", card.scale ? "value" : "label", "confidence", "unfamiliar", "problem"} +
           probabilityHeaders(card.scale ? QStringList() : card.classes) +
           QStringList(card.policy.hasGoal() ? 1 : 0, "alarm") +
           QStringList(card.framing.tile > 0 ? 1 : 0, "tile");
}

QByteArray predictionLine(const Prediction& answer, const ModelCard& card, const QStringList& more) {
    return csvLine(QStringList{answer.path} + answerCells(answer) +
                       QStringList{answer.unfamiliar ? "1" : "0", answer.note} + probabilityCells(answer) +
                       QStringList(card.policy.hasGoal() ? 1 : 0, answer.isAlarm() ? "1" : "0") +
                       QStringList(card.framing.tile > 0 ? 1 : 0, regionText(answer.tile)) + more,
                   card.scale ? Negatives::AreNumbers : Negatives::AreText);
}

QByteArray predictionLine(const Unreadable& file, const ModelCard& card, const QStringList& more) {
    QStringList cells{file.path, {}, {}, {}, file.reason};
    cells.resize(predictionHeaders(card).size());
    return csvLine(cells + more);
}

qsizetype exportPredictions(const Predictions& predictions, const ModelCard& card, const QString& path,
                            Job& job) {
    QByteArray lines = csvLine(predictionHeaders(card));
    for (qsizetype done = 0; const Prediction& answer : predictions.answers) {
        job.report(tr("Writing the CSV file"), done++, predictions.answers.size());
        lines += predictionLine(answer, card);
    }
    for (const Unreadable& file : predictions.unreadable) {
        lines += predictionLine(file, card);
    }
    writeFile(path, spreadsheetMark + lines);
    return predictions.answers.size() + predictions.unreadable.size();
}

qsizetype sortPredictions(const Predictions& predictions, const ModelCard& card, const QStringList& sources,
                          const QString& target, Job& job) {
    if (card.scale) {
        throw Error(tr("This model predicts a number, so there are no classes to sort into."),
                    tr("Save the answers as a CSV file."), Error::Kind::Unsupported);
    }
    QList<SortedFile> files;
    QSet<std::pair<QString, int>> sorted; // a stack goes once to each of its images' answers
    for (const Prediction& answer : predictions.answers) {
        QList<int> labels =
            answer.ruling ? QList{answer.best()} : answerOf(answer.probabilities, card.threshold);
        labels = answer.isUnsure() ? QList<int>() : labels;
        for (const int label : labels.isEmpty() ? QList{static_cast<int>(card.classes.size())} : labels) {
            if (const std::pair copy(withoutPart(answer.path), label); !sorted.contains(copy)) {
                sorted << copy;
                files.append({.file = copy.first, .folder = label});
            }
        }
    }
    copySorted(files, card.classes + QStringList{card.threshold ? tr("none of the classes") : unsureLabel},
               target, sources,
               [&](qsizetype done) { job.report(tr("Copying images"), done, files.size()); });
    return files.size();
}

} // namespace pupil
