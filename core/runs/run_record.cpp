#include "core/runs/run_record.h"

#include "core/base/files.h"
#include "core/task/run_files.h"

#include <QJsonArray>

namespace pupil {
namespace {

QJsonObject toJson(const RunRecord::Outcome& outcome) {
    QJsonArray diagnoses;
    for (const auto& [kind, text] : outcome.diagnoses) {
        diagnoses << QJsonObject{{"kind", keyOf(diagnosisChoices, kind)}, {"text", text}};
    }
    return withMetrics({{"epoch", outcome.epoch},
                        {"epochs", outcome.epochs},
                        {"stopped_early", outcome.stoppedEarly},
                        {"seconds", outcome.seconds},
                        {"images_per_second", outcome.imagesPerSecond},
                        {"diagnosis", diagnoses}},
                       outcome.metrics);
}

RunRecord::Outcome outcomeFromJson(const QJsonValue& json) {
    RunRecord::Outcome outcome{.metrics = metricsFromJson(json),
                               .epoch = json["epoch"].toInt(),
                               .epochs = json["epochs"].toInt(),
                               .stoppedEarly = json["stopped_early"].toBool(),
                               .seconds = json["seconds"].toDouble(),
                               .imagesPerSecond = json["images_per_second"].toDouble()};
    for (const QJsonValue entry : json["diagnosis"].toArray()) {
        outcome.diagnoses.append(
            {.kind = valueOf(diagnosisChoices, entry["kind"].toString(), tr("diagnosis")),
             .text = entry["text"].toString()});
    }
    return outcome;
}

} // namespace

QString RunRecord::Outcome::modelText() const {
    if (epoch == 0 && epochs > 0) {
        return fill(epochs == 1 ? tr("The %1 epoch did not improve on the start, and was discarded. The "
                                     "model, from before it,")
                                : tr("None of the %1 epochs improved on the start, so all were discarded. "
                                     "The model, from before them,"),
                    epochs);
    }
    return epoch > 0 ? fill(tr("The model, from epoch %1,"), epoch) : tr("The model");
}

QJsonObject toJson(const RunRecord& record) {
    QJsonObject images;
    for (const auto& choice : splitChoices) {
        images[choice.key] = record.images.count(choice.value);
    }
    return {
        {"format", runFormatVersion}, {"began", record.began.toUTC().toString(Qt::ISODateWithMs)},
        {"project", record.project},  {"fingerprint", record.fingerprint},
        {"pictures", images},         {"outcome", record.outcome ? toJson(*record.outcome) : QJsonValue()},
        {"failure", record.failure}};
}

RunRecord readRecord(const QString& runPath) try {
    const QJsonValue json = readJson(runPath + run_files::record, 1 << 20);
    requireKnownFormat(json["format"].toInt(), runFormatVersion, tr("run"));
    RunRecord record{.began = QDateTime::fromString(json["began"].toString(), Qt::ISODateWithMs),
                     .project = json["project"].toString(),
                     .fingerprint = json["fingerprint"].toString(),
                     .failure = json["failure"].toString()};
    for (const auto& choice : splitChoices) {
        record.images.counts.at(static_cast<size_t>(choice.value)) = json["pictures"][choice.key].toInt();
    }
    if (json["outcome"].isObject()) {
        record.outcome = outcomeFromJson(json["outcome"]);
    }
    return record;
} catch (const Error& error) {
    throw error.about(runPath + run_files::record);
}

} // namespace pupil
